"""How many files and segments a selective query reads, as EXPLAIN counts them."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness.queries.inbox import PATIENCE_SECONDS, TABLE, Inbox

ROWS_PER_DAY = 5000

_DAYS = 20
"""So many are in the lake, in a file each, and as many again in the log, in a segment each."""

_COUNTS = re.compile(r"files: (\d+) read, (\d+) skipped; segments: (\d+) read, (\d+) skipped")


def table(per_day: int, folder: Path) -> Iterator[str]:
    inbox = Inbox(folder, {"batch_partition_fields": "sent"})
    held = {"BUFFER_THRESHOLD_BYTES": str(2**30), "BUFFER_THRESHOLD_SECONDS": "3600"}
    with inbox.syncing(held, "--once") as sync:
        _post(inbox, range(_DAYS), per_day)
        if sync.wait(PATIENCE_SECONDS) != 0:
            raise inbox.failure("The sync failed")
    with inbox.syncing(held):
        _post(inbox, range(_DAYS, 2 * _DAYS), per_day)
    yield f"{2 * _DAYS} days of {per_day:,} rows, half in the lake and half in the log.\n"
    yield "| WHERE | Rows | Matching files | Files read | Matching segments | Segments read |"
    yield "|---|" + "---:|" * 5
    for condition, ids in _conditions(per_day).items():
        sql = f"SELECT count(*), sum(id) FROM {TABLE} WHERE {condition}"
        if inbox.query(sql) != [[str(len(ids)), str(sum(ids))]]:
            raise inbox.failure(f"{sql} gave a wrong answer")
        counts = _COUNTS.search("\n".join(line for [line] in inbox.query(f"EXPLAIN {sql}")))
        if counts is None:
            raise inbox.failure(f"The plan of {sql} has no counts")
        files, other_files, segments, other_segments = map(int, counts.groups())
        days = {row // per_day for row in ids}
        in_lake = sum(day < _DAYS for day in days)
        yield (
            f"| `{condition}` | {len(ids):,} | {in_lake} | {files} of {files + other_files} "
            f"| {len(days) - in_lake} | {segments} of {segments + other_segments} |"
        )


def _conditions(per_day: int) -> dict[str, range]:
    """With the ids that meet each."""
    border = _DAYS * per_day
    return {
        f"sent = DATE '{_date(3)}'": range(3 * per_day, 4 * per_day),
        f"id BETWEEN {border - 1} AND {border}": range(border - 1, border + 1),
        f"parcel.code = '{_code(border + per_day)}'": range(border + per_day, border + per_day + 1),
        "id >= 0": range(2 * border),
    }


def _post(inbox: Inbox, days: range, per_day: int) -> None:
    for day in days:
        ids = range(day * per_day, (day + 1) * per_day)
        inbox.post({"id": row, "sent": _date(day), "parcel": {"code": _code(row)}} for row in ids)


def _date(day: int) -> str:
    return (date(2031, 3, 1) + timedelta(days=day)).isoformat()


def _code(row: int) -> str:
    return f"P{row:07}"
