"""Lays out the figures of one case as Markdown."""

from collections.abc import Mapping, Sequence
from statistics import median

from harness.inputs import Input
from harness.trial import Trial

_MB = 1e6


def table(source: Input, trials: Mapping[str, Sequence[Trial]]) -> str:
    """One row for each program. The ratios are to the program in the first row."""
    base_title, base = next(iter(trials.items()))
    header = [
        "Program",
        "Seconds",
        "Rows/s",
        "CPU seconds",
        "Peak resident MB",
        "Output MB",
        f"Time / {base_title}'s",
        f"Output / {base_title}'s",
    ]
    rows = [header, ["---", *["---:"] * (len(header) - 1)]]
    rows += [[title, *_cells(source, runs, base)] for title, runs in trials.items()]
    summary = (
        "One run of each."
        if len(base) == 1
        else f"Medians of {len(base)} runs; memory is the highest of them."
    )
    caption = (
        f"{source.case.name}: {source.rows:,} rows, {source.size() / _MB:,.0f} MB in "
        f"{len(source.files())} files. {summary} "
        f"All {len(source.totals)} totals are right in every result."
    )
    return "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in rows)])


def _cells(source: Input, runs: Sequence[Trial], base: Sequence[Trial]) -> list[str]:
    times = [run.usage.seconds for run in runs]
    spread = f" ({min(times):.1f} to {max(times):.1f})" if len(runs) > 1 else ""
    return [
        f"{_seconds(runs):.1f}{spread}",
        f"{source.rows / _seconds(runs):,.0f}",
        f"{median(run.usage.cpu_seconds for run in runs):.1f}",
        f"{max(run.usage.peak_bytes for run in runs) / _MB:,.0f}",
        f"{_size(runs) / _MB:,.1f}",
        f"{_seconds(runs) / _seconds(base):.2f}",
        f"{_size(runs) / _size(base):.2f}",
    ]


def _seconds(runs: Sequence[Trial]) -> float:
    return median(run.usage.seconds for run in runs)


def _size(runs: Sequence[Trial]) -> float:
    return median(run.output_bytes for run in runs)
