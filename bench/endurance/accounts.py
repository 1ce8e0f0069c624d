"""A Postgres table that keeps changing, and the model of every state that it has had."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from harness.cdc.postgres import Database
from harness.errors import BenchError

_KEYS = 600

_Row = tuple[int, int, str]


class Accounts:
    """One thread feeds it, and one checks SELECTs."""

    def __init__(self, database: Database, seed: str) -> None:
        self._database = database
        self._random = Random(seed)
        self._rows: dict[int, _Row] = {}
        self._digest = 0
        self._changes_by_digest: dict[int, list[int]] = defaultdict(list)
        self.note = "note"
        self.fed = 0
        self.landed = 0
        database.run("CREATE TABLE accounts (id bigint PRIMARY KEY, version bigint, note text)")

    def feed(self) -> None:
        """One transaction. The model goes first, since a SELECT may see the commit at once."""
        statements = [self._change() for _ in range(self._random.randint(1, 40))]
        self._database.run("; ".join(statements))

    def _change(self) -> str:
        key, other = self._random.sample(range(_KEYS), 2)
        dice, version = self._random.random(), self.fed
        note = f"note {version}"
        if key not in self._rows:
            self._put(key, (key, version, note))
            return f"INSERT INTO accounts VALUES ({key}, {version}, '{note}')"
        if dice < 0.2:
            self._put(key, None)
            return f"DELETE FROM accounts WHERE id = {key}"
        if dice < 0.3 and other not in self._rows:
            moved = (other, *self._rows[key][1:])
            self._put(key, None)
            self._put(other, moved)
            return f"UPDATE accounts SET id = {other} WHERE id = {key}"
        self._put(key, (key, version, note))
        return f"UPDATE accounts SET version = {version}, note = '{note}' WHERE id = {key}"

    def _put(self, key: int, row: _Row | None) -> None:
        if old := self._rows.pop(key, None):
            self._digest -= hash(repr(old))
        if row:
            self._rows[key] = row
            self._digest += hash(repr(row))
        self.fed += 1
        self._changes_by_digest[self._digest].append(self.fed)

    def alteration(self, number: int) -> str:
        """A statement, which the model takes as applied."""
        old, self.note = self.note, f"note_{number}"
        return f"ALTER TABLE shop.postgres_accounts RENAME COLUMN {old} TO {self.note}"

    def select(self) -> str:
        return f"SELECT id, version, {self.note} FROM shop.postgres_accounts"

    def check_select(self, result: Iterable[Sequence[str]]) -> None:
        """The table is as it was after some change, and no older than an earlier SELECT saw it."""
        rows = [(int(key), int(version), note) for key, version, note in result]
        changes = self._changes_by_digest.get(sum(hash(repr(row)) for row in rows), [])
        if not changes:
            raise BenchError(f"SELECT gave accounts that the source never had together: {rows}")
        if changes[-1] < self.landed:
            raise BenchError(f"SELECT went back from change {self.landed} to {changes[-1]}")
        self.landed = changes[bisect_left(changes, self.landed)]

    def rows(self) -> list[Mapping[str, object]]:
        names = ("id", "version", self.note)
        return [dict(zip(names, row, strict=True)) for row in self._rows.values()]
