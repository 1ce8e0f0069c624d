"""Times skipprd on an input and on ten times as much of it, and checks both results."""

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import check, process
from harness.axes import Axis, Shape
from harness.contenders import Product
from harness.errors import BenchError

_HEADER = (
    "| Input | Rows | Seconds | CPU seconds | Peak resident MB | Data files "
    "| Seconds with nothing new | Time / a tenth's |\n|---|" + "---:|" * 7
)


def table(axes: Sequence[Axis], shrink: int, work: Path) -> Iterator[str]:
    """The lines of a Markdown table, each as soon as it is measured."""
    Product().build(work / "build.log")
    yield _HEADER
    for axis in axes:
        tenth = max(1, axis.size // shrink // 10)
        seconds, cells = _load(axis, tenth, work)
        yield f"| {cells} | |"
        larger_seconds, cells = _load(axis, tenth * 10, work)
        yield f"| {cells} | {larger_seconds / seconds:.1f} |"


def _load(axis: Axis, size: int, work: Path) -> tuple[float, str]:
    """Loads in an empty folder, which is left in place only after a failure."""
    folder = work / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "input").mkdir(parents=True)
    expected = axis.write(folder / "input", size)
    command = Product().sync_command(axis.name, folder / "input", axis.transform, folder)
    os.sync()
    first = process.run(Product.title, command, folder, folder / "output.log")
    again = process.run(Product.title, command, folder, folder / "again.log")
    with ProcessPoolExecutor(max_workers=1) as checker:
        files = checker.submit(_verify, folder / "lake" / "bench", expected).result()
    shutil.rmtree(folder)
    return first.seconds, (
        f"{size:,} {axis.name} | {expected.rows:,} | {first.seconds:.1f} "
        f"| {first.cpu_seconds:.1f} | {first.peak_bytes / 1e6:,.0f} | {files:,} "
        f"| {again.seconds:.1f}"
    )


def _verify(namespace: Path, expected: Shape) -> int:
    """Raises unless the tables have the expected shape. Returns the number of data files."""
    from harness import duck

    tables = list(namespace.iterdir())
    files = [file for table in tables for file in check.current_files(table)]
    source = "read_parquet(?, hive_partitioning = false)"
    with duck.connect() as database:
        columns = len(database.execute(f"DESCRIBE FROM {source}", [files[0]]).fetchall())
        query = f"SELECT count(*), count(DISTINCT id), max(id) + 1 FROM {source}"
        [(rows, distinct, end)] = database.execute(query, [files]).fetchall()
    partitions = len({Path(file).parent for file in files}) // len(tables)
    found = Shape(rows, columns, len(tables), partitions)
    if found != expected or not rows == distinct == end:
        raise BenchError(f"{namespace} has {found} with {distinct} ids, not {expected}")
    return len(files)
