"""The process that times one contender's calls. Arguments: its name, and each `Clips` as JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from .arrays import Array, mel_bank, noise, relative_error, spectrogram
from .results import OURS

LogMel = Callable[[Array], Any]


@dataclass(frozen=True)
class Clips:
    rate: int
    length: int
    hop: int
    bands: int
    shortest: float
    longest: float
    """In seconds."""
    count: int = 32
    batch: int = 1
    seed: int = 0

    def samples(self) -> list[Array]:
        """Each in memory of its own, so that a call does not find its clip in the core's cache."""
        seconds = np.random.default_rng(self.seed).uniform(
            min(self.shortest, self.longest), self.longest, self.count
        )
        shape = (self.batch, -1) if self.batch > 1 else (-1,)
        return [noise(self.batch * int(each * self.rate)).reshape(shape).copy() for each in seconds]


def with_fftpipe(clips: Clips) -> LogMel:
    module = import_module("fftpipe")
    return lambda x: module.spectrogram(x, rate=clips.rate, n=clips.length, hop=clips.hop, mel=clips.bands)


def with_librosa(clips: Clips) -> LogMel:
    import librosa

    framing = {"sr": clips.rate, "n_fft": clips.length, "hop_length": clips.hop, "n_mels": clips.bands}
    return lambda x: librosa.power_to_db(librosa.feature.melspectrogram(y=x, **framing), top_db=None)


def with_torchaudio(clips: Clips) -> LogMel:
    import torch
    from torchaudio import transforms

    slaney = {"pad_mode": "constant", "norm": "slaney", "mel_scale": "slaney"}
    mel = transforms.MelSpectrogram(
        clips.rate, clips.length, hop_length=clips.hop, n_mels=clips.bands, **slaney
    )
    decibels = transforms.AmplitudeToDB()
    return lambda x: decibels(mel(torch.from_numpy(x))).numpy()


CONTENDERS = {OURS: with_fftpipe, "librosa": with_librosa, "torchaudio": with_torchaudio}


def error_of(log_mel: LogMel, clips: Clips, signal: Array) -> float:
    """Of the first frames of the last row."""
    frames = 50
    start = signal.reshape(clips.batch, -1)[-1, : frames * clips.hop + clips.length].astype("f8")
    bank = mel_bank(clips.length, clips.bands, clips.rate)
    exact = spectrogram(np.pad(start, clips.length // 2), clips.length, clips.hop, bank)[:frames]
    return relative_error(log_mel(signal).reshape(clips.batch, clips.bands, -1)[-1, :, :frames].T, exact)


def measure(log_mel: LogMel, clips: Clips) -> dict[str, Any]:
    signals = clips.samples()
    error = error_of(log_mel, clips, signals[0])
    rounds: list[float] = []
    while len(rounds) < 3 or sum(rounds) < 0.7:
        start = time.perf_counter()
        for signal in signals:
            log_mel(signal)
        rounds.append(time.perf_counter() - start)
    seconds = statistics.median(rounds) / len(signals)
    return {"seconds": seconds, "error": error, "failure": "" if error < 1e-4 else "wrong result"}


if __name__ == "__main__":
    input("ready\n")
    for each in (Clips(**json.loads(text)) for text in sys.argv[2:]):
        print(json.dumps(measure(CONTENDERS[sys.argv[1]](each), each)), flush=True)
    input("timed\n")
