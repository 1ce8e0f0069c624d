"""The command line."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from harness.axes import AXES, Axis
from harness.case import Case
from harness.cases import CASES
from harness.contenders import CONTENDERS, Contender

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    rows: int
    repeat: int
    cases: list[Case]
    contenders: list[Contender]
    prepare: bool
    work: Path
    axes: list[Axis]
    shrink: int
    requests: bool
    cdc: bool
    queries: bool
    python: bool
    postgres: bool
    targets: bool
    start_up: bool
    writers: bool
    tenfold: bool


def parse() -> Options:
    parser = ArgumentParser(
        prog="bench/run",
        description="Times skipprd, plain Flink SQL and DuckDB on the same input, "
        "checks their results, and prints a Markdown table.",
        epilog="Inputs are kept in bench/work, or in BENCH_DIR if that is set. "
        "The default run needs about 25 GB there.",
    )
    parser.add_argument(
        "--rows",
        type=_positive,
        default=20_000_000,
        metavar="N",
        help="rows of input (default: 20 million)",
    )
    parser.add_argument(
        "--repeat",
        type=_positive,
        default=1,
        metavar="N",
        help="timed runs of each program (default: 1)",
    )
    parser.add_argument(
        "--cases",
        type=_some_of(CASES),
        default=",".join(CASES),
        metavar="LIST",
        help="inputs to load (default: %(default)s)",
    )
    parser.add_argument(
        "--only",
        type=_some_of(CONTENDERS),
        default=",".join(CONTENDERS),
        metavar="LIST",
        help="programs to time; ratios are to the first (default: %(default)s)",
    )
    parser.add_argument(
        "--scaling",
        type=_some_of(AXES),
        nargs="?",
        const=",".join(AXES),
        default=[],
        metavar="LIST",
        help="instead, time skipprd on ten times the %(const)s",
    )
    parser.add_argument(
        "--shrink",
        type=_positive,
        default=1,
        metavar="N",
        help="divide the sizes of --scaling, --cdc, --queries, --python or --postgres by N",
    )
    parser.add_argument(
        "--requests",
        action="store_true",
        help="instead, count the requests to S3 and DynamoDB for the first case",
    )
    parser.add_argument(
        "--cdc",
        action="store_true",
        help="instead, time the capture of a Postgres table by skipprd and by Flink SQL",
    )
    parser.add_argument(
        "--queries",
        action="store_true",
        help="instead, time a row from HttpServer to a STREAM, and count what a SELECT reads",
    )
    parser.add_argument(
        "--python",
        action="store_true",
        help="instead, time the Python package's import, and its df() beside PyIceberg's scan",
    )
    parser.add_argument(
        "--postgres",
        action="store_true",
        help="instead, time JSON into Postgres beside psql's copy from CSV",
    )
    parser.add_argument(
        "--targets",
        action="store_true",
        help="instead, measure every target of speed, size and memory, and draw the chart",
    )
    parser.add_argument(
        "--start-up",
        action="store_true",
        help="instead, measure only the targets of the short commands",
    )
    parser.add_argument(
        "--writers",
        action="store_true",
        help="instead, time the committers for 100 and 1,000 simulated writers",
    )
    parser.add_argument(
        "--tenfold",
        action="store_true",
        help="instead, compare the memory for the rides with that for ten times as many",
    )
    parser.add_argument("--prepare", action="store_true", help="only make the inputs")
    given = parser.parse_args()
    work = Path(os.environ.get("BENCH_DIR") or Path(__file__).parents[1] / "work")
    return Options(
        given.rows,
        given.repeat,
        given.cases,
        given.only,
        given.prepare,
        work.resolve(),
        given.scaling,
        given.shrink,
        given.requests,
        given.cdc,
        given.queries,
        given.python,
        given.postgres,
        given.targets,
        given.start_up,
        given.writers,
        given.tenfold,
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _some_of(known: Mapping[str, T]) -> Callable[[str], list[T]]:
    def select(text: str) -> list[T]:
        names = dict.fromkeys(text.split(","))
        for name in names:
            if name not in known:
                raise ArgumentTypeError(f"{name!r} is not one of {', '.join(known)}")
        return [known[name] for name in names]

    return select
