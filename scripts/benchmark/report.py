"""The results as JSON, as Markdown tables and as a plot."""

import json
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from .results import COPY, OURS, Row, duration, verdicts
from .settings import CORES, Settings

FORMAT_VERSION = 1


def sections(rows: list[Row]) -> dict[str, list[Row]]:
    """Device work and whole commands never share a table."""
    titled: dict[str, list[Row]] = {}
    for row in rows:
        if row.measurements:
            devices = sorted(
                {r.measurements[OURS].device for r in rows if r.group == row.group and OURS in r.measurements}
                - {""}
            )
            titled.setdefault(
                f"{row.group}: {row.timing}" + "".join(f", {name}" for name in devices), []
            ).append(row)
    return titled


def contenders_in(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys([OURS, *(name for row in rows for name in row.measurements)]))


def table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [header, ["---"] * len(header), *lines])


def time_cell(row: Row, contender: str) -> str:
    result = row.measurements.get(contender)
    if result is None:
        return ""
    if result.failure or not result.seconds:
        return "failed"
    return duration(result.seconds) + (f", {result.megabytes:.0f} MB" if result.megabytes else "")


def ratio_cell(ratio: float | None) -> str:
    return f"{ratio:.2f}" if ratio else ""


def markdown(rows: list[Row], settings: Settings) -> str:
    parts = [f"{processor_name()}, {CORES} cores. Seed {settings.seed}. Times are medians."]
    if settings.shrink != 1:
        parts.append(f"**The data was {settings.shrink} times smaller than the targets assume.**")
    for title, section in sections(rows).items():
        names = contenders_in(section)
        lines = [
            [row.name, *(time_cell(row, name) for name in names), ratio_cell(row.speedup())]
            for row in section
        ]
        parts += [f"## {title}", table(["", *names, "best peer / fftpipe"], lines)]
    judged = [
        [
            v.group,
            v.name,
            v.target,
            ratio_cell(v.gap),
            "not measured" if not v.gap else "met" if v.gap <= 1 else "MISSED",
        ]
        for v in verdicts(rows)
    ]
    parts += [
        "## Targets, the widest gap first",
        table(["group", "row", "target", "taken / allowed", ""], judged),
    ]
    failures = [
        [row.name, name, m.failure.replace("|", "/")]
        for row in rows
        for name, m in row.measurements.items()
        if m.failure
    ]
    if failures:
        parts += ["## Failures", table(["row", "contender", "cause"], failures)]
    return "\n\n".join(parts) + "\n"


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "Unnamed CPU"
    )


def write_tables(rows: list[Row], settings: Settings) -> None:
    document = {
        "version": FORMAT_VERSION,
        "processor": processor_name(),
        "cores": CORES,
        "seed": settings.seed,
        "shrink": settings.shrink,
        "rows": [asdict(row) for row in rows],
        "verdicts": [asdict(verdict) for verdict in verdicts(rows)],
    }
    (settings.output / "results.json").write_text(json.dumps(document, indent=1) + "\n")
    (settings.output / "results.md").write_text(markdown(rows, settings))


def write_plot(rows: list[Row], settings: Settings) -> None:
    """Each peer's time over ours, so that a mark left of the line is a loss."""
    panels = sections(rows)
    if not panels or not find_spec("matplotlib"):
        return
    from matplotlib.figure import Figure

    heights = [len(section) + 4 for section in panels.values()]
    figure = Figure(figsize=(10, 0.21 * sum(heights) + 0.5), layout="constrained")
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
    everyone = contenders_in(rows)
    for axes, (title, section) in zip(grid[:, 0], panels.items(), strict=True):
        axes.axvline(1, color="black", linewidth=1, label=OURS)
        for name in contenders_in(section)[1:]:
            times = [row.times() for row in section]
            ratios = {
                y: each[name] / each[OURS] for y, each in enumerate(times) if name in each and OURS in each
            }
            index = everyone.index(name)
            style = (
                {"marker": "|", "color": "grey"}
                if name == COPY
                else {"marker": "osD^vP"[index % 6], "color": f"C{index}"}
            )
            axes.scatter(list(ratios.values()), list(ratios), s=26, label=name, zorder=3, **style)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.set_yticks(range(len(section)), [row.name for row in section], fontsize=8)
        axes.set_ylim(len(section) - 0.5, -0.5)
        axes.set_title(title, loc="left", fontsize=10)
        axes.grid(alpha=0.25)
        axes.legend(fontsize=8, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.supxlabel("peer's time over fftpipe's (right of the line, fftpipe is faster)", fontsize=10)
    figure.savefig(settings.output / "results.png", dpi=110)
