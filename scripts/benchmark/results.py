"""What was measured, what was aimed at, and the gap between the two."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

OURS = "fftpipe"
BEST = "the best peer"
COPY = "plain copy"

AVERAGES: dict[str, Callable[[Iterable[float]], float]] = {
    "geometric mean": statistics.geometric_mean,
    "median": statistics.median,
}


@dataclass
class Measurement:
    seconds: float | None = None
    error: float | None = None
    """Relative L2 error. Results with no numbers, such as pictures, are checked for their form only."""
    megabytes: float | None = None
    device: str = ""
    failure: str = ""


@dataclass(frozen=True)
class Target:
    """At most `seconds` plus the peer's time over `speedup`, or else at most `megabytes`."""

    peer: str = ""
    speedup: float = 1
    seconds: float = 0
    megabytes: float = 0
    average: str = ""
    """A key of AVERAGES: the target holds over all the rows that share it, not for each."""
    family: str = ""

    def __str__(self) -> str:
        if self.megabytes:
            return f"{self.megabytes:g} MB"
        parts = [f"{self.speedup:.3g}x {self.peer}"] if self.peer else []
        parts += [duration(self.seconds)] if self.seconds else []
        return " + ".join(parts) + (f" ({self.average})" if self.average else "")


@dataclass
class Row:
    group: str
    name: str
    timing: Literal["device work", "whole command", "Python call"]
    targets: tuple[Target, ...]
    measurements: dict[str, Measurement] = field(default_factory=dict)

    def record(self, contender: str, result: Measurement) -> None:
        self.measurements[contender] = result
        figures = [duration(result.seconds)] if result.seconds else []
        figures += [f"error {result.error:.1e}"] if result.error is not None else []
        figures += [f"{result.megabytes:.0f} MB"] if result.megabytes else []
        figures += [f"FAILED: {result.failure}"] if result.failure else []
        print(f"{self.group:8} {self.name:44} {contender:14} {', '.join(figures)}\n", end="", flush=True)

    def times(self) -> dict[str, float]:
        """Of the results that were right."""
        return {name: m.seconds for name, m in self.measurements.items() if m.seconds and not m.failure}

    def peer_seconds(self, peer: str) -> float | None:
        """A plain copy stands in for the best peer only where there is no other."""
        times = self.times()
        if peer != BEST:
            return times.get(peer)
        return min(
            (time for name, time in times.items() if name not in (OURS, COPY)), default=times.get(COPY)
        )

    def speedup(self) -> float | None:
        ours, best = self.times().get(OURS), self.peer_seconds(BEST)
        return best / ours if ours and best else None

    def gap(self, target: Target) -> float | None:
        """What we took over what the target allows: above 1 is a miss."""
        ours = self.times().get(OURS)
        peer = self.peer_seconds(target.peer) if target.peer else 0
        if ours is None or peer is None:
            return None
        if target.megabytes:
            return (self.measurements[OURS].megabytes or 0) / target.megabytes
        return ours / (peer / target.speedup + target.seconds)


@dataclass
class Verdict:
    group: str
    name: str
    target: str
    gap: float | None


def verdicts(rows: list[Row]) -> list[Verdict]:
    """One for each target, the widest gap first and those that could not be judged last."""
    judged: list[Verdict] = []
    families: dict[tuple[str, Target], list[float | None]] = {}
    for row in rows:
        for target in row.targets:
            if target.average:
                families.setdefault((row.group, target), []).append(row.gap(target))
            else:
                judged.append(Verdict(row.group, row.name, str(target), row.gap(target)))
    for (group, target), gaps in families.items():
        known = [gap for gap in gaps if gap]
        average = AVERAGES[target.average](known) if known else None
        judged.append(Verdict(group, f"{target.family} ({len(known)} of {len(gaps)})", str(target), average))
    return sorted(judged, key=lambda verdict: -(verdict.gap or 0))


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"
