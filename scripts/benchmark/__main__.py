"""Runs the chosen groups, and saves the results as they come."""

import sys
import tempfile
from itertools import chain
from pathlib import Path

from .command_rows import COMMAND_ROWS
from .device_rows import DEVICE_ROWS
from .device_work import Cases, time_device_work
from .python_rows import python_cases, time_python_calls
from .report import markdown, write_plot, write_tables
from .results import OURS, Row
from .samples import Samples
from .settings import Settings, parse_settings
from .whole_commands import Contest, time_contests


def device_cases(group: str, settings: Settings) -> Cases:
    listed = DEVICE_ROWS[group](settings) if group in DEVICE_ROWS else iter([])
    return [
        (work, Row(group, work.name, "device work", targets))
        for work, targets in listed
        if settings.wants_row(work.name)
    ]


def command_cases(group: str, settings: Settings, samples: Samples) -> list[tuple[Contest, Row]]:
    listed = COMMAND_ROWS[group](settings, samples) if group in COMMAND_ROWS else iter([])
    return [
        (each, Row(group, each.name, "whole command", each.targets))
        for each in listed
        if settings.wants_row(each.name)
    ]


def run(settings: Settings, samples: Samples) -> int:
    """Fails only if fftpipe did: a missed target or a failed peer is a result."""
    device_work = [case for group in settings.groups for case in device_cases(group, settings)]
    commands = [case for group in settings.groups for case in command_cases(group, settings, samples)]
    calls = python_cases(settings)
    rows = [row for _, row in [*device_work, *commands, *calls]]
    if settings.list_only:
        for row in rows:
            print(f"{row.group:8} {row.name:44} {', '.join(map(str, row.targets))}")
        return 0
    settings.output.mkdir(parents=True, exist_ok=True)
    print(f"seed {settings.seed}, results in {settings.output}", flush=True)
    for _ in chain(
        time_device_work(device_work, settings),
        time_contests(commands, settings),
        time_python_calls(calls, settings),
    ):
        write_tables(rows, settings)
    print("\n" + markdown(rows, settings), flush=True)
    write_plot(rows, settings)
    return int(any(OURS not in row.times() for row in rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="fftpipe-benchmark-") as folder:
        chosen = parse_settings()
        sys.exit(run(chosen, Samples(Path(folder), chosen.shrink)))
