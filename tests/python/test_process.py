"""Threads, forks, signals and memory."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import fftpipe
import numpy as np
import pytest

PREAMBLE = """
import multiprocessing, os, signal, threading, warnings
import fftpipe, numpy as np
x = np.random.default_rng(0).normal(size=200_000).astype("f4")
"""


def run_script(text):
    script = PREAMBLE + textwrap.dedent(text)
    return subprocess.run(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, timeout=60, check=True
    ).stdout


def test_threads_share_more_plans_than_are_kept(noise):
    x = noise(20_000)
    lengths = [*range(100, 170)] * 3
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda n: fftpipe.stft(x, n=n), lengths))
    assert all(
        np.array_equal(found, fftpipe.stft(x, n=n)) for found, n in zip(together, lengths, strict=True)
    )


def test_other_threads_run_during_a_call(tmp_path):
    os.mkfifo(tmp_path / "pipe.f32")
    assert (
        run_script(f"""
        path = {str(tmp_path / "pipe.f32")!r}
        def feed():
            with open(path, "wb") as pipe:
                pipe.write(x.tobytes())
        threading.Thread(target=feed).start()
        print(fftpipe.fft(path).shape)
    """)
        == "(200000,)\n"
    )


def test_a_child_works_though_another_thread_was_in_a_call_at_the_fork():
    assert (
        run_script("""
        def features(n):
            return fftpipe.stft(x, n=n)
        def busy():
            while True:
                features(256)
        threading.Thread(target=busy, daemon=True).start()
        for _ in range(5):
            with multiprocessing.get_context("fork").Pool(2) as pool:
                found = pool.map(features, [256, 300])
            print(np.array_equal(found[0], features(256)) and np.array_equal(found[1], features(300)))
    """)
        == "True\n" * 5
    )


def test_a_child_works_after_its_parent_has_used_opencl():
    if "Portable" not in subprocess.check_output(["fftpipe", "devices"], text=True):
        pytest.skip("PoCL is not installed")
    assert (
        run_script("""
        def spectrum(device):
            with warnings.catch_warnings(record=True) as caught:
                return fftpipe.fft(x[:64], device=device), len(caught)
        exact, _ = spectrum("portable")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            for found, remarks in pool.map(spectrum, ["portable", "auto"]):
                print(np.allclose(found, exact, atol=1e-4), remarks)
    """)
        == "True 1\nTrue 0\n"
    )


def test_small_work_loads_no_driver():
    assert (
        run_script("""
        fftpipe.spectrogram(x, rate=16000, n=400, mel=80)
        print("libOpenCL" in open("/proc/self/maps").read())
    """)
        == "False\n"
    )


@pytest.mark.parametrize("source", ["np.broadcast_to(x[0], 1 << 40)", "f'/dev/fd/{os.pipe()[0]}'"])
def test_an_interrupt_ends_endless_work_and_leaves_no_file(source, tmp_path):
    assert (
        run_script(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        try:
            fftpipe.psd({source}, device="builtin", output={str(tmp_path / "out.npy")!r})
        except KeyboardInterrupt:
            print(fftpipe.fft([1, 1]).real)
    """)
        == "[2. 0.]\n"
    )
    assert not list(tmp_path.iterdir())


def test_memory_holds_no_copy_of_the_input_or_the_result():
    megabytes = run_script("""
        peak = lambda: int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) / 1000
        long = np.ones((25_000_000, 2), "f4")[:, 0]
        before = peak()
        mel = fftpipe.spectrogram(long, rate=16000, n=400, hop=80, mel=80, device="builtin")
        print(peak() - before - mel.nbytes / 1e6)
    """)
    assert float(megabytes) < 80
