#!/usr/bin/env python3
"""Synthesises data/sample.flac: a bowed melody, bells and birdsong in a small room. Needs NumPy and soundfile."""

from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Signal = NDArray[np.float64]
RATE = 22050
SECONDS = 8.0


def times(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def phase_of(hertz: Signal) -> Signal:
    return np.asarray(2 * np.pi * np.cumsum(hertz) / RATE)


def faded(signal: Signal, attack: float, release: float) -> Signal:
    t = np.arange(len(signal)) / RATE
    gain = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return np.asarray(signal * np.sin(np.pi / 2 * gain) ** 2)


def bowed(start_hertz: float, hertz: float, seconds: float) -> Signal:
    """A note that slides into its pitch and gains vibrato, with a body resonance near 2.6 kHz."""
    t = times(seconds)
    slide = hertz + (start_hertz - hertz) * np.exp(-((t / 0.12) ** 2))
    phase = phase_of(slide * (1 + 0.022 * np.minimum(t / 0.7, 1) ** 2 * np.sin(2 * np.pi * 5.6 * t)))
    note = np.zeros_like(t)
    for k in range(1, int(7000 / hertz)):
        body = np.exp(-((k * hertz / 2700) ** 2)) + 0.8 * np.exp(-(((k * hertz - 2600) / 600) ** 2))
        note += body / k * np.sin(k * phase)
    return faded(note, 0.08, 0.2)


def bell(hertz: float) -> Signal:
    t = times(2.5)
    partials = (0.5, 1.0, 1.19, 1.56, 2.0, 2.66, 3.01, 4.07, 5.43, 6.79, 8.2)
    strike = np.sum(
        [np.exp(-t * (2 + 1.6 * p)) * np.sin(2 * np.pi * hertz * p * t) / (1 + p) for p in partials],
        axis=0,
    )
    return faded(strike, 0.001, 0.5)


def chirp(start_hertz: float, end_hertz: float, seconds: float, warble: float = 0) -> Signal:
    t = times(seconds)
    glide = start_hertz + (end_hertz - start_hertz) * np.sin(np.pi / 2 * t / seconds) ** 2
    return faded(
        np.sin(phase_of(glide + warble * np.sin(2 * np.pi * 9 * t))),
        seconds / 3,
        seconds / 3,
    )


def events() -> list[tuple[float, Signal]]:
    """Each sound, with the second at which it starts."""
    melody = [
        (0.3, 330, 392, 1.4),
        (1.6, 392, 523, 1.0),
        (2.5, 523, 440, 1.5),
        (4.3, 440, 587, 1.2),
        (5.4, 587, 523, 2.1),
    ]
    sounds = [(start, 0.3 * bowed(previous, hertz, seconds)) for start, previous, hertz, seconds in melody]
    sounds += [(0.15, 0.2 * bell(1047)), (4.0, 0.25 * bell(1175))]
    sounds += [(0.9 + 0.2 * i, 0.1 * chirp(10200 - 150 * i, 6800, 0.15)) for i in range(6)]
    sounds += [(2.4, 0.12 * chirp(7000, 9600, 1.3, warble=450))]
    sounds += [(4.7 + 0.13 * i, 0.08 * chirp(7000 + 120 * i, 9000 + 150 * i, 0.1)) for i in range(9)]
    sounds += [(6.1, 0.12 * chirp(10000, 6600, 1.4, warble=350))]
    return sounds


def in_a_room(dry: Signal) -> Signal:
    t = times(1.0)
    random = np.random.default_rng(1)
    response = 0.0004 * random.standard_normal(len(t)) * np.exp(-14 * t)
    response[0] = 1
    size = len(dry) + len(t)
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(response, size), size)[: len(dry)]
    return wet + 0.0003 * random.standard_normal(len(dry))


def main() -> None:
    mix = np.zeros_like(times(SECONDS))
    for start, sound in events():
        first = round(start * RATE)
        mix[first : first + len(sound)] += sound
    mix = in_a_room(mix)
    soundfile.write(
        Path(__file__).parent.parent / "data" / "sample.flac",
        0.9 * mix / np.abs(mix).max(),
        RATE,
        "PCM_16",
    )


if __name__ == "__main__":
    main()
