"""The command line."""

import argparse
import os
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from .results import OURS

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))

GROUPS = {
    "gpu": "device work on a GPU, beside cuFFT (through PyTorch), torchaudio, flashmel, CuPy, VkFFT and clFFT",
    "cpu": "device work on the CPU, beside MKL, FFTW, NumPy, PyTorch, VkFFT and clFFT",
    "commands": "whole commands on the CPU, beside librosa, audioFlux, torchaudio, NumPy, sox and ffmpeg",
    "feeding": "compressed audio beside ffmpeg, seeks, and the memory of a whole signal",
    "datasets": "a tar shard beside its files, and segments beside their whole recording",
    "long": "gigabytes of input or output with --device auto, cpu and gpu",
    "wide": "every command, precision, layout, preset and format, at lengths drawn from --seed",
    "python": "the installed Python module on samples in memory, beside librosa and torchaudio",
    "auto": "whole commands with --device auto, cpu and gpu",
}


@dataclass(frozen=True)
class Settings:
    groups: list[str]
    filter: str
    peers: str
    build: Path
    output: Path
    device: str
    seed: int
    shrink: int
    jobs: int
    timeout: float
    list_only: bool

    @property
    def fftpipe(self) -> str:
        return str(self.build / "fftpipe")

    def wants_row(self, name: str) -> bool:
        return re.search(self.filter, name) is not None

    def wants(self, contender: str) -> bool:
        return contender == OURS or re.fullmatch(self.peers, contender, re.IGNORECASE) is not None


def parse_settings() -> Settings:
    parser = argparse.ArgumentParser(
        prog=f"{Path(sys.executable).name} -m {__package__}",
        description="Times fftpipe and the installed peers on the same data, and checks each result.",
        epilog="groups:\n" + "\n".join(f"  {name:10}{text}" for name, text in GROUPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("groups", nargs="+", choices=GROUPS, metavar="GROUP")
    add("-k", "--filter", default="", metavar="REGEX", help="only the rows whose name has a match")
    add("--peers", default=".*", metavar="REGEX", help="only these peers, as in 'torch.*|vkfft'; '' for none")
    add("--build", type=Path, default=ROOT / "build", metavar="DIR", help="holds fftpipe and peer_* [build]")
    add(
        "-o", "--output", type=Path, default=ROOT / "build/benchmark", metavar="DIR", help="[build/benchmark]"
    )
    add("--device", choices=["cpu", "gpu"], default="cpu", help="for the wide group [cpu]")
    add("--seed", type=int, default=random.randrange(10**6), help="for drawn lengths [a fresh one]")
    add("--shrink", type=int, default=1, metavar="N", help="N times less data, to try the benchmark out")
    add(
        "-j",
        "--jobs",
        type=int,
        default=min(CORES, 14),
        help="trials that prepare at once; one is timed at a time",
    )
    add("--timeout", type=float, default=120, metavar="S", help="for each step of a trial [120]")
    add("--list", dest="list_only", action="store_true", help="print the rows and their targets, and stop")
    options = parser.parse_args()
    options.build = options.build.resolve()
    settings = Settings(**vars(options))
    if not settings.list_only and not os.access(settings.fftpipe, os.X_OK):
        parser.error(f"{settings.fftpipe} is missing: build it, or name its folder with --build")
    return settings
