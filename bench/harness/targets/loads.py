"""Large loads, against Flink SQL, DuckDB, and skipprd itself with less of the machine."""

import os
from collections.abc import Mapping, Sequence
from statistics import median

from harness.contenders import Contender, DuckDb, FlinkSql, Product, WrappedProduct
from harness.targets.figure import Figure
from harness.trial import Trial

Trials = Mapping[str, Sequence[Trial]]

_ONE_CORE = "skipprd, 1 core"
_TWO_CORES = "skipprd, 2 cores"
_SMALL_HEAP = "skipprd, 512 MB heap"
_DUCKDB_TIME = {"rides": 1.1, "wide": 1.5, "text": 1.5}


def limited() -> list[Contender]:
    """Flink's parallelism is the number of cores that the process may use."""
    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    pinned = {_ONE_CORE: cores[:1]} | ({_TWO_CORES: cores[:2]} if len(cores) > 2 else {})
    return [
        *(WrappedProduct(title, "taskset", "-c", ",".join(own)) for title, own in pinned.items()),
        WrappedProduct(_SMALL_HEAP, "env", "SKIPPRD_JAVA_OPTS=-Xmx512m"),
    ]


def figures(cases: Mapping[str, Trials], tenth: Trials) -> list[Figure]:
    """`tenth` is of a tenth of the rides."""
    rides = cases["rides"]
    ours, duck = Product.title, "times DuckDB's"
    found = [_speed("rides, speed", rides, ours, FlinkSql.title, "times Flink SQL's", 3)]
    for name, trials in cases.items():
        mine, theirs = seconds(trials[ours]), seconds(trials[DuckDb.title])
        detail = f"{mine:.1f} s and {theirs:.1f} s"
        found.append(Figure(f"{name}, time", mine / theirs, duck, _DUCKDB_TIME[name], detail))
    for name, trials in cases.items():
        mine, theirs = (_megabytes(trials[title]) for title in (ours, DuckDb.title))
        detail = f"{mine:,.0f} MB and {theirs:,.0f} MB"
        found.append(Figure(f"{name}, size", mine / theirs, duck, 1.15, detail))
    peaks = {name: _peak(trials[ours]) for name, trials in cases.items()}
    highest = max(peaks, key=peaks.__getitem__)
    found.append(Figure("Peak resident memory", peaks[highest], "GB", 1.5, highest))
    small = _peak(tenth[ours])
    detail = f"{peaks['rides']:.2f} GB and {small:.2f} GB"
    found.append(
        Figure("Memory at ten times the rows", peaks["rides"] / small, "times", 1.1, detail)
    )
    two = _TWO_CORES if _TWO_CORES in rides else ours
    found.append(_speed("2 cores, speed", rides, two, _ONE_CORE, "times that of 1", 1.7))
    return found


def seconds(runs: Sequence[Trial]) -> float:
    return median(run.usage.seconds for run in runs)


def _speed(work: str, trials: Trials, fast: str, slow: str, unit: str, target: float) -> Figure:
    quick, other = seconds(trials[fast]), seconds(trials[slow])
    detail = f"{quick:.1f} s and {other:.1f} s"
    return Figure(work, other / quick, unit, target, detail, more_is_better=True)


def _megabytes(runs: Sequence[Trial]) -> float:
    return median(run.output_bytes for run in runs) / 1e6


def _peak(runs: Sequence[Trial]) -> float:
    return max(run.usage.peak_bytes for run in runs) / 1e9
