"""Runs files, CDC, SELECT, STREAM, ALTER and upkeep under faults, on a disk and on S3 at once.

A seed gives the same input and the same faults again, though not the same timing.
"""

import argparse
import shutil
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event

from endurance.site import Site
from endurance.soak import Soak
from endurance.storage import S3, Disk, Storage
from harness import servers
from harness.cdc import postgres
from harness.errors import BenchError

_LOGS = ("disk", "s3")


def main(may_mount: bool) -> int:
    parser = argparse.ArgumentParser(prog="bench/soak", description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("minutes", type=float, help="with 0, each kind of fault comes once")
    parser.add_argument("--log", choices=_LOGS, help="only this one")
    parser.add_argument("--keep", action="store_true", help="keep the files of a run that passes")
    options = parser.parse_args()
    if not may_mount:
        print("This system lets us mount nothing, so no disk gets full.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    work = Path(tempfile.mkdtemp(prefix="skipprd-soak-"))
    abandoned = Event()
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        server = stack.enter_context(postgres.running())
        # The slot of a stopped process is free once the server gives up on it.
        server.run("ALTER SYSTEM SET wal_sender_timeout = '5s'", "SELECT pg_reload_conf()")
        soaks = {}
        for log in [options.log] if options.log else _LOGS:
            server.run(f"CREATE DATABASE {log}")
            storage = _storage(log, work, may_mount, stack)
            seed = f"{options.seed} {log}"
            soaks[log] = Soak(
                Site(work / log, storage, replace(server, name=log), seed), seed, abandoned
            )
        runs = [threads.submit(_run, *each, options.minutes) for each in soaks.items()]
        try:
            outcomes = [run.result() for run in runs]
        except KeyboardInterrupt:
            outcomes = [False]
        finally:
            abandoned.set()
    if not all(outcomes):
        print(f"Failed. Each log's journal.log is in {work}")
        return 1
    if options.keep:
        print(f"Each log's journal.log is in {work}")
    else:
        shutil.rmtree(work)
    print(f"Passed: {sum(soak.struck.total() for soak in soaks.values())} faults")
    return 0


def _storage(log: str, work: Path, may_mount: bool, stack: ExitStack) -> Storage:
    (work / log).mkdir()
    if log == "disk":
        return Disk(work / log, may_mount, stack)
    return S3(stack.enter_context(servers.running(work / "servers")))


def _run(log: str, soak: Soak, minutes: float) -> bool:
    try:
        for line in soak.run(60 * minutes):
            print(f"{log}: {line}", flush=True)
    except BenchError as error:
        print(f"{log}: after {soak.struck.total()} faults: {error}", flush=True)
        return False
    return True
