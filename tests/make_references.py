#!/usr/bin/env python3
"""Has other libraries compute the arrays in tests/data/references, which fftpipe must match.

The tests read the stored arrays, so this is run only to add one. It needs all of those libraries:

    micromamba create -n references -c conda-forge python=3.11 pip 'torchaudio=*=cpu*' 'kaldi=*=cpu*'
    micromamba run -n references pip install lhotse librosa openai-whisper transformers
    micromamba run -n references python tests/make_references.py
"""

import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import librosa
import numpy as np
import scipy.signal
import soundfile
import torch
import torchaudio
import whisper
from make_front_ends import front_ends
from numpy.typing import NDArray

Array = NDArray[np.float32]
FOLDER = Path(__file__).parent / "data" / "references"
SAMPLE = Path(__file__).parent.parent / "data" / "sample.flac"
EXCERPT = FOLDER / "excerpt.wav"
EXCERPT_RATE = 16000
PACKAGES = "lhotse librosa numpy openai-whisper scipy soundfile soxr torch torchaudio transformers"


def write_excerpt() -> None:
    """A note, a bell and birdsong, at the rate of most presets."""
    samples, _ = librosa.load(SAMPLE, sr=EXCERPT_RATE, offset=0.6, duration=0.755)
    soundfile.write(EXCERPT, samples, EXCERPT_RATE, "PCM_16")


def librosa_levels(samples: Array) -> Array:
    return np.asarray(librosa.power_to_db(librosa.feature.melspectrogram(y=samples)))


def torchaudio_levels(samples: Array) -> Array:
    powers = torchaudio.transforms.MelSpectrogram()(torch.from_numpy(samples))
    return np.asarray(torchaudio.transforms.AmplitudeToDB()(powers).numpy())


def run_kaldi(kind: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = [f"compute-{kind}-feats", "--dither=0", *options, "scp:-", "ark,t:-"]
    return subprocess.run(command, input=f"excerpt {EXCERPT}\n", capture_output=True, text=True, check=True)


def kaldi_features(kind: str, *options: str) -> Array:
    archive = run_kaldi(kind, *options).stdout
    return np.loadtxt(archive[archive.index("[") + 1 : archive.index("]")].splitlines(), dtype=np.float32)


def kaldi_version() -> str:
    """Kaldi states its version only in the prefix of a log line."""
    return str(re.findall(r"compute-fbank-feats\[(.+?)\]", run_kaldi("fbank").stderr)[0])


def references() -> dict[str, Array]:
    samples, rate = soundfile.read(EXCERPT, dtype="float32")
    bank = {"y": samples, "sr": rate, "n_fft": 400, "hop_length": 200, "n_mels": 40}
    _, density = scipy.signal.welch(samples.astype(np.float64), rate, nperseg=400, detrend="constant")
    return {
        "librosa": librosa_levels(librosa.load(SAMPLE, offset=0.6, duration=1)[0]),
        "librosa_resampled": librosa_levels(librosa.load(EXCERPT)[0]),
        "torchaudio": torchaudio_levels(samples),
        "whisper": whisper.log_mel_spectrogram(str(EXCERPT)).numpy(),
        "kaldi": kaldi_features("fbank"),
        "kaldi_hamming": kaldi_features("fbank", "--window-type=hamming", "--frame-length=10"),
        "kaldi_mfcc": kaldi_features("mfcc"),
        "mel_scale_htk": librosa.power_to_db(librosa.feature.melspectrogram(**bank, htk=True), top_db=None),
        "mel_norm_none": librosa.power_to_db(librosa.feature.melspectrogram(**bank, norm=None), top_db=None),
        "mfcc": librosa.feature.mfcc(y=librosa.load(EXCERPT)[0], n_mfcc=13),
        "psd_detrend": 10 * np.log10(density),
    } | front_ends(samples)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    write_excerpt()
    for name, array in references().items():
        np.save(FOLDER / f"{name}.npy", np.ascontiguousarray(array, dtype=np.float32))
    versions = {"kaldi": kaldi_version()} | {package: version(package) for package in PACKAGES.split()}
    lines = ["Written by tests/make_references.py, with", *(f"{k} {v}" for k, v in versions.items())]
    (FOLDER / "versions.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
