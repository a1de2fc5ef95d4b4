"""Whole jobs as each contender's command line, with the check of its result."""

import shutil
import struct
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import numpy as np

from .arrays import Array, mel_bank, relative_error, spectrogram
from .results import OURS
from .samples import CLIP_FORMAT, CLIP_RATE, RATE, Samples, read_wav
from .settings import CORES
from .whole_commands import Command, Words

Commands = dict[str, Command]

MUSIC_MEL = 2048, 512, 128
SPEECH_MEL = 400, 160, 80


def mel_options(length: int, hop: int, bands: int) -> Words:
    return ["-n", length, "--hop", hop, "--mel", bands]


def mel_error(file: Path | BinaryIO, signal: Array, rate: int, framing: tuple[int, int, int]) -> float:
    """Of the last frames of a centred (bands, frames) log-mel of 16-bit samples."""
    length, hop, bands = framing
    skipped = max(len(signal) // hop - 100, 0)
    exact = spectrogram(
        np.pad(signal, length // 2)[skipped * hop :] / 32768, length, hop, mel_bank(length, bands, rate)
    )
    return relative_error(np.load(file)[:, skipped:].T, exact)


def check_form(path: Path) -> None:
    if path.stat().st_size == 0 or (path.suffix == ".npy" and not np.isfinite(np.load(path)).all()):
        raise ValueError("the output is empty or not finite")


def check_picture(path: Path, width: int, height: int) -> None:
    signature, *size = struct.unpack(">8s8xII", path.read_bytes()[:24].ljust(24))
    if signature != b"\x89PNG\r\n\x1a\n" or size[0] < width or size[1] < height:
        raise ValueError(f"not a PNG of at least {width}x{height}")


def python_peers(scripts: dict[str, str], arguments: Words) -> dict[str, Words]:
    """`scripts` gives the function of peer_scripts.py for each peer, which is named as its module is."""
    program = Path(__file__).with_name("peer_scripts.py")
    return {
        peer: [sys.executable, "-P", program, function, *arguments]
        for peer, function in scripts.items()
        if find_spec(peer.lower())
    }


@dataclass
class Jobs:
    program: str
    samples: Samples
    device: str

    def ours(self, *words: object) -> Words:
        return [self.program, *words, "--device", self.device]

    def plain(self, extension: str, *words: object) -> Command:
        """Ours, into a file of which only the form is checked."""
        output = self.samples.folder / f"out.{extension}"
        return Command(self.ours(*words, "-o", output), partial(check_form, output), [output])

    def log_mel(self, seconds: int) -> Commands:
        source, output = self.samples.recording(seconds), self.samples.folder / "out.npy"
        scripts = {"librosa": "librosa_mel", "audioFlux": "audioflux_mel", "torchaudio": "torchaudio_mel"}
        lines = {OURS: self.ours("spectrogram", source, *mel_options(*MUSIC_MEL), "-o", output)}
        lines |= python_peers(scripts, [source, output, *MUSIC_MEL])
        commands = {
            name: Command(words, lambda: mel_error(output, read_wav(source), RATE, MUSIC_MEL), [output])
            for name, words in lines.items()
        }
        if "audioFlux" in commands:  # it has only another mel scale, so its numbers cannot be compared
            commands["audioFlux"].check = lambda: check_form(output)
        return commands

    def picture(self, seconds: int, width: int, height: int) -> Commands:
        source, output = self.samples.recording(seconds), self.samples.folder / "out.png"
        size = f"{width}x{height}"
        # A row less gives ffmpeg a power of two to transform, which makes it many times faster.
        ffmpeg_filter = f"showspectrumpic=s={width}x{height - 1}"
        lines = {
            OURS: self.ours("spectrogram", source, "--size", size, "-o", output),
            "sox": ["sox", source, "-n", "spectrogram", "-x", width, "-y", height, "-o", output],
            "ffmpeg": ["ffmpeg", "-v", "error", "-i", source, "-lavfi", ffmpeg_filter, output],
        }
        return {
            name: Command(words, lambda: check_picture(output, width, height), [output])
            for name, words in lines.items()
            if shutil.which(str(words[0]))
        }

    def batch(self, count: int) -> Commands:
        source, output = self.samples.clips(count), self.samples.folder / "features"
        signals = self.samples.clip_signals(count)

        def check() -> float:
            if len(list(output.glob("*.npy"))) != len(signals):
                raise ValueError("some clips have no result")
            spread = range(0, len(signals), len(signals) // 10 + 1)
            return max(mel_error(output / f"{i}.npy", signals[i], CLIP_RATE, SPEECH_MEL) for i in spread)

        lines = {OURS: self.ours("batch", "spectrogram", *mel_options(*SPEECH_MEL), source, "-o", output)}
        lines |= python_peers({"librosa": "librosa_pool"}, [source, output, *SPEECH_MEL])
        commands = {name: Command(words, check, [output]) for name, words in lines.items()}
        if CLIP_FORMAT == "flac":
            listing = self.samples.folder / "clips.txt"
            listing.write_text("\0".join(map(str, source.iterdir())))
            commands["flac -t"] = Command(
                ["xargs", "-0", "-a", listing, "-P", CORES, "-n", 50, "flac", "-s", "-t"]
            )
        return commands

    def whole_fft(self, length: int) -> Commands:
        source, output = self.samples.signal(length), self.samples.folder / "out.npy"

        def check() -> float:
            return relative_error(np.load(output), np.fft.fft(np.load(source)))

        lines = {OURS: self.ours("fft", source, "-o", output)}
        lines |= python_peers({"NumPy": "numpy_fft"}, [source, output])
        return {name: Command(words, check, [output]) for name, words in lines.items()}

    def raw_frames(self, megabytes: int) -> Commands:
        """The result is discarded, so that no disk is timed. Another run's first frames are checked."""
        words = self.ours("fft", self.samples.frames(megabytes), "-n", 1024, "--to", "raw")

        def check() -> float:
            exact = np.fft.fft(self.samples.frames_start().reshape(-1, 1024)).ravel()
            with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE) as process:
                assert process.stdout
                return relative_error(np.frombuffer(process.stdout.read(8 * len(exact)), np.complex64), exact)

        return {OURS: Command([*words, "-o", "/dev/null"], check)}


def on_each_device(program: str, samples: Samples, job: Callable[[Jobs], Commands]) -> Commands:
    """`auto` beside the devices that it chooses from, and beside `cat` if the job has that."""
    commands = {
        name: command
        for name, command in job(Jobs(program, samples, "auto")).items()
        if name in (OURS, "cat")
    }
    return commands | {f"--device {kind}": job(Jobs(program, samples, kind))[OURS] for kind in ("cpu", "gpu")}
