"""One site's run: the work in threads of its own, and the faults one after the other."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from operator import sub
from threading import Event

from endurance import audit, schedule
from endurance.faults import Faults
from endurance.growth import Growth
from endurance.readers import Session, Stream
from endurance.site import PATIENCE_SECONDS, TABLES, Site
from harness.errors import BenchError

_FAULTS_PER_SAMPLE = 5


class Soak:
    def __init__(self, site: Site, seed: str, abandoned: Event) -> None:
        self._site = site
        self._seed = seed
        self._abandoned = abandoned
        self._session = Session(site)
        self._stream = Stream(site)
        self._growth = Growth()
        self._stopping = Event()
        self._work: list[Future[None]] = []
        self._surrenders: list[str] = []
        self._uncompacted = set(TABLES)
        self.struck: Counter[str] = Counter()

    def run(self, seconds: float) -> Iterator[str]:
        """Yields the report. However short the time, each kind of fault comes once."""
        site = self._site
        with ThreadPoolExecutor(3) as threads:
            try:
                self._feed()
                self._drain()
                site.start_sync()
                loops = [(self._feed, 0.4), (self._session.round, 3), (self._stream.follow, 0)]
                self._work = [threads.submit(self._repeat, *loop) for loop in loops]
                self._inject(time.monotonic() + seconds)
                self._settle()
                yield from self._audit()
            finally:
                self._stopping.set()
                site.close()

    def _feed(self) -> None:
        self._site.parcels.feed()
        self._site.accounts.feed()

    def _repeat(self, work: Callable[[], None], pause: float) -> None:
        while not self._stopping.wait(pause):
            work()

    def _inject(self, deadline: float) -> None:
        faults = Faults(self._site, self._await_progress)
        kinds = faults.fatal | faults.passing
        steps = schedule.steps(self._seed, list(faults.fatal), list(faults.passing))
        self._await_progress()
        for number, step in enumerate(steps, 1):
            time.sleep(step.pause)
            self._site.journal.note("soak", f"{number}. {step}")
            self.struck[step.fault] += kinds[step.fault](step)
            self._await_progress()
            self._look_for_compactions()
            if number >= len(kinds) and time.monotonic() > deadline:
                return
            if step.calm and number % _FAULTS_PER_SAMPLE == 0:
                self._growth.sample(self._site.running())

    def _look_for_compactions(self) -> None:
        """All along, since snapshots expire, and in the last minutes none may have been due."""
        self._uncompacted -= {
            table for table in self._uncompacted if audit.is_compacted(self._site, table)
        }

    def _await_progress(self) -> None:
        """Until each log has grown by more than a new attempt's epoch and one late commit."""
        storage = self._site.storage
        before = storage.heads()
        self._await("new entries", lambda: min(map(sub, storage.heads(), before)) >= 3)

    def _await(self, what: str, condition: Callable[[], bool]) -> None:
        """A sync that ends by itself fails the soak, but only at its end, so that more is found."""
        site, deadline = self._site, time.monotonic() + PATIENCE_SECONDS
        while not condition():
            for work in self._work:
                if work.done():
                    work.result()
            if self._abandoned.wait(0.3):
                raise BenchError("Abandoned")
            if time.monotonic() > deadline:
                raise BenchError(f"Waited in vain for {what}")
            if not site.sync.is_running():
                code = site.sync.wait(PATIENCE_SECONDS)
                self._surrenders.append(f"{code}: {site.sync.errors[-2:]}")
                site.start_sync()

    def _settle(self) -> None:
        """Ends the work, once the readers have seen what was fed during the faults."""
        parcels, accounts = self._site.parcels, self._site.accounts
        batches, changes = parcels.fed, accounts.fed
        self._await("SELECT", lambda: parcels.landed >= batches and accounts.landed >= changes)
        self._await("STREAM", lambda: self._stream.newest_batch >= batches)
        self._stopping.set()
        self._stream.stop()
        for work in self._work:
            work.result(PATIENCE_SECONDS)
        self._site.sync.process.terminate()
        if code := self._site.sync.wait(PATIENCE_SECONDS):
            raise BenchError(f"SIGTERM ended the sync with {code}: {self._site.sync.errors}")
        self._drain()

    def _drain(self) -> None:
        sync = self._site.start_sync("--once")
        if code := sync.wait(PATIENCE_SECONDS):
            raise BenchError(f"sync --once ended with {code}: {sync.errors}")

    def _audit(self) -> Iterator[str]:
        site, session = self._site, self._session
        yield ", ".join(f"{count} {fault}" for fault, count in sorted(self.struck.items()))
        yield (
            f"{session.selects:,} SELECTs, {session.alters} ALTERs, {self._stream.rows:,} rows "
            f"streamed, {site.accounts.fed:,} changes"
        )
        yield from audit.contents(site, session)
        session.close()
        self._look_for_compactions()
        if self._uncompacted:
            raise BenchError(f"No compaction was seen in {sorted(self._uncompacted)}")
        yield from self._growth.report()
        yield from audit.leftovers(site, self.struck.total())
        if site.journal.has_stack_trace:
            raise BenchError("A process printed a stack trace")
        if self._surrenders:
            raise BenchError(f"Syncs ended by themselves, with {self._surrenders}")
