"""Times transforms with the data already on the device: which contender runs what, and how."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from importlib.util import find_spec

from .device_rows import is_smooth
from .results import COPY, OURS, Measurement, Row
from .settings import Settings
from .trials import Report, Trial, run_waves
from .work import TOLERANCES, Work

Cases = list[tuple[Work, Row]]

PYTHON_MODULES = {
    "torch.compile": "torch",
    "torch": "torch",
    "torchaudio": "torchaudio",
    "flashmel": "flashmel",
    "CuPy": "cupy",
    "NumPy": "numpy",
}
NATIVE_PEERS = "MKL", "FFTW", "VkFFT", "clFFT"
FLASHMEL_LENGTHS = {400, *(1 << bits for bits in range(6, 15))}


def can_run(peer: str, work: Work) -> bool:
    plain = work.precision != "f16" and work.kind in ("fft", "rfft")
    on_cpu = work.device == "cpu"
    if work.kind in ("convolve", "transfer"):
        return peer == "CuPy" and not on_cpu
    # For a spectrogram these do the real transform of the same frames, and nothing else.
    cpu_library = on_cpu and work.precision != "f16" and work.kind not in ("irfft", "istft")
    return {
        "MKL": cpu_library,
        "FFTW": cpu_library,
        "CuPy": False,
        "VkFFT": plain,
        "clFFT": plain and all(map(is_smooth, work.shape)),
        "NumPy": on_cpu and work.precision != "f16",
        "torch": work.precision != "f16" or (not on_cpu and work.length.bit_count() == 1),
        "torch.compile": work.kind in ("stft", "db", "log-mel"),
        # At an odd length torchaudio puts its mel bands on other frequencies.
        "torchaudio": work.kind == "db" or (work.kind == "log-mel" and work.length % 2 == 0),
        "flashmel": not on_cpu and work.kind == "log-mel" and work.length in FLASHMEL_LENGTHS,
    }[peer]


def receive(contender: str, work: Work, row: Row, report: Report) -> None:
    result = Measurement(report.get("seconds"), report.get("error"), device=report.get("device", ""))
    if not report.get("correct", result.error is not None and result.error <= TOLERANCES[work.precision]):
        result.failure = report.get("failure", "wrong result")
    row.record(contender, result)
    if report.get("copy_gb_per_s") and result.seconds:
        row.measurements[COPY] = Measurement(result.seconds * report["gb_per_s"] / report["copy_gb_per_s"])


def our_trials(cases: Cases, settings: Settings) -> Iterator[Trial]:
    for work, row in cases:
        command = [settings.fftpipe, "bench", *work.bench_arguments(), "--json", "--paced"]
        yield Trial(command, [partial(receive, OURS, work, row)])


def native_trials(peer: str, cases: Cases, settings: Settings) -> Iterator[Trial]:
    program = settings.build / f"peer_{peer.lower()}"
    if not settings.wants(peer) or not program.exists():
        return
    for work, row in cases:
        if can_run(peer, work):
            kind = "rfft" if work.hop else work.kind
            words = [program, work.device, kind, work.precision, work.rows, work.hop, *work.shape]
            yield Trial([str(word) for word in words], [partial(receive, peer, work, row)])


def python_trials(cases: Cases, settings: Settings) -> Iterator[Trial]:
    """A process for each peer, since importing is slow, but one for each compilation, which is slower."""
    for peer, module in PYTHON_MODULES.items():
        suited = [case for case in cases if can_run(peer, case[0])]
        if not (suited and settings.wants(peer) and find_spec(module)):
            continue
        for share in [[case] for case in suited] if peer == "torch.compile" else [suited]:
            works = [json.dumps(asdict(work)) for work, _ in share]
            command = [sys.executable, "-m", f"{__package__}.array_trial", peer, *works]
            yield Trial(command, [partial(receive, peer, work, row) for work, row in share])


def time_device_work(cases: Cases, settings: Settings) -> Iterator[None]:
    """Yields whenever there are new results. The contenders that matter most come first."""
    native = [trial for peer in NATIVE_PEERS for trial in native_trials(peer, cases, settings)]
    for trials in list(our_trials(cases, settings)), list(python_trials(cases, settings)), native:
        yield from run_waves(trials, settings.jobs, settings.timeout)
