"""Files with drift and bad lines, and the model of the table that they must fill."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness.errors import BenchError

Row = dict[str, object]

_BATCHES_PER_NEW_FIELD = 25
_IDS_PER_BATCH = 100


@dataclass(frozen=True)
class _Batch:
    rows: dict[int, Row]
    landed_before: int
    """So many batches had been seen whole when this one was written."""


class Parcels:
    """One thread feeds it, and one checks SELECTs."""

    def __init__(self, folder: Path, seed: str) -> None:
        folder.mkdir()
        self._folder = folder
        self._random = Random(seed)
        self._file = folder / "0.jsonl"
        self._batches: list[_Batch] = []
        self._seen: Counter[int] = Counter()
        self._dropped: set[str] = set()
        self.bad_lines: list[str] = []
        self.label = "label"
        self.landed = 0

    @property
    def fed(self) -> int:
        return len(self._batches)

    def feed(self) -> None:
        """Writes a batch to a new file, or to the end of the last in two writes."""
        number, random = self.fed, self._random
        first = number * _IDS_PER_BATCH
        rows, lines = {}, []
        for row_id in range(first, first + random.randint(1, 60)):
            record, rows[row_id] = self._record(row_id, number)
            lines.append(json.dumps(record, ensure_ascii=False))
            if number and random.random() < 0.01:
                bad = [
                    f'{{"id": {row_id}, "gra',
                    f'{{"id": {row_id}, "grams": "x"}}',
                    f"[{row_id}]",
                ]
                self.bad_lines.append(random.choice(bad))
                lines.append(self.bad_lines[-1])
        self._batches.append(_Batch(rows, self.landed))
        data = "".join(f"{line}\n" for line in lines).encode()
        if random.random() < 0.25:
            self._file = self._folder / f"{number}.jsonl"
        cut = random.randrange(len(data))
        with self._file.open("ab", buffering=0) as file:
            file.write(data[:cut])
            file.write(data[cut:])

    def _record(self, row_id: int, batch: int) -> tuple[Row, Row]:
        """What the file says, and what the table must hold."""
        random = self._random
        record: Row = {"id": row_id, "batch": batch, "grams": _grams(row_id), "height": row_id % 90}
        record["label"] = f"größe {random.randrange(50)}"
        record["route"] = {"hubs": [random.randrange(9) for _ in range(random.randint(1, 3))]}
        newest = batch // _BATCHES_PER_NEW_FIELD
        record[f"extra_{newest}"] = row_id
        record[f"extra_{random.randint(0, newest)}"] = row_id
        row = dict(record)
        if batch and random.random() < 0.05:
            record["height"] = row["height_double"] = row_id + 0.5
            del row["height"]
        return record, row

    def alteration(self, number: int) -> str:
        """A statement, which the model takes as applied."""
        spent = f"extra_{len(self._dropped)}"
        if len(self._dropped) + 2 < self.landed // _BATCHES_PER_NEW_FIELD:
            self._dropped.add(spent)
            return f"ALTER TABLE parcels DROP COLUMN {spent}"
        old, self.label = self.label, f"label_{number}"
        return f"ALTER TABLE parcels RENAME COLUMN {old} TO {self.label}"

    def select(self) -> str:
        totals = f"count(*), count({self.label}), min(id), max(id), sum(id * id), sum(grams)"
        return f"SELECT batch, {totals} FROM parcels GROUP BY batch"

    def check_select(self, result: Iterable[Sequence[str]]) -> None:
        """No row is there twice, or changed, and none that an earlier SELECT saw is gone."""
        counts: Counter[int] = Counter()
        for cells in result:
            batch, count, labels, first, last, squares, grams = map(int, cells)
            # A batch comes in two writes at most, so what has landed of it has no gap.
            ids = [row_id for row_id in self._batches[batch].rows if first <= row_id <= last]
            wanted = [len(ids), len(ids), sum(each**2 for each in ids), sum(map(_grams, ids))]
            if [count, labels, squares, grams] != wanted:
                raise BenchError(f"SELECT gave {cells}, where the model has {wanted}")
            counts[batch] = count
        if gone := self._seen - counts:
            raise BenchError(f"SELECT lacks rows that an earlier one saw, by batch: {dict(gone)}")
        self._seen = counts
        while self.landed < self.fed and counts[self.landed] == len(
            self._batches[self.landed].rows
        ):
            self.landed += 1

    def check_stream(self, printed: Sequence[tuple[int, int]], first_batch: int) -> None:
        """From that batch on, a stream has every row that was in the log before its newest."""
        ids = Counter(row_id for row_id, _ in printed)
        for row_id, grams in printed:
            known = row_id in self._batches[batch_of(row_id)].rows
            if ids[row_id] > 1 or not known or grams != _grams(row_id):
                raise BenchError(f"STREAM printed {ids[row_id]} times: {row_id}, {grams}")
        end = self._batches[batch_of(max(ids))].landed_before if ids else 0
        for batch in self._batches[first_batch:end]:
            if missed := [row_id for row_id in batch.rows if row_id not in ids]:
                raise BenchError(f"STREAM missed the rows {missed}")

    def rows(self) -> list[Mapping[str, object]]:
        return [
            {
                self.label if name == "label" else name: value
                for name, value in row.items()
                if name not in self._dropped
            }
            for batch in self._batches
            for row in batch.rows.values()
        ]


def batch_of(row_id: int) -> int:
    return row_id // _IDS_PER_BATCH


def _grams(row_id: int) -> int:
    return 3 * row_id + 1
