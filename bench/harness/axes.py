"""Inputs that grow along one axis, to show that the time grows no faster."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

_ROWS_PER_FILE = 10
_WIDE_ROWS = 2000
_ROWS_PER_NAMESPACE = 1000
_ROWS_PER_PARTITION = 5000


@dataclass(frozen=True)
class Shape:
    """What a load must end with. The rows have the ids from 0 up, each once."""

    rows: int
    columns: int
    tables: int = 1
    partitions: int = 1


@dataclass(frozen=True)
class Axis:
    """One thing that there can be ten times as many of.

    Attributes:
        size: The larger of the two sizes that are timed.
        write: Fills a folder with the input of a size.
    """

    name: str
    size: int
    write: Callable[[Path, int], Shape]
    transform: Mapping[str, object] = field(default_factory=dict)


def _files(folder: Path, files: int) -> Shape:
    random = Random(0)
    for number in range(files):
        file = folder / f"{number // 1000:03}" / f"{number:06}.jsonl"
        file.parent.mkdir(exist_ok=True)
        ids = range(number * _ROWS_PER_FILE, (number + 1) * _ROWS_PER_FILE)
        file.write_text("".join(_event(row, 1, random) for row in ids), encoding="utf-8")
    return Shape(files * _ROWS_PER_FILE, columns=5)


def _columns(folder: Path, columns: int) -> Shape:
    random = Random(0)
    with (folder / "wide.jsonl").open("w", encoding="utf-8") as out:
        for row in range(_WIDE_ROWS):
            values = {
                f"c{column}": f"v{random.getrandbits(6)}" if column % 2 else random.getrandbits(16)
                for column in range(1, columns)
            }
            out.write(json.dumps({"id": row, **values}, separators=(",", ":")) + "\n")
    return Shape(_WIDE_ROWS, columns)


def _namespaces(folder: Path, namespaces: int) -> Shape:
    rows = _write_events(folder, namespaces * _ROWS_PER_NAMESPACE, namespaces)
    return Shape(rows, columns=5, tables=namespaces)


def _partitions(folder: Path, partitions: int) -> Shape:
    rows = _write_events(folder, partitions * _ROWS_PER_PARTITION, partitions)
    return Shape(rows, columns=5, partitions=partitions)


def _write_events(folder: Path, rows: int, kinds: int) -> int:
    random = Random(0)
    with (folder / "events.jsonl").open("w", encoding="utf-8") as out:
        out.writelines(_event(row, kinds, random) for row in range(rows))
    return rows


def _event(row: int, kinds: int, random: Random) -> str:
    """The kinds come in random order."""
    bits = random.getrandbits(256)
    return (
        f'{{"id":{row},"kind":"k{random.randrange(kinds)}",'
        f'"at":"2031-03-09T{bits % 24:02}:{bits % 59:02}:{bits % 53:02}Z",'
        f'"amount":{bits % 9973}.25,"note":"{bits:064x}"}}\n'
    )


AXES = {
    axis.name: axis
    for axis in (
        Axis("files", 100_000, _files),
        Axis("columns", 10_000, _columns),
        Axis("namespaces", 1000, _namespaces, {"namespace_fields": "kind"}),
        Axis(
            "partitions",
            1000,
            _partitions,
            {"batch_partition_fields": "kind", "batch_order_fields": "at"},
        ),
    )
}
