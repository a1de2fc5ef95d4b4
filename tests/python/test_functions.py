"""Keywords, files, tables and errors."""

import ast
import os
import re
import subprocess
import threading
from pathlib import Path

import fftpipe
import numpy as np
import pytest

CALLS = [
    ("fft", "--real --length pow2 --value db", {"real": True, "length": "pow2", "value": "dB"}),
    ("fft", "-n 100 --shift", {"n": np.int64(100), "shift": True, "real": False, "norm": None}),
    ("stft", "-n 25ms --hop 80", {"n": "25ms", "hop": 80}),
    ("spectrogram", "--preset kaldi", {"preset": "kaldi"}),
    ("spectrogram", "-n 256 --mel 20 --mfcc 5 --fmax 3k", {"n": 256, "mel": 20, "mfcc": 5, "fmax": 3e3}),
    ("spectrogram", "--preset whisper --chunk 0.4", {"preset": "whisper", "chunk": 0.4}),
    ("psd", "-n 256 --every 0.25", {"n": 256, "every": 0.25}),
    ("psd", "--bands octave --fmin 200", {"bands": "octave", "fmin": 200}),
    ("filter", "--pass 300: --envelope", {"pass_": (300, None), "envelope": True}),
    ("transfer", "-n 128", {"n": 128}),
]


@pytest.mark.filterwarnings("ignore::fftpipe.Note")
@pytest.mark.parametrize(("name", "options", "keywords"), CALLS)
def test_a_function_gives_the_commands_array(name, options, keywords, command, wav, noise, tmp_path):
    function = getattr(fftpipe, name)
    np.testing.assert_array_equal(
        function(wav, **keywords), command(name, wav, *options.split()), strict=True
    )
    np.save(tmp_path / "x.npy", x := noise(2, 8000))
    saved = command(name, tmp_path / "x.npy", "--rate", 8000, *options.split())
    np.testing.assert_array_equal(function(x, rate=8000, **keywords), saved, strict=True)


def test_a_file_that_has_changed_is_read_again(tmp_path):
    for taps in [1.0, 1.0], [1.0, -1.0]:
        np.save(tmp_path / "h.npy", taps)
        assert np.allclose(fftpipe.convolve([1, 2], with_=tmp_path / "h.npy"), np.convolve([1, 2], taps))


def test_a_preset_file_that_has_changed_is_read_again(noise, tmp_path):
    x = noise(8000)
    for name in "whisper", "kaldi":
        (tmp_path / "own.json").write_bytes(subprocess.check_output(["fftpipe", "preset", name]))
        found = fftpipe.spectrogram(x, rate=16000, preset=tmp_path / "own.json")
        assert np.array_equal(found, fftpipe.spectrogram(x, rate=16000, preset=name))


def test_a_pipe_of_unknown_length(wav, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[wav.read_bytes()], daemon=True).start()
    found = fftpipe.spectrogram(tmp_path / "pipe", n=256, mel=20)
    assert np.array_equal(found, fftpipe.spectrogram(wav, n=256, mel=20)) and found.flags.c_contiguous


def test_tables_have_named_columns(noise):
    tone = np.sin(np.arange(8000) * np.pi / 4) / 2
    (peak,) = fftpipe.psd(tone, rate=8000, peaks=1)
    assert (peak["frequency_hz"], peak["amplitude"]) == pytest.approx((1000, 0.5))
    assert fftpipe.psd(tone + 0.02 * tone**2, rate=8000, distortion=True)["thd_db"] == pytest.approx([-46.02])
    table = fftpipe.psd(tone, rate=8000, n=64, to="csv")
    assert np.array_equal(table["frequency_hz"], np.fft.rfftfreq(64, 1 / 8000))
    x = noise(2000)
    assert fftpipe.correlate(x, with_=x[700:900], peaks=1)["lag_samples"] == pytest.approx([700], abs=0.1)


def test_output_writes_the_file(wav, noise, tmp_path):
    assert fftpipe.spectrogram(noise(4000), output=tmp_path / "a.png", size=(64, 32), bare=True) is None
    assert (tmp_path / "a.png").read_bytes()[12:24] == b"IHDR\0\0\0\x40\0\0\0\x20"
    with pytest.raises(fftpipe.UsageError, match="input"):
        fftpipe.filter(wav, pass_="1k:2k", output=wav)


@pytest.mark.parametrize(
    ("name", "keywords", "words"),
    [
        ("spectrogram", {"mel": 40}, "state it with `rate`"),
        ("spectrogram", {"n_fft": 400}, "did you mean `n`?"),
        ("stft", {"hop_length": 160}, "did you mean `hop`?"),
        ("stft", {"center": False}, "`center` False: expected a number"),
        ("stft", {"n": 1.5}, "`n` 1.5: expected a whole number"),
        ("stft", {"window": ("kaiser", 8)}, "`window`: expected NAME, not a tuple"),
        ("fft", {"real": "no"}, "expected True or False"),
        ("fft", {"from_": "s16"}, "leave out `from_`"),
        ("fft", {"to": "png"}, "`output`"),
        ("psd", {"peaks": 1, "to": "png"}, "`output`"),
        ("fft", {"output": ""}, "not a path"),
        ("convolve", {}, "`with_`"),
        ("convolve", {"with_": []}, "`with_`: there are no samples"),
        ("filter", {"pass_": (0.3, 0.1)}, "`pass_` 0.3:0.1: the lower edge comes first"),
    ],
)
def test_wrong_usage_is_a_value_error_in_pythons_words(name, keywords, words, noise):
    with pytest.raises(ValueError, match=re.escape(words)) as raised:
        getattr(fftpipe, name)(noise(4000), **keywords)
    assert isinstance(raised.value, fftpipe.Error) and "--" not in str(raised.value)


def test_bad_input_is_an_error(tmp_path):
    for signal in None, b"RIFF", [[1], [2, 3]], np.zeros((3, 0)), "", "a\0b":
        with pytest.raises(fftpipe.UsageError):
            fftpipe.fft(signal)
    with pytest.raises(fftpipe.Error, match=r"value 1 \(from 0\) is NaN"):
        fftpipe.fft([0, np.nan])
    with pytest.raises(fftpipe.Error, match="out of memory"):
        fftpipe.stft(np.broadcast_to(1.0, 1 << 47), device="builtin")
    with pytest.raises(fftpipe.Error, match="missing") as raised:
        fftpipe.fft(tmp_path / os.fsdecode(b"missing\xff.wav"))
    assert not isinstance(raised.value, ValueError)


def test_each_call_warns_at_the_callers_line(noise):
    for _ in range(2):
        with pytest.warns(UserWarning, match="lower `mel`") as caught:
            fftpipe.spectrogram(noise(500), rate=8000, n=64, mel=60)
        assert [(each.filename, each.category) for each in caught] == [(__file__, UserWarning)]


def test_docstrings_and_stubs_have_the_commands_options():
    stubs = ast.parse(Path(fftpipe.__file__).with_name("_functions.pyi").read_text("utf-8"))
    functions = [node for node in stubs.body if isinstance(node, ast.FunctionDef)]
    assert len({function.name for function in functions}) == 10
    for function in functions:
        usage = subprocess.check_output(["fftpipe", function.name, "--help"], text=True)
        usage = re.sub(r"Terminal:.*?\n\n", "", usage, flags=re.DOTALL)
        options = set(re.findall(r"^  (?:-\w,)?--?([\w-]+)", usage, re.MULTILINE)) - {
            "help",
            "pipe",
            "quiet",
            "verbose",
        }
        keywords = [argument.arg for argument in function.args.kwonlyargs]
        assert {keyword.rstrip("_").replace("_", "-") for keyword in keywords} == options
        assert all(f" {keyword}=" in getattr(fftpipe, function.name).__doc__ for keyword in keywords)
    assert subprocess.check_output(["fftpipe", "--version"], text=True).split()[1] == fftpipe.__version__


def test_a_failed_install_names_the_packages_that_the_build_needs():
    root = Path(__file__).parents[2]
    hint = (root / "pyproject.toml").read_text().partition("apt-get install")[2]
    needed = re.findall(r"\S+-(?:dev|headers|core)\b", (root / "scripts/setup.sh").read_text())
    assert set(needed) - set(hint.split()) == {"dpkg-dev", "doctest-dev"}
