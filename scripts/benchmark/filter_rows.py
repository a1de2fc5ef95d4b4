"""Whole commands that filter a recording or compare it with a second signal."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .arrays import Array, noise, relative_error
from .jobs import Commands, Jobs, check_form
from .results import BEST, OURS, Target
from .samples import RATE, Samples, read_wav, write_wav
from .whole_commands import Command, Contest, Words

SOX_FLOATS = ["-e", "floating-point", "-b", 32]


def room(samples: Samples, taps: int) -> Path:
    """Decaying noise, quiet enough that no contender clips."""
    response = noise(taps) * np.exp(-5 * np.arange(taps) / taps) * 16384 / np.sqrt(taps)
    return samples.made(f"{taps}-taps.wav", lambda path: write_wav(path, response.astype("<i2"), RATE))


def convolution_error(path: Path, signal: Array, taps: Array, delay: int) -> float:
    """Of some samples from the middle of a float WAV, from which `delay` has been removed."""
    with path.open("rb") as file:
        header = file.read(1024).index(b"data") + 8
    first, count = max(len(signal) // 2, len(taps)), 500
    exact = np.convolve(signal[first - len(taps) + 1 : first + count] / 32768, taps, "valid")
    return relative_error(np.fromfile(path, "<f4", count, offset=header + 4 * (first - delay)), exact)


def convolution(jobs: Jobs, seconds: int, length: int) -> Commands:
    source, response = jobs.samples.recording(seconds), room(jobs.samples, length)
    output = jobs.samples.folder / "out.wav"
    taps = read_wav(response) / 32768
    listing = jobs.samples.made(f"{length}-taps.txt", lambda path: np.savetxt(path, taps))
    afir = ["-i", source, "-i", response, "-lavfi", "afir=gtype=none:wet=0.5", "-c:a", "pcm_f32le"]
    lines: dict[str, tuple[Words, int]] = {
        OURS: (jobs.ours("convolve", source, "--with", response, "-o", output), 0),
        "sox": (["sox", source, *SOX_FLOATS, output, "fir", listing], (length - 1) // 2),
        "ffmpeg": (["ffmpeg", "-nostdin", "-v", "error", *afir, output], 0),
    }
    return {
        name: Command(words, partial(convolution_error, output, read_wav(source), taps, delay), [output])
        for name, (words, delay) in lines.items()
        if shutil.which(str(words[0]))
    }


def telephone_band(jobs: Jobs, seconds: int) -> Commands:
    """Each has its own design, so only the form is checked. fftpipe's default edges are far sharper."""
    source, output = jobs.samples.recording(seconds), jobs.samples.folder / "out.wav"
    commands = {OURS: jobs.plain("wav", "filter", source, "--pass", "300:3000")}
    if shutil.which("sox"):
        words = ["sox", source, *SOX_FLOATS, output, "sinc", "300-3000"]
        commands["sox"] = Command(words, partial(check_form, output), [output])
    return commands


def filter_rows(jobs: Jobs) -> Iterator[Contest]:
    for taps, speedup in (257, 3), (88200, 2):
        yield Contest(
            f"convolve 10 min WAV with {taps} taps",
            (Target(BEST, speedup),),
            partial(convolution, jobs, 600, taps),
        )
    yield Contest("filter 10 min WAV to 300-3000 Hz", (Target("sox", 3),), partial(telephone_band, jobs, 600))


def beside_log_mel(jobs: Jobs, seconds: int, words: str, extension: str) -> Commands:
    source = jobs.samples.recording(seconds)
    second = {"correlate": ["--with", room(jobs.samples, RATE)], "transfer": ["--with", source]}
    ours = jobs.plain(extension, *words.split(), source, *second.get(words.split()[0], []))
    return {OURS: ours, "WAV to log-mel": jobs.log_mel(seconds)[OURS]}


def filter_variant_rows(jobs: Jobs) -> Iterator[Contest]:
    variants = [("filter --pass 3k:5k --envelope", "npy"), ("filter --pass 3k:5k --baseband", "npy")]
    variants += [("correlate --peaks 5", "csv"), ("correlate", "png"), ("transfer", "csv")]
    for seconds in 3, 180:
        for taps in 33, 4001, 30000:
            yield Contest(
                f"convolve {seconds} s WAV with {taps} taps",
                (Target(BEST),),
                partial(convolution, jobs, seconds, taps),
            )
        yield Contest(
            f"filter {seconds} s WAV to 300-3000 Hz", (Target(BEST),), partial(telephone_band, jobs, seconds)
        )
        for words, extension in variants:
            name = f"{seconds} s wav to {extension}: {words}"
            yield Contest(name, (Target(BEST),), partial(beside_log_mel, jobs, seconds, words, extension))
