"""A sync that Ctrl-C, or another thread, can stop cleanly."""

import threading
from collections.abc import Mapping
from typing import Any

from skippr._call import LOG, Call
from skippr._errors import RunError
from skippr._outcomes import SyncResult
from skippr._progress import ProgressLine

# A signal that another thread takes does not wake one that waits without end.
_WAKE_SECONDS = 0.1


class Sync:
    """A thread of its own follows the call, so that an interrupt never falls inside a frame."""

    def __init__(self, request: Mapping[str, object], progress: bool | None) -> None:
        shown = ProgressLine.is_watched() if progress is None else progress
        self._request = request
        self._line = ProgressLine() if shown else None
        self._call: Call | None = None
        self._stopping = False
        self._ended = threading.Event()
        self._outcome: Any = None

    def run(self) -> SyncResult:
        follower = threading.Thread(target=self._follow, name="skippr-sync", daemon=True)
        try:
            follower.start()
            self._wait()
        except BaseException:
            self.stop()
            if follower.is_alive():
                if self._line:
                    self._line.print("Stopping once what was read is committed.")
                self._wait()
            if isinstance(self._outcome, Exception):
                LOG.error("%s", self._outcome)
            raise
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return SyncResult(**self._outcome["counts"])

    def stop(self) -> None:
        self._stopping = True
        if self._call:
            self._call.stop()

    def _wait(self) -> None:
        while not self._ended.wait(_WAKE_SECONDS):
            pass

    def _follow(self) -> None:
        try:
            self._call = Call(self._request, RunError, self._line)
            if self._stopping:
                self._call.stop()
            self._outcome = self._call.result()
            self._report(self._outcome["printed"])
        except Exception as error:
            self._outcome = error
        finally:
            if self._line:
                self._line.clear()
            self._ended.set()

    def _report(self, lines: list[str]) -> None:
        """The first line sums up. Any other says where the deadletters are."""
        for number, line in enumerate(lines):
            if self._line:
                self._line.print(line)
            elif number:
                LOG.warning("%s", line)
            else:
                LOG.info("%s", line)
