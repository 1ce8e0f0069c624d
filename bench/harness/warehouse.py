"""Times JSON into Postgres, beside psql's copy of the same rows from ready-made CSV."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from harness import inputs, process, trial
from harness.cases import CASES
from harness.cdc import postgres
from harness.contenders import Product
from harness.errors import BenchError

ROWS = 5_000_000

_PSQL = "`psql \\copy`"
_TOTALS = {
    "rows": "count(*)",
    "ride_id": "sum(ride_id)",
    "started_at": "sum(floor(extract(epoch FROM started_at)))::bigint",
    "metres": "sum(round(distance_km * 1e3)::bigint)",
    "rider.age": "sum((rider ->> 'age')::bigint)",
    "position.lat": "sum(round((position ->> 'lat')::numeric * 1e6))",
    "tags": "sum(jsonb_array_length(tags))",
    "note letters": "sum(length(note))",
}


def table(rows: int, repeat: int, work: Path) -> Iterator[str]:
    source = inputs.prepare(CASES["rides"], rows, work)
    csv = work / "rides.csv"
    seconds: dict[str, list[float]] = {Product.title: [], _PSQL: []}
    with postgres.running() as server:
        for turn in range(repeat):
            with server.copy("trial") as database:
                seconds[Product.title].append(_sync(source, database, work))
                _check(source, database, "rides")
                if turn == 0:
                    database.run(f"\\copy rides TO {_quoted(csv)} CSV")
                database.run("CREATE TABLE copied (LIKE rides)", "DROP TABLE rides", "CHECKPOINT")
                os.sync()
                start = time.monotonic()
                database.run(f"\\copy copied FROM {_quoted(csv)} CSV")
                seconds[_PSQL].append(time.monotonic() - start)
                _check(source, database, "copied")
    csv.unlink()
    yield f"| {rows:,} rows | Seconds | Rows/s | Time / psql's |\n|---|---:|---:|---:|"
    for title, runs in seconds.items():
        middle = median(runs)
        yield (
            f"| {title} | {middle:.1f} ({min(runs):.1f} to {max(runs):.1f}) | {rows / middle:,.0f} "
            f"| {middle / median(seconds[_PSQL]):.2f} |"
        )


def _sync(source: inputs.Input, database: postgres.Database, work: Path) -> float:
    folder = trial.empty_folder(work)
    login = {"host": "127.0.0.1", "port": database.port, "user": postgres.USER}
    sink = {"Postgres": login | {"database": database.name}}
    files = {"File": {"path": os.path.relpath(source.folder, folder)}}
    command = [*Product().configure("rides", {}, files, sink, folder), "--once"]
    os.sync()
    source.warm()
    usage = process.run(Product.title, command, folder, folder / "output.log")
    shutil.rmtree(folder)
    return usage.seconds


def _check(source: inputs.Input, database: postgres.Database, name: str) -> None:
    found = database.run(f"SELECT {', '.join(_TOTALS.values())} FROM {name}")
    wanted = "|".join(str(source.totals[total]) for total in _TOTALS)
    if found != wanted:
        raise BenchError(f"The table {name} adds up to {found}, and the input to {wanted}")


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
