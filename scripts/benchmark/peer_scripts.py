"""What a user of each Python peer would write. Each runs as a process and imports only what it needs.

Arguments: a function's name, the input, the output, and for a log-mel its length, hop and bands.
"""

import os
import sys
from pathlib import Path


def librosa_mel(source: Path, target: Path, length: int, hop: int, bands: int) -> None:
    import librosa
    import numpy as np

    signal, rate = librosa.load(source, sr=None)
    power = librosa.feature.melspectrogram(y=signal, sr=rate, n_fft=length, hop_length=hop, n_mels=bands)
    np.save(target, librosa.power_to_db(power, top_db=None))


def librosa_pool(source: Path, target: Path, length: int, hop: int, bands: int) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    import multiprocessing

    target.mkdir()
    clips = [(clip, target / f"{clip.stem}.npy", length, hop, bands) for clip in source.iterdir()]
    librosa_mel(*clips[0])  # the workers inherit its imports
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        pool.starmap(librosa_mel, clips[1:], chunksize=16)


def audioflux_mel(source: Path, target: Path, length: int, hop: int, bands: int) -> None:
    import audioflux
    import numpy as np
    from audioflux import type as kinds

    signal, rate = audioflux.read(str(source))
    transform = audioflux.BFT(
        num=bands,
        radix2_exp=length.bit_length() - 1,
        samplate=rate,
        slide_length=hop,
        scale_type=kinds.SpectralFilterBankScaleType.MEL,
        normal_type=kinds.SpectralFilterBankNormalType.AREA,
        data_type=kinds.SpectralDataType.POWER,
    )
    power = transform.bft(np.pad(signal, length // 2), result_type=1)
    np.save(target, 10 * np.log10(np.maximum(power, 1e-10)))


def torchaudio_mel(source: Path, target: Path, length: int, hop: int, bands: int) -> None:
    import wave

    import numpy as np
    import torch
    from torchaudio import transforms

    with wave.open(str(source)) as file:
        rate = file.getframerate()
        signal = torch.from_numpy(
            np.frombuffer(file.readframes(file.getnframes()), "<i2") / np.float32(32768)
        )
    mel = transforms.MelSpectrogram(
        rate, length, hop_length=hop, n_mels=bands, pad_mode="constant", norm="slaney", mel_scale="slaney"
    )
    np.save(target, transforms.AmplitudeToDB()(mel(signal)).numpy())


def numpy_fft(source: Path, target: Path) -> None:
    import numpy as np

    np.save(target, np.fft.fft(np.load(source)))


def scipy_rfft(source: Path, target: Path) -> None:
    import numpy as np
    import scipy.fft
    import scipy.io.wavfile

    np.save(target, scipy.fft.rfft(scipy.io.wavfile.read(source)[1] / np.float32(32768)))


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]), *map(int, sys.argv[4:]))
