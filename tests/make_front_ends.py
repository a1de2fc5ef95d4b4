"""The features that models take, from their own libraries or their published formulas. See make_references.py."""

import librosa
import numpy as np
import torch
import torchaudio
import transformers
from lhotse import Fbank, FbankConfig
from numpy.typing import NDArray

Array = NDArray[np.float32]
RATE = 16000


def hifigan(samples: Array) -> Array:
    padded = np.pad(samples, (1024 - 256) // 2, mode="reflect")
    powers = np.abs(librosa.stft(padded, n_fft=1024, hop_length=256, center=False)) ** 2
    bank = librosa.filters.mel(sr=22050, n_fft=1024, n_mels=80, fmax=8000)
    return np.log(np.maximum(bank @ np.sqrt(powers + 1e-9), 1e-5))


def vocos(samples: Array) -> Array:
    mel = torchaudio.transforms.MelSpectrogram(24000, n_fft=1024, hop_length=256, n_mels=100, power=1)
    return mel(torch.from_numpy(samples)).clamp(min=1e-7).log().numpy()


def vggish(samples: Array) -> Array:
    frames = librosa.util.frame(samples, frame_length=400, hop_length=160, axis=0)
    magnitudes = np.abs(np.fft.rfft(frames * librosa.filters.get_window("hann", 400), 512))
    bank = transformers.audio_utils.mel_filter_bank(257, 64, 125, 7500, RATE, triangularize_in_mel_space=True)
    return np.log(magnitudes @ bank + 0.01)


def extracted(extractor: type, samples: Array, key: str = "input_features") -> Array:
    return np.asarray(extractor()(samples, sampling_rate=RATE, return_tensors="np")[key][0])


def front_ends(samples: Array) -> dict[str, Array]:
    """The vocoders take the same samples as if they had their own rates."""
    return {
        "hifigan": hifigan(samples),
        "vocos": vocos(samples),
        "vggish": vggish(samples),
        # The last frame lies outside the length that it reports.
        "nemo": extracted(transformers.ParakeetFeatureExtractor, samples)[:-1].T,
        "w2v-bert": extracted(transformers.SeamlessM4TFeatureExtractor, samples[:-200]),
        # The clip's frames, and the first of the padding.
        "ast": extracted(transformers.ASTFeatureExtractor, samples, "input_values")[:80],
        "lhotse": Fbank(FbankConfig()).extract(samples, RATE),
        "torchaudio_mfcc": torchaudio.transforms.MFCC()(torch.from_numpy(samples)).numpy(),
    }
