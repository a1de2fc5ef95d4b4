"""The tests import the installed module, or the one that PYTHONPATH leads to, and run the fftpipe on the PATH."""

import subprocess
import wave

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def default_device(monkeypatch):
    monkeypatch.delenv("FFTPIPE_DEVICE", raising=False)


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def noise(random):
    return lambda *shape: random.uniform(-1, 1, shape).astype("f4")


@pytest.fixture
def wav(tmp_path, random):
    """A second of stereo at 8 kHz."""
    with wave.open(str(tmp_path / "noise.wav"), "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes(random.integers(-9000, 9000, 16000, "<i2").tobytes())
    return tmp_path / "noise.wav"


@pytest.fixture
def command(tmp_path):
    """Runs the program, and loads its .npy file."""

    def run(*words):
        subprocess.run(["fftpipe", *map(str, words), "-o", tmp_path / "out.npy"], check=True)
        return np.load(tmp_path / "out.npy")

    return run
