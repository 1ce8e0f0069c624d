"""The faults that strike a sync's process or its database, whatever the storage."""

import signal
import time
from collections.abc import Callable
from subprocess import TimeoutExpired

from endurance.schedule import Step
from endurance.site import PATIENCE_SECONDS, Site
from endurance.storage import Injection
from harness.errors import BenchError

Fault = Callable[[Step], bool]
"""Lasts as long as the fault, and says whether it struck."""


class Faults:
    def __init__(self, site: Site, await_progress: Callable[[], None]) -> None:
        self._site = site
        self._await_progress = await_progress
        self.fatal: dict[str, Fault] = {
            "SIGKILL": self._kill,
            "SIGKILL, and again in the recovery": self._kill_twice,
            "SIGSTOP and a takeover": self._take_over,
        }
        self.passing: dict[str, Fault] = {
            "SIGSTOP": self._pause,
            "database connections cut": self._cut_connections,
            **{name: self._of_storage(fault) for name, fault in site.storage.faults.items()},
        }

    def _of_storage(self, injection: Injection) -> Fault:
        def inject(step: Step) -> bool:
            self._site.faulty_until = float("inf")
            try:
                return injection(step, self._site.sync.process.pid)
            finally:
                self._site.faulty_until = time.monotonic()

        return inject

    def _kill(self, step: Step) -> bool:
        self._site.sync.kill()
        self._site.start_sync()
        return True

    def _kill_twice(self, step: Step) -> bool:
        self._kill(step)
        time.sleep(step.seconds * (1 + step.dice % 3))
        return self._kill(step)

    def _take_over(self, step: Step) -> bool:
        site, old = self._site, self._site.sync
        old.process.send_signal(signal.SIGSTOP)
        site.storage.forget_lock()
        site.machine = 1 - site.machine
        site.start_sync()
        self._await_progress()
        old.process.send_signal(signal.SIGCONT)
        try:
            code = old.wait(PATIENCE_SECONDS)
        except TimeoutExpired:
            raise BenchError("A sync that was taken over goes on") from None
        if code != 1:
            raise BenchError(f"A sync that was taken over ended with {code}: {old.errors}")
        return True

    def _pause(self, step: Step) -> bool:
        self._site.sync.process.send_signal(signal.SIGSTOP)
        time.sleep(step.seconds)
        self._site.sync.process.send_signal(signal.SIGCONT)
        return True

    def _cut_connections(self, step: Step) -> bool:
        return "t" in self._site.database.run(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name <> 'psql'"
        )
