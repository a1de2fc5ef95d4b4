"""Calls of the Python module on samples in memory, beside librosa and torchaudio."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from importlib.util import find_spec

from .python_trial import CONTENDERS, Clips
from .results import BEST, OURS, Measurement, Row, Target
from .settings import Settings
from .trials import Report, Trial, run_waves

PythonCases = list[tuple[Clips, Row]]

SPEECH = Clips(rate=16000, length=400, hop=160, bands=80, shortest=5, longest=5)
MUSIC = Clips(rate=44100, length=2048, hop=512, bands=128, shortest=5, longest=5)
ROWS = {
    "5 s, 400/160/80": (SPEECH, Target("librosa", 4)),
    "1 s, 400/160/80": (replace(SPEECH, shortest=1, longest=1), Target(BEST)),
    "1 to 20 s, 400/160/80": (replace(SPEECH, shortest=1, longest=20), Target(BEST)),
    "32 clips of 5 s at once, 400/160/80": (replace(SPEECH, batch=32), Target(BEST)),
    "1 h, 400/160/80": (replace(SPEECH, shortest=3600, longest=3600, count=1), Target(BEST)),
    "5 s at 44.1 kHz, 2048/512/128": (MUSIC, Target(BEST)),
    "1 to 20 s at 24 kHz, 1200/300/100": (Clips(24000, 1200, 300, 100, 1, 20), Target(BEST)),
}


def python_cases(settings: Settings) -> PythonCases:
    return [
        (
            replace(clips, longest=max(clips.longest / settings.shrink, 1), seed=settings.seed),
            Row("python", f"log-mel of {name}", "Python call", (target,)),
        )
        for name, (clips, target) in ROWS.items()
        if "python" in settings.groups and settings.wants_row(f"log-mel of {name}")
    ]


def receive_call(contender: str, row: Row, report: Report) -> None:
    row.record(contender, Measurement(**report))


def time_python_calls(cases: PythonCases, settings: Settings) -> Iterator[None]:
    """A process for each contender, so that none has another's threads or heap."""
    trials = [
        Trial(
            [sys.executable, "-m", f"{__package__}.python_trial", name]
            + [json.dumps(asdict(clips)) for clips, _ in cases],
            [partial(receive_call, name, row) for _, row in cases],
        )
        for name in CONTENDERS
        if cases and settings.wants(name) and (name == OURS or find_spec(name))
    ]
    return run_waves(trials, 1, settings.timeout)
