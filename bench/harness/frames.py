"""frames.py READER PIPELINE METADATA: reads a table several times, and prints the seconds of each.

With "compare" for the reader, it fails unless both readers give the same rows.
"""

import json
import sys
import time
from collections.abc import Callable

import pyarrow as pa

_READS = 15


def _reader(name: str, pipeline: str, metadata: str) -> Callable[[], pa.Table]:
    """Imports, and the start of the engine, are not timed. Loading the table is."""
    if name == "skippr":
        from skippr import Config, Session

        return Session(Config.load("skippr.json").get_pipeline(pipeline)).df
    import pyiceberg.io.pyarrow  # noqa: F401
    from pyiceberg.table import StaticTable

    return lambda: StaticTable.from_metadata(metadata).scan().to_arrow()


def _seconds(read: Callable[[], pa.Table]) -> float:
    start = time.perf_counter()
    table = read()
    seconds = time.perf_counter() - start
    del table
    return seconds


def main(name: str, pipeline: str, metadata: str) -> None:
    if name == "compare":
        ours, theirs = (_reader(each, pipeline, metadata)() for each in ("skippr", "pyiceberg"))
        key = ours.column_names[0]
        if not ours.sort_by(key).equals(theirs.cast(ours.schema).sort_by(key)):
            sys.exit("df() and PyIceberg give different rows")
    else:
        read = _reader(name, pipeline, metadata)
        print(json.dumps([_seconds(read) for _ in range(_READS)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
