"""Arrays in and out, against NumPy."""

import pickle

import fftpipe
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::fftpipe.Note")

DTYPES = ["f2", "f4", "f8", "g", "c8", "c16", ">f4", ">c16", "?", "i1", "u1", "i2", ">i2", "u4", "i8"]


def assert_close(found, exact, bound=2e-6):
    assert found.shape == exact.shape
    assert np.linalg.norm((found - exact).ravel()) <= bound * np.linalg.norm(exact.ravel())


def strided_array(random):
    """Of any type, with its axes stepped, reversed, repeated and in any order."""
    shape = random.integers(1, 14, random.integers(1, 5))
    dtype = np.dtype(random.choice(DTYPES))
    values = random.uniform(1, 100, shape) + (1j * random.normal(size=shape) if dtype.kind == "c" else 0)
    array = values.astype(dtype)[tuple(slice(None, None, random.choice([1, 1, 2, -1, -3])) for _ in shape)]
    if random.random() < 0.2:
        array = np.broadcast_to(array, (3, *array.shape))
    return array.transpose(random.permutation(array.ndim))


@pytest.mark.parametrize("seed", range(150))
def test_fft_of_any_type_and_strides(seed):
    random = np.random.default_rng(seed)
    x = strided_array(random)
    axes = random.permutation(x.ndim)[: random.integers(1, x.ndim + 1)]
    norm = random.choice(["backward", "ortho", "forward"])
    spectrum = fftpipe.fft(x, axis=axes, norm=norm)
    assert_close(spectrum, np.fft.fftn(x.astype("c16"), axes=axes, norm=norm))
    assert spectrum.flags.c_contiguous or spectrum.flags.f_contiguous
    assert_close(fftpipe.ifft(spectrum), x.astype("c16"))


@pytest.mark.parametrize("seed", range(30))
def test_stft_and_back(seed):
    random = np.random.default_rng(seed)
    n = int(random.integers(8, 300))
    hop = int(random.integers(1, n // 2))
    x = random.normal(size=(*random.integers(2, 4, seed % 3), random.integers(n, 3000))).astype("f4")
    padded = np.pad(x.astype("f8"), [(0, 0)] * (x.ndim - 1) + [(n // 2, n // 2)])
    frames = np.lib.stride_tricks.sliding_window_view(padded, n, axis=-1)[..., ::hop, :]
    spectra = fftpipe.stft(x, n=n, hop=hop)
    assert_close(spectra, np.fft.rfft(frames * np.hanning(n + 1)[:-1]).swapaxes(-1, -2))
    assert_close(fftpipe.istft(spectra), x, 2e-5)


@pytest.mark.parametrize("seed", range(20))
def test_convolve_and_correlate(seed):
    random = np.random.default_rng(seed)
    x, h = (random.normal(size=2 * random.integers(1, most)).astype("f4")[::-2] for most in (5000, 400))
    assert_close(fftpipe.convolve(x, with_=h), np.convolve(x.astype("f8"), h))
    assert_close(fftpipe.correlate(x, with_=h), np.correlate(x.astype("f8"), h, "full"))


def test_a_long_strided_signal_equals_its_copy(noise):
    x = noise(1_500_000, 2)[::-1, 1]
    features = [
        fftpipe.spectrogram(each, rate=16000, n=400, mel=40) for each in (x, x.copy(), x.astype(">f4"))
    ]
    assert all(np.array_equal(each, features[0]) for each in features)
    assert features[0].flags.c_contiguous


def test_rows_are_separate_clips(noise):
    clips = noise(5, 4000)
    together = fftpipe.spectrogram(clips, rate=16000, preset="whisper")
    assert np.array_equal(
        together, [fftpipe.spectrogram(clip, rate=16000, preset="whisper") for clip in clips]
    )
    assert together.flags.c_contiguous


def test_lists_scalars_fields_and_tensors():
    class Tensor:
        def __dlpack__(self, **keywords):
            return np.arange(8.0)[::2].__dlpack__(**keywords)

        def __dlpack_device__(self):
            return 1, 0

    packed = np.array([(0, value) for value in (0, 2, 4, 6)], "u1,f4")["f1"]
    for x in [0, 2, 4, 6], Tensor(), packed:
        assert_close(fftpipe.fft(x), np.fft.fft([0, 2, 4, 6]))
    assert fftpipe.fft(3.0).tolist() == [3]


def test_the_result_is_a_plain_array_of_its_own(noise):
    x = noise(64)
    before = x.copy()
    first, second = fftpipe.fft(x), fftpipe.fft(x)
    first[:] = 0
    assert type(second) is np.ndarray and second.dtype == np.complex64
    assert_close(pickle.loads(pickle.dumps(second)), np.fft.fft(before))
    assert np.array_equal(x, before)


def test_only_the_result_itself_remembers_its_parameters(noise):
    x = noise(1001)
    spectra = fftpipe.stft(x, n=128, hop=50, window="hamming")
    spectra *= 2
    assert_close(fftpipe.istft(spectra), 2 * x, 1e-5)
    with pytest.warns(fftpipe.Note, match="assuming `n` 128 `hop` 32"):
        fftpipe.istft(spectra / 2)
    assert_close(fftpipe.istft(spectra / 2, hop=50, window="hamming", length=1001), x, 1e-5)
    assert_close(fftpipe.ifft(fftpipe.fft(x, real=True)), x)


def test_complex_f16_has_a_last_axis_of_two(noise):
    x = noise(500)
    pairs = fftpipe.stft(x, n=64, precision="f16")
    assert pairs.dtype == np.float16
    assert_close(pairs[..., 0] + 1j * pairs[..., 1], fftpipe.stft(x, n=64), 1e-3)
    assert_close(fftpipe.istft(pairs), x, 1e-3)
