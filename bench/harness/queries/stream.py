"""The time from sending a row to HttpServer until a running STREAM prints it."""

import json
import math
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness.queries.inbox import PATIENCE_SECONDS, TABLE, Inbox

ROWS = 3000

_ROWS_PER_SECOND = 50
_CHECKPOINT_MS = 1000
_FIRST, _LAST = -1, -2

Arrivals = list[tuple[int, float]]


def table(rows: int, folder: Path) -> Iterator[str]:
    delays = sorted(_delays(rows, folder))
    p99 = delays[math.ceil(0.99 * len(delays)) - 1]
    yield (
        f"{rows:,} rows, one to a request and {_ROWS_PER_SECOND} a second. Each was printed once.\n"
    )
    yield "| Median ms | 99th percentile ms | Slowest ms | 99th / two checkpoint intervals |"
    yield "|---:|---:|---:|---:|"
    yield (
        f"| {median(delays):.0f} | {p99:.0f} | {delays[-1]:.0f} "
        f"| {p99 / (2 * _CHECKPOINT_MS):.2f} |"
    )


def _delays(rows: int, folder: Path) -> list[float]:
    inbox = Inbox(folder, {})
    # Segments are delivered and reclaimed beneath the stream.
    with inbox.syncing({"BUFFER_THRESHOLD_SECONDS": "5"}):
        inbox.post([{"id": _FIRST}])
        with _streaming(inbox) as (stream, arrivals):
            _send_until_printed(_FIRST, inbox, stream, arrivals)
            sent = _send(rows, inbox)
            _send_until_printed(_LAST, inbox, stream, arrivals)
    timed = [(row, at) for row, at in arrivals if row >= 0]
    if sorted(row for row, _ in timed) != list(range(rows)):
        distinct = len({row for row, _ in timed})
        raise inbox.failure(f"Of {rows} rows, the stream printed {distinct} in {len(timed)} lines")
    return [1000 * (at - sent[row]) for row, at in timed]


def _send(rows: int, inbox: Inbox) -> list[float]:
    """Returns when each row was due, so that a stall counts against all that it holds up."""
    start = time.perf_counter()
    due = [start + row / _ROWS_PER_SECOND for row in range(rows)]
    with ThreadPoolExecutor(max_workers=10 * _ROWS_PER_SECOND) as clients:
        requests = []
        for row, at in enumerate(due):
            time.sleep(max(0, at - time.perf_counter()))
            requests.append(clients.submit(inbox.post, [{"id": row}]))
        for request in requests:
            request.result()
    return due


def _send_until_printed(
    mark: int, inbox: Inbox, stream: subprocess.Popen[bytes], arrivals: Arrivals
) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while all(row != mark for row, _ in arrivals):
        if stream.poll() is not None or time.monotonic() > deadline:
            raise inbox.failure("The stream prints no rows")
        inbox.post([{"id": mark}])
        time.sleep(0.2)


@contextmanager
def _streaming(inbox: Inbox) -> Iterator[tuple[subprocess.Popen[bytes], Arrivals]]:
    arrivals: Arrivals = []

    def note(lines: Iterable[bytes]) -> None:
        for line in lines:
            now = time.perf_counter()
            arrivals.append((int(json.loads(line)["id"]), now))

    with (
        (inbox.folder / "stream.log").open("wb") as log,
        subprocess.Popen(
            inbox.query_command(f"STREAM id FROM {TABLE}"),
            cwd=inbox.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as stream,
    ):
        reader = threading.Thread(target=note, args=[stream.stdout])
        reader.start()
        try:
            yield stream, arrivals
        finally:
            stream.kill()
            reader.join()
