"""The whole commands to time, with their targets."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from .data_set_rows import data_set_rows
from .feeding_rows import feeding_rows, long_rows
from .filter_rows import filter_rows, filter_variant_rows
from .jobs import MUSIC_MEL, Commands, Jobs, mel_options, on_each_device
from .results import BEST, OURS, Target
from .samples import CLIP_FORMAT, CLIPS, ENCODED, RATE, WRITERS, Samples
from .settings import ROOT, Settings
from .whole_commands import Contest

BATCH_NAME = f"{CLIPS} {CLIP_FORMAT} clips (3.3 h) to log-mel"


def first_run(samples: Samples, job: Callable[[], Commands]) -> Commands:
    """fftpipe starts each run with empty caches. Its peers keep theirs."""
    commands = job()
    ours = commands[OURS]
    cache = samples.folder / "cache"
    variables = dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], str(cache))
    return commands | {OURS: replace(ours, removed=[*ours.removed, cache], environment=variables)}


def everyday_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    jobs = Jobs(settings.fftpipe, samples, "cpu")
    cases: dict[str, tuple[tuple[Target, ...], Callable[[], Commands]]] = {
        "3 s WAV to PNG": ((Target("sox", 2.5),), partial(jobs.picture, 3, 800, 513)),
        "10 min WAV to log-mel": ((Target("librosa", 50), Target(megabytes=40)), partial(jobs.log_mel, 600)),
        "10 min WAV to 1600x513 PNG": ((Target("sox", 6),), partial(jobs.picture, 600, 1600, 513)),
        BATCH_NAME: ((Target("librosa", 5.5),), partial(jobs.batch, CLIPS)),
    }
    draw = random.Random(settings.seed)
    level = Target("NumPy", 6, average="median", family="fft of a new length")
    for seventh in range(7):
        length = round(10 ** (3 + 3 * (seventh + draw.random()) / 7))
        cases[f"fft of a new length, {length}"] = (level,), partial(jobs.whole_fft, length)
    for name, (targets, job) in cases.items():
        yield Contest(name, targets, partial(first_run, samples, job))
    for contest in filter_rows(jobs):
        yield replace(contest, commands=partial(first_run, samples, contest.commands))


def auto_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    cases: dict[str, Callable[[Jobs], Commands]] = {
        "3 s WAV to PNG": lambda jobs: jobs.picture(3, 800, 513),
        "10 min WAV to log-mel": lambda jobs: jobs.log_mel(600),
        "2 h WAV to log-mel": lambda jobs: jobs.log_mel(7200),
        "fft of 10^7 samples": lambda jobs: jobs.whole_fft(10**7 // settings.shrink),
        **{f"{size} MB of raw frames": partial(Jobs.raw_frames, megabytes=size) for size in (64, 512, 4096)},
        BATCH_NAME: lambda jobs: jobs.batch(CLIPS),
    }
    for name, job in cases.items():
        instant = (Target(seconds=0.03),) if name.startswith("3 s") else ()
        yield Contest(
            name, (Target(BEST, 1 / 1.15), *instant), partial(on_each_device, settings.fftpipe, samples, job)
        )


def variant(jobs: Jobs, seconds: int, words: str, source: str, output: str) -> Commands:
    """Beside the plainest job on the same signal, to show what a command, preset or format costs.

    Only the form of the result is checked: the numbers are checked as device work.
    """
    rate = ["--rate", RATE] if source in ("npy", "s16", "f32", "csv") else []
    if words.startswith("i"):
        forward = [*jobs.ours(*words[1:].split(), jobs.samples.recording(seconds)), "-o"]
        path = jobs.samples.made_by(forward, f"{seconds}s {words}.npy")
        ours = jobs.plain(output, words.split()[0], path)
    else:
        ours = jobs.plain(output, *words.split(), jobs.samples.recording(seconds, source), *rate)
    return {OURS: ours, "WAV to log-mel": jobs.log_mel(seconds)[OURS]}


def variant_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    jobs = Jobs(settings.fftpipe, samples, settings.device)
    mel = " ".join(map(str, ["spectrogram", *mel_options(*MUSIC_MEL)]))
    commands = ["fft", "fft -n 1024 --layout block", "stft", "stft --precision f16", "stft --precision f64"]
    commands += ["ifft --real -n 1024", "spectrogram", "spectrogram --mel 128 --mfcc 20"]
    commands += [f"spectrogram --preset {path.stem}" for path in sorted(ROOT.glob("data/presets/*.json"))]
    commands += ["spectrogram --preset whisper --chunk 30"]
    variants = [(words, "wav", "npy") for words in commands]
    variants += [(mel, source, "npy") for source in [*WRITERS, *ENCODED] if source != "wav"]
    variants += [(mel, "wav", output) for output in ("raw", "csv")]
    variants += [("spectrogram", "wav", "png"), ("psd", "wav", "csv"), ("psd", "wav", "png")]
    variants += [("istft", "npy", output) for output in ("wav", "flac")]
    for seconds in 3, 180:
        for words, source, output in variants:
            name = f"{seconds} s {source} to {output}: {'log-mel' if words == mel else words}"
            yield Contest(name, (Target(BEST),), partial(variant, jobs, seconds, words, source, output))
    yield from filter_variant_rows(jobs)


COMMAND_ROWS = {
    "commands": everyday_rows,
    "feeding": feeding_rows,
    "datasets": data_set_rows,
    "long": long_rows,
    "auto": auto_rows,
    "wide": variant_rows,
}
