"""Times whole processes, from start to exit, with their input in the page cache."""

import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .results import OURS, Measurement, Row, Target
from .settings import Settings
from .trials import failure_of

TOLERANCE = 1e-3

# A child's peak memory starts from its parent's size, so a small process has to be the parent.
MEMORY_PROBE = """import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))"""

Words = Sequence[object]


@dataclass
class Command:
    words: Words
    check: Callable[[], float | None] | None = None
    """Returns the result's relative error, or nothing if it has no numbers to compare. It may raise."""
    removed: Sequence[Path] = ()
    """Before each run: the output, and caches that are to be cold."""
    environment: dict[str, str] = field(default_factory=dict)


@dataclass
class Contest:
    name: str
    targets: tuple[Target, ...]
    commands: Callable[[], dict[str, Command]]
    """By contender. Calling it makes the input files."""


def run_once(words: Words, command: Command, timeout: float) -> tuple[float, bytes]:
    for path in command.removed:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    arguments = [str(word) for word in words]
    environment = os.environ | command.environment
    start = time.perf_counter()
    with subprocess.Popen(
        arguments,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        process_group=0,
    ) as process:
        # Waiting with a timeout polls, which would blur a short run's time.
        watchdog = threading.Timer(timeout, os.killpg, [process.pid, 9])
        watchdog.daemon = True
        watchdog.start()
        output, messages = process.communicate()
        seconds = time.perf_counter() - start
        watchdog.cancel()
    if process.returncode != 0:
        raise RuntimeError(failure_of(process.returncode, messages))
    return seconds, output


def measure(command: Command, timeout: float) -> Measurement:
    run_once(command.words, command, timeout)
    times = [run_once(command.words, command, timeout)[0]]
    while len(times) < 3 or (len(times) < 15 and sum(times) < 1):
        times.append(run_once(command.words, command, timeout)[0])
    _, usage = run_once([sys.executable, "-S", "-c", MEMORY_PROBE, *command.words], command, timeout)
    error = command.check() if command.check else None
    failure = "" if error is None or error <= TOLERANCE else "wrong result"
    return Measurement(statistics.median(times), error, int(usage.split()[-1]) * 1024 / 1e6, failure=failure)


def time_contests(cases: list[tuple[Contest, Row]], settings: Settings) -> Iterator[None]:
    """Yields after each row."""
    for contest, row in cases:
        try:
            commands = contest.commands()
        except (OSError, subprocess.SubprocessError) as failure:
            row.record(OURS, Measurement(failure=f"no input: {failure}"))
            continue
        for contender, command in commands.items():
            if settings.wants(contender):
                try:
                    row.record(contender, measure(command, settings.timeout))
                except (OSError, RuntimeError, ValueError) as failure:
                    row.record(contender, Measurement(failure=str(failure)))
        yield
