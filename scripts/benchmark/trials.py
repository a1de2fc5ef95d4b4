"""Runs processes in waves: all of a wave prepare at once, and then each has the machine to itself.

A trial prints "ready" and waits for a line, does its timing, prints "timed" and waits again. It prints a line
of JSON for each of its results, at any time.
"""

import contextlib
import json
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .settings import ROOT

Report = dict[str, Any]


@dataclass
class Trial:
    command: list[str]
    receivers: list[Callable[[Report], None]]
    """One for each result, in order. A result that never came is {"failure": cause}."""


class RunningTrial:
    def __init__(self, trial: Trial, timeout: float) -> None:
        self.waiting = list(trial.receivers)
        self.timeout = timeout
        self.last_active = time.monotonic()
        self.cause = ""
        self.pauses: queue.Queue[None] = queue.Queue()
        self.messages = tempfile.TemporaryFile()  # noqa: SIM115 - closed by finish()
        self.process = subprocess.Popen(
            trial.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.messages,
            bufsize=0,
            cwd=ROOT,
        )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self) -> None:
        for line in self.process.stdout or []:
            self.last_active = time.monotonic()
            if line.strip() in (b"ready", b"timed"):
                self.pauses.put(None)
            elif line.startswith(b"{") and self.waiting:
                with contextlib.suppress(ValueError):  # libraries print their kernels when a build fails
                    self.waiting[0](json.loads(line))
                    del self.waiting[0]
        for _ in "ready", "timed":
            self.pauses.put(None)

    def await_pause(self) -> None:
        while self.pauses.empty() and time.monotonic() < self.last_active + self.timeout:
            time.sleep(0.01)
        try:
            self.pauses.get_nowait()
        except queue.Empty:
            self.abandon()

    def resume(self) -> None:
        assert self.process.stdin
        self.last_active = time.monotonic()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(b"\n")

    def abandon(self) -> None:
        self.cause = f"no answer in {self.timeout:g} s"
        self.process.kill()
        self.process.wait()
        self.pauses.put(None)

    def finish(self) -> None:
        try:
            self.process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            self.abandon()
        self.reader.join(timeout=5)
        with self.messages:
            self.messages.seek(0)
            cause = self.cause or failure_of(self.process.returncode, self.messages.read())
        for receive in self.waiting:
            receive({"failure": cause})


def failure_of(status: int, messages: bytes) -> str:
    lines = messages.decode(errors="replace").strip().splitlines()
    return f"status {status}" + (f": {lines[-1][:200]}" if lines else "")


def run_waves(trials: list[Trial], size: int, timeout: float) -> Iterator[None]:
    """Yields after each wave."""
    for first in range(0, len(trials), size):
        wave = [RunningTrial(trial, timeout) for trial in trials[first : first + size]]
        for trial in wave:
            trial.await_pause()
        for trial in wave:
            trial.resume()
            trial.await_pause()
        for trial in wave:
            trial.resume()
        for trial in wave:
            trial.finish()
        yield
