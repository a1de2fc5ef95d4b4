"""The device work to time, with its targets."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from .results import BEST, Target
from .settings import Settings
from .work import Work

Rows = Iterator[tuple[Work, tuple[Target, ...]]]

GPU_POINTS = 1 << 27
CPU_POINTS = 1 << 24

H100_MILLISECONDS: list[tuple[str, str, dict[int | tuple[int, ...], float]]] = [
    ("fft", "f32", {1 << bits: 0.74 for bits in range(4, 13)}),
    ("fft", "f32", {400: 0.76, 1000: 0.76, 8192: 0.76, 16384: 0.80, 32768: 1.0, 44100: 1.48, 48000: 1.48}),
    ("fft", "f32", {1 << 16: 1.47, 1 << 18: 1.47, 1 << 20: 1.47, 1 << 22: 1.7, 1 << 24: 1.9, 1 << 26: 2.25}),
    ("fft", "f32", {1009: 1.15, 65537: 5.0, (1024, 1024): 1.5, (512, 512, 512): 2.25}),
    ("rfft", "f32", {400: 0.42, 1024: 0.38, 1 << 20: 0.80}),
    ("fft", "f64", {1024: 1.48, 1 << 20: 3.0}),
    ("fft", "f16", {1024: 0.40, 1 << 20: 1.2}),
    ("convolve", "f32", {129: 0.5, 1025: 0.6, 8193: 1.5, 96000: 3.0}),
]

H100_AWKWARD_FRAMES = {
    ("log-mel", 13757, 3439, 128): 8.1,
    ("stft", 1023, 255, 0): 1.93,
    ("istft", 1000, 125, 0): 2.63,
}
"""By kind, length, hop and bands: a prime past one tile, a prime factor of 31, and an odd hop."""

FUSED_SPEEDUPS = {
    "stft": (Target("torch.compile", 2.5), Target("torch", 3.6)),
    "db": (Target("torch.compile", 5),),
    "log-mel": (Target("torch.compile", 6), Target("torchaudio", 10), Target("flashmel", 2)),
    "istft": (Target("torch", 10),),
}


def gpu_rows(settings: Settings) -> Rows:
    points = GPU_POINTS // settings.shrink

    def on_h100(milliseconds: float) -> Target:
        return Target(seconds=milliseconds / 1e3) if points == GPU_POINTS else Target(BEST)

    for kind, precision, targets in H100_MILLISECONDS:
        for size, milliseconds in targets.items():
            shape = size if isinstance(size, tuple) else (size,)
            yield Work(kind, shape, points, "gpu", precision), (on_h100(milliseconds),)
    draw = random.Random(settings.seed)
    for length in 16380, *(draw_length(draw, "smooth", 4096, 32768) for _ in range(4)):
        yield Work("fft", (length,), points, "gpu"), (Target("torch", 0.95),)
    for length, hop, bands in (2048, 512, 128), (400, 160, 80):
        for kind, speedups in FUSED_SPEEDUPS.items():
            yield Work(kind, (length,), points, "gpu", hop=hop, bands=bands * (kind == "log-mel")), speedups
    for length, hop, bands in (512, 160, 80), (1024, 256, 128):
        yield Work("log-mel", (length,), points, "gpu", hop=hop, bands=bands), FUSED_SPEEDUPS["log-mel"]
    for (kind, length, hop, bands), milliseconds in H100_AWKWARD_FRAMES.items():
        yield Work(kind, (length,), points, "gpu", hop=hop, bands=bands), (on_h100(milliseconds),)
    yield Work("transfer", (4096,), points, "gpu", hop=2048), (on_h100(1.6),)


def cpu_rows(settings: Settings) -> Rows:
    points = CPU_POINTS // settings.shrink
    short = [
        Target(peer, speedup, average="geometric mean", family="short rows")
        for peer, speedup in (("FFTW", 1.2), ("VkFFT", 4))
    ]
    others = [
        Target("FFTW", average="geometric mean", family="smooth, prime and long rows"),
        Target("FFTW", 0.6),
    ]
    powers = Target("MKL", 1.6, average="geometric mean", family="powers of two")
    for bits in range(3, 22):
        beside_fftw = short if 6 <= bits <= 12 else others if bits in (14, 16, 18, 20) else []
        yield Work("fft", (1 << bits,), points, "cpu"), (powers, Target("MKL"), *beside_fftw)
    for length in 400, 1000, 44100, 48000, 1009, 65537, 1 << 22:
        yield Work("fft", (length,), points, "cpu"), tuple(others)
    for length in 64, 400, 1024:
        yield Work("rfft", (length,), points, "cpu"), (Target("MKL"),)
    yield Work("log-mel", (400,), points, "cpu", hop=160, bands=80), (Target("MKL"),)
    for length in 1024, 2048, 4096:
        yield Work("log-mel", (length,), points, "cpu", hop=length // 4, bands=128), (Target("FFTW", 2),)


def draw_length(draw: random.Random, family: str, lowest: int, highest: int) -> int:
    """A power of two, smooth or prime length near a size that is uniform on a log scale."""
    length = round(math.exp(draw.uniform(math.log(lowest), math.log(highest))))
    if family == "power of two":
        return 1 << round(math.log2(length))
    while not (is_prime(length) if family == "prime" else is_smooth(length)):
        length += 1
    return length


def is_prime(length: int) -> bool:
    return all(length % divisor for divisor in range(2, math.isqrt(length) + 1))


def is_smooth(length: int) -> bool:
    return pow(2 * 3 * 5 * 7 * 11 * 13, length.bit_length(), length) == 0


def wide_work(settings: Settings) -> Iterator[Work]:
    draw = random.Random(settings.seed)
    points = (GPU_POINTS // 4 if settings.device == "gpu" else CPU_POINTS // 4) // settings.shrink
    families = "power of two", "smooth", "prime"

    def work(kind: str, family: str, lowest: int, highest: int) -> Work:
        return Work(kind, (draw_length(draw, family, lowest, highest),), points, settings.device)

    for sizes in (16, 4096), (8192, 1 << 21):
        for family in families:
            yield from (work(kind, family, *sizes) for kind in ("fft", "rfft"))
        yield from (work(kind, draw.choice(families), *sizes) for kind in ("ifft", "irfft"))
        for precision in "f16", "f64":
            yield replace(work("fft", draw.choice(families), *sizes), precision=precision)
        for options in (
            ("--layout", "block"),
            ("--shift",),
            ("--value", draw.choice(["magnitude", "db", "phase"])),
        ):
            yield replace(work("fft", "smooth", *sizes), options=options)
    for rank, highest in (2, 1500), (3, 120):
        shape = tuple(draw_length(draw, "smooth", 16, highest) for _ in range(rank))
        yield Work("fft", shape, points, settings.device)
    for sizes in (256, 4096), (8192, 1 << 16):
        for kind in FUSED_SPEEDUPS:
            framed = work(kind, draw.choice(families), *sizes)
            yield replace(framed, hop=framed.length // draw.randint(2, 4), bands=40 * (kind == "log-mel"))


def wide_rows(settings: Settings) -> Rows:
    return ((work, (Target(BEST),)) for work in wide_work(settings))


DEVICE_ROWS = {"gpu": gpu_rows, "cpu": cpu_rows, "wide": wide_rows}
