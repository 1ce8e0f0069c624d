"""Draws the engine's progress line in a terminal or a notebook."""

import os
import sys
from contextlib import suppress


class ProgressLine:
    def __init__(self) -> None:
        # A notebook shows standard error as if it were a failure.
        self._stream = sys.stdout if _in_notebook() else sys.stderr
        self._shown = ""

    @staticmethod
    def is_watched() -> bool:
        return _in_notebook() or (
            sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        )

    def show(self, line: str) -> None:
        """Replaces the line. One that wrapped could not be replaced, so it is cut."""
        with suppress(OSError, ValueError):
            if not _in_notebook() and (columns := os.get_terminal_size(self._stream.fileno())[0]):
                line = line[: columns - 1]
        if line != self._shown:
            self._write("\r" + line.ljust(len(self._shown)))
            self._shown = line

    def clear(self) -> None:
        if self._shown:
            self._write("\r" + " " * len(self._shown) + "\r")
            self._shown = ""

    def print(self, line: str) -> None:
        self.clear()
        self._write(line + "\n")

    def _write(self, text: str) -> None:
        """A closed terminal is no reason to stop a load."""
        with suppress(OSError, ValueError):
            self._stream.write(text)
            self._stream.flush()


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")
