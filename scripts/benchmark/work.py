"""A piece of device work, in terms that every contender can follow."""

import math
from dataclasses import dataclass

TOLERANCES = {"f16": 2e-2, "f32": 1e-4, "f64": 1e-11}
"""Loose enough for any sound library. `fftpipe bench` holds itself to the documented bounds."""

COMMANDS = {
    "fft": ["fft"],
    "ifft": ["ifft"],
    "rfft": ["fft", "--real"],
    "irfft": ["ifft", "--real"],
    "stft": ["stft"],
    "istft": ["istft"],
    "db": ["spectrogram"],
    "log-mel": ["spectrogram"],
    "convolve": ["convolve"],
    "transfer": ["transfer"],
}


@dataclass(frozen=True)
class Work:
    kind: str
    """A key of COMMANDS."""
    shape: tuple[int, ...]
    """Of a row, or the taps of a convolution."""
    points: int
    """In each signal, where there are two."""
    device: str
    precision: str = "f32"
    hop: int = 0
    bands: int = 0
    options: tuple[str, ...] = ()
    """More for fftpipe to do, such as another layout. The peers do the plain work."""

    @property
    def length(self) -> int:
        return self.shape[-1]

    @property
    def rate(self) -> int:
        return 16000 if self.length <= 512 else 44100

    @property
    def rows(self) -> int:
        size = math.prod(self.shape)
        return max(self.points - size, 0) // (self.hop or size) + 1

    @property
    def name(self) -> str:
        size = "x".join(spell_length(length) for length in self.shape)
        framing = "".join(f"/{number}" for number in (self.hop, self.bands) if number)
        return " ".join([self.kind, size + framing, self.precision, *self.options])

    def bench_arguments(self) -> list[str]:
        points = 2 * self.points if self.kind == "transfer" else self.points
        size = ["--taps" if self.kind == "convolve" else "-n", self.length, "--points", points]
        if len(self.shape) > 1:
            axes = ",".join(str(axis + 1) for axis in range(len(self.shape)))
            size = ["--shape", "x".join(map(str, [self.rows, *self.shape])), "--axis", axes]
        framing = ["--hop", self.hop] if self.hop else []
        bands = ["--mel", self.bands, "--rate", self.rate] if self.bands else []
        where = ["--precision", self.precision, "--device", self.device]
        return [str(word) for word in [*COMMANDS[self.kind], *size, *framing, *bands, *where, *self.options]]


def spell_length(length: int) -> str:
    return f"2^{length.bit_length() - 1}" if length >= 1 << 16 and length.bit_count() == 1 else str(length)
