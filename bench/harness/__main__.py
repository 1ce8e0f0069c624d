"""Runs the benchmark: figures go to standard output, progress to standard error."""

import fcntl
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from harness import (
    inputs,
    machine,
    package,
    report,
    request_counts,
    scaling,
    tenfold,
    trial,
    warehouse,
    writers,
)
from harness.case import Case
from harness.cases.articles import TEXT
from harness.cases.rides import RIDES
from harness.cases.wide import WIDE
from harness.cdc import report as cdc
from harness.contenders import CONTENDERS, Product
from harness.errors import BenchError
from harness.inputs import Input
from harness.options import Options, parse
from harness.queries import reads, stream
from harness.targets import chart, figure, loads, start_up

_REHEARSAL_ROWS = 1000


def main() -> int:
    options = parse()
    try:
        with _exclusive(options.work):
            _run(options)
    except (BenchError, OSError) as error:
        _say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run(options: Options) -> None:
    if options.axes or options.cdc:
        print(machine.describe(), end="\n\n", flush=True)
        for line in (
            cdc.tables(cdc.ROWS // options.shrink, options.repeat, options.work)
            if options.cdc
            else scaling.table(options.axes, options.shrink, options.work)
        ):
            print(line, flush=True)
        return
    if options.targets or options.start_up:
        _targets(options)
        return
    if options.writers:
        print(machine.describe(), "", *writers.table(options.work), sep="\n")
        return
    if options.tenfold:
        Product().build(options.work / "build.log")
        rides = _prepare(RIDES, options)
        print(machine.describe(), "", *tenfold.table(rides, options.work), sep="\n")
        return
    if options.queries:
        _queries(options)
        return
    if options.python or options.postgres:
        Product().build(options.work / "build.log")
        print(machine.describe(), end="\n\n", flush=True)
        lines = (
            package.tables(package.ROWS // options.shrink, options.work)
            if options.python
            else warehouse.table(warehouse.ROWS // options.shrink, options.repeat, options.work)
        )
        print(*lines, sep="\n")
        return
    if options.requests:
        for line in request_counts.table(_prepare(options.cases[0], options), options.work):
            print(line, flush=True)
        return
    sources = [_prepare(case, options) for case in options.cases]
    if options.prepare:
        return
    _rehearse(options)
    print(machine.describe(), flush=True)
    for source in sources:
        if trials := _time(source, options):
            print(f"\n{report.table(source, trials)}", flush=True)
        else:
            _say(f"None of these programs loads {source.case.name}")


def _rehearse(options: Options) -> None:
    for contender in options.contenders:
        case = next(filter(contender.takes, options.cases), None)
        if case is None:
            continue
        rehearsal = inputs.prepare(case, _REHEARSAL_ROWS, options.work)
        # A small load brings the program's own files into the page cache.
        _say(f"Building {contender.title} and trying it on {rehearsal.rows:,} rows")
        contender.build(options.work / "build.log")
        trial.run(contender, rehearsal, options.work)


def _targets(options: Options) -> None:
    programs = [CONTENDERS[name] for name in ("product", "flink", "duckdb")]
    options = replace(options, cases=[RIDES, WIDE, TEXT], contenders=programs)
    sources = [_prepare(case, options) for case in options.cases if options.targets]
    _rehearse(options)
    print(machine.describe(), flush=True)
    figures = _load_targets(sources, options) if options.targets else []
    _say("Timing the short commands")
    print("", *figure.table(figures + start_up.figures(options.work)), sep="\n")


def _load_targets(sources: list[Input], options: Options) -> list[figure.Figure]:
    cases = {}
    bars = {}
    for source in sources:
        more = loads.limited() if source.case is RIDES else []
        trials = _time(source, replace(options, contenders=options.contenders + more))
        print(f"\n{report.table(source, trials)}", flush=True)
        cases[source.case.name] = trials
        caption = f"{source.case.name}: {source.rows:,} rows, {source.size() / 1e9:.1f} GB"
        bars[caption] = {
            each.title: loads.seconds(trials[each.title])
            for each in options.contenders
            if each.title in trials
        }
    drawing = options.work / "performance.svg"
    drawing.write_text(chart.svg(bars, Product.title), encoding="utf-8")
    _say(f"The chart is {drawing}")
    alone = replace(options, rows=options.rows // 10, contenders=[Product()])
    return loads.figures(cases, _time(_prepare(RIDES, alone), alone))


def _queries(options: Options) -> None:
    Product().build(options.work / "build.log")
    print(machine.describe(), flush=True)
    for table, size in ((stream.table, stream.ROWS), (reads.table, reads.ROWS_PER_DAY)):
        folder = trial.empty_folder(options.work)
        print("", *table(max(1, size // options.shrink), folder), sep="\n", flush=True)
        shutil.rmtree(folder)


def _prepare(case: Case, options: Options) -> Input:
    rows = case.rows_for(options.rows)
    _say(f"Preparing {rows:,} rows of {case.name} in {options.work}")
    return inputs.prepare(case, rows, options.work)


def _time(source: Input, options: Options) -> dict[str, list[trial.Trial]]:
    """The programs take turns, so that a slow spell of the machine is shared."""
    trials: dict[str, list[trial.Trial]] = {}
    for _ in range(options.repeat):
        for contender in options.contenders:
            if not contender.takes(source.case):
                continue
            loads = {contender.title: source}
            if baseline := source.case.baseline:
                plain = inputs.prepare(baseline, source.rows, options.work)
                loads = {f"{contender.title}, plain {baseline.name}": plain, **loads}
            for title, load in loads.items():
                done = trial.run(contender, load, options.work)
                _say(f"{source.case.name}, {title}: {done.usage.seconds:.1f} s")
                trials.setdefault(title, []).append(done)
    return trials


@contextmanager
def _exclusive(work: Path) -> Iterator[None]:
    work.mkdir(parents=True, exist_ok=True)
    with (work / "lock").open("wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BenchError(f"Another benchmark is using {work}") from None
        yield


def _say(message: str) -> None:
    print(f"[bench] {message}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
