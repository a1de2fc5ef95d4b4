"""Seeded data, and the work in NumPy: a peer in f32, and in f64 the judge of the other Python peers."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import numpy.typing as npt

from .settings import CORES
from .work import Work

Array = npt.NDArray[Any]

REAL_TYPES: dict[str, type[Any]] = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
POWER_FLOOR = 1e-10

_longest_noise: dict[str, Array] = {}


def noise_between(first: int, last: int, precision: str) -> Array:
    """The numbers of `random_input` in lib/reference, from seed 0."""
    bits = np.arange(first + 1, last + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    if precision == "f16":
        return (((bits >> np.uint64(48)).astype(np.uint16) & 0x8FFF) + (11 << 10)).view(np.float16)
    digits = 24 if precision == "f32" else 53
    return np.asarray((bits.view(np.int64) >> (63 - digits)).astype(REAL_TYPES[precision]) * 2.0**-digits)


def noise(count: int, precision: str = "f32") -> Array:
    if len(_longest_noise.get(precision, ())) < count:
        numbers = np.empty(count, REAL_TYPES[precision])
        step = 1 << 18

        def fill(first: int) -> None:
            numbers[first : first + step] = noise_between(first, min(first + step, count), precision)

        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(fill, range(0, count, step)))
        _longest_noise[precision] = numbers
    return _longest_noise[precision][:count]


def input_of(work: Work) -> Array:
    """Complex values come as a last axis of 2, since NumPy has no complex f16."""
    shape: tuple[int, ...] = (work.rows, *work.shape)
    if work.kind in ("irfft", "istft"):
        shape = (work.rows, work.length // 2 + 1, 2)
    elif work.kind == "convolve":
        shape = (work.points,)
    elif work.kind == "transfer":
        shape = (2, work.points)
    elif work.hop:
        shape = ((work.rows - 1) * work.hop + work.length,)
    elif work.kind != "rfft":
        shape = (*shape, 2)
    return noise(int(np.prod(shape)), work.precision).reshape(shape)


def as_complex(pairs: Array) -> Array:
    return pairs.view(np.result_type(pairs.dtype, np.complex64))[..., 0]


def hann(length: int) -> Array:
    return np.sin(np.pi * np.arange(length) / length) ** 2


def mel_bank(length: int, bands: int, rate: int) -> Array:
    """Slaney's triangles of unit area, as (bins, bands). The rate is above 2 kHz."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(rate / 2000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    hertz = np.fft.rfftfreq(length, 1 / rate)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.asarray(np.stack(triangles, axis=1) * 2 / (edges[2:] - edges[:-2]))


def spectrogram(
    signal: Array, length: int, hop: int, bank: Array | None = None, decibels: bool = True
) -> Array:
    """(frames, bins or bands), not centred."""
    frames = np.lib.stride_tricks.sliding_window_view(signal, length)[::hop]
    spectra = np.fft.rfft(frames * hann(length).astype(signal.dtype))
    if not decibels:
        return spectra
    power = spectra.real**2 + spectra.imag**2
    return np.asarray(
        10 * np.log10(np.maximum(power if bank is None else power @ bank.astype(power.dtype), POWER_FLOOR))
    )


def overlap_add(spectra: Array, length: int, hop: int) -> Array:
    """Without the half frame at each end, as a centred inverse gives it."""
    frames = np.fft.irfft(spectra, length)
    window = hann(length).astype(frames.dtype)
    sums = np.zeros((2, (len(frames) - 1) * hop + length), frames.dtype)
    for index, frame in enumerate(frames):
        sums[:, index * hop : index * hop + length] += frame * window, window**2
    signal, weight = sums[:, length // 2 : -(length // 2)]
    return np.asarray(signal / weight)


def compute(work: Work, data: Array) -> Array:
    axes = tuple(range(1, len(work.shape) + 1))
    if work.kind in ("fft", "ifft"):
        return (np.fft.fftn if work.kind == "fft" else np.fft.ifftn)(as_complex(data), axes=axes)
    if work.kind == "rfft":
        return np.fft.rfft(data)
    if work.kind == "irfft":
        return np.fft.irfft(as_complex(data), work.length)
    if work.kind == "istft":
        return overlap_add(as_complex(data), work.length, work.hop)
    bank = mel_bank(work.length, work.bands, work.rate) if work.bands else None
    return spectrogram(data, work.length, work.hop, bank, decibels=work.kind != "stft")


def taps_of(work: Work) -> Array:
    return noise(work.length, work.precision)[::-1].copy()


def last_frames(work: Work) -> slice:
    """The samples on which a result is checked, even an average over all frames."""
    return slice(-(7 * work.hop + work.length), None)


def cross_density(work: Work, signals: Array) -> Array:
    """As scipy.signal.csd, for an even length."""
    x, y = (spectrogram(signal, work.length, work.hop, decibels=False) for signal in signals)
    density: Array = np.mean(x.conj() * y, axis=0) / np.sum(hann(work.length) ** 2)
    density[1:-1] *= 2
    return density


def exact_ending(work: Work, data: Array) -> Array:
    """The last rows or samples of the result, in f64."""
    if work.kind == "convolve":
        return np.convolve(data[-(work.length + 255) :].astype(np.float64), taps_of(work), "valid")
    if work.kind == "transfer":
        return cross_density(work, data[:, last_frames(work)].astype(np.float64))
    if work.kind == "istft":
        return compute(work, data[-32:].astype(np.float64))[-16 * work.hop :]
    return compute(work, (data[last_frames(work)] if work.hop else data[-1:]).astype(np.float64))


def relative_error(found: Array, exact: Array) -> float:
    if found.shape != exact.shape:
        raise ValueError(f"the shape is {found.shape}, not {exact.shape}")
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))
