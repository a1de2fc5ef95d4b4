"""Whole commands whose time is in reading, decoding, resampling and writing, with their targets."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .arrays import relative_error
from .jobs import MUSIC_MEL, Commands, Jobs, mel_error, mel_options, on_each_device, python_peers
from .results import BEST, OURS, Target
from .samples import RATE, Samples, read_wav, sound, write_wav
from .settings import Settings
from .whole_commands import Command, Contest

SPEEDUP_OVER_FFMPEG = {"flac": 2.3, "mp3": 1.7, "ogg": 1.1, "opus": 0.8}
CAPTURE_RATE = 2_400_000
MEL = ["spectrogram", *mel_options(*MUSIC_MEL)]


def beside_ffmpeg(jobs: Jobs, extension: str) -> Commands:
    """The last frames are checked against ffmpeg's samples, where the codec is lossless."""
    source = jobs.samples.stereo(600, extension)
    ours = jobs.plain("npy", *MEL, source, "--mono")
    decoding = ["ffmpeg", "-nostdin", "-v", "error", "-i", str(source)]

    def check() -> float:
        pairs = subprocess.run([*decoding, "-f", "s16le", "-"], capture_output=True, check=True).stdout
        return mel_error(ours.removed[0], np.frombuffer(pairs, "<i2").reshape(-1, 2).mean(1), RATE, MUSIC_MEL)

    if extension == "flac":
        ours.check = check
    return {OURS: ours, "ffmpeg": Command([*decoding, "-f", "null", "-"])}


def last_seconds(jobs: Jobs, extension: str) -> Commands:
    words = [*MEL, jobs.samples.stereo(600, extension), "--mono"]
    start = jobs.samples.shrunk(600) - 3
    return {OURS: jobs.plain("npy", *words, "--start", start), "all of it": jobs.plain("npy", *words)}


def whole_signal(jobs: Jobs, extra_samples: int) -> Commands:
    length = 600 * RATE // jobs.samples.shrink + extra_samples
    source = jobs.samples.made(f"{length}.wav", lambda path: write_wav(path, sound(length, RATE), RATE))
    output = jobs.samples.folder / "out.npy"

    def check() -> float:
        return relative_error(np.load(output), np.fft.rfft(read_wav(source) / 32768))

    lines = {OURS: jobs.ours("fft", source, "--real", "-o", output)}
    lines |= python_peers({"SciPy": "scipy_rfft"}, [source, output])
    return {name: Command(words, check, [output]) for name, words in lines.items()}


def feeding_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    jobs = Jobs(settings.fftpipe, samples, "cpu")
    for extension, speedup in SPEEDUP_OVER_FFMPEG.items() if shutil.which("ffmpeg") else ():
        name = f"10 min stereo {extension}"
        yield Contest(
            f"{name} to log-mel", (Target("ffmpeg", speedup),), partial(beside_ffmpeg, jobs, extension)
        )
        yield Contest(
            f"{name}, its last 3 s", (Target("all of it", 10),), partial(last_seconds, jobs, extension)
        )
    for extra, megabytes in (0, 600), (1, 1500):
        name = f"fft --real of 10 min{' and a sample' * extra}"
        yield Contest(name, (Target(megabytes=megabytes),), partial(whole_signal, jobs, extra))


def capture(jobs: Jobs, command: str, extension: str) -> Commands:
    source = jobs.samples.capture(4096)
    ours = jobs.plain(extension, command, source, "--rate", CAPTURE_RATE)
    return {OURS: ours, "cat": Command(["sh", "-c", 'cat "$0" > /dev/null', source])}


def hour(jobs: Jobs, source: Callable[[int], Path], *words: object) -> Commands:
    return {OURS: jobs.plain("npy", *words, source(3600))}


def large_output(jobs: Jobs, seconds: int, extension: str) -> Commands:
    return {OURS: jobs.plain(extension, "stft", jobs.samples.recording(seconds))}


def long_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    flac = partial(samples.recording, extension="flac")
    stereo_flac = partial(samples.stereo, extension="flac")
    cases: dict[str, tuple[float, Callable[[Jobs], Commands]]] = {
        "psd of 4 GB of cu8": (0.8, lambda jobs: capture(jobs, "psd", "csv")),
        "4 GB of cu8 to PNG": (0.8, lambda jobs: capture(jobs, "spectrogram", "png")),
        "1 h FLAC to log-mel": (0.25, lambda jobs: hour(jobs, flac, *MEL)),
        "1 h stereo FLAC to mono log-mel": (0, lambda jobs: hour(jobs, stereo_flac, *MEL, "--mono")),
        "1 h WAV, --preset whisper": (
            0.25,
            lambda jobs: hour(jobs, samples.recording, "spectrogram", "--preset", "whisper"),
        ),
        "1 h WAV to a 2.5 GB stft": (0, lambda jobs: large_output(jobs, 3600, "npy")),
        "2 min WAV to 0.5 GB of CSV": (0, lambda jobs: large_output(jobs, 120, "csv")),
    }
    for name, (seconds, job) in cases.items():
        targets = (Target(seconds=seconds),) if seconds else (Target(BEST, 1 / 1.15),)
        yield Contest(name, targets, partial(on_each_device, settings.fftpipe, samples, job))
