"""Starts skipprd's processes, and keeps what they say."""

import os
import re
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Thread

_STACK_TRACE = re.compile(r"^\s+at \S+\(|^Exception in thread")


class Journal:
    """One file for the schedule and for all that the processes print as errors."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._start = time.monotonic()
        self.has_stack_trace = False

    def note(self, who: str, line: str) -> None:
        self.has_stack_trace |= bool(_STACK_TRACE.match(line))
        with self._file.open("a", encoding="utf-8") as file:
            file.write(f"{time.monotonic() - self._start:7.2f} {who}: {line}\n")


class Program:
    def __init__(
        self, role: str, command: list[str], folder: Path, variables: Mapping[str, str], to: Journal
    ) -> None:
        self.role = role
        self.errors: list[str] = []
        self._journal = to
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self._note("starts")
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    def is_running(self) -> bool:
        return self.process.poll() is None

    def wait(self, seconds: float) -> int:
        """Returns the exit code, once `errors` is complete."""
        code = self.process.wait(seconds)
        self._listener.join()
        return code

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _listen(self) -> None:
        for line in self.process.stderr or ():
            self.errors.append(line.rstrip())
            if not line.startswith("Query time"):
                self._note(self.errors[-1])
        self._note(f"ends with {self.process.wait()}")

    def _note(self, line: str) -> None:
        self._journal.note(f"{self.role} {self.process.pid}", line)
