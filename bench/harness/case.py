"""What a benchmark case must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TextIO

Totals = dict[str, int]


@dataclass(frozen=True)
class Case:
    """One kind of input, and how to tell that it was loaded correctly.

    Attributes:
        write: Writes the records with the given numbers as JSON Lines, and returns
            their totals. A module-level function, because other processes call it.
        totals: For each total, the DuckDB aggregate that recomputes it from a result.
            They are whole numbers, so the order of the rows cannot matter.
        flink_columns: The schema that Flink SQL is told.
    """

    name: str
    write: Callable[[TextIO, range, Random], Totals]
    totals: Mapping[str, str]
    flink_columns: str
