"""The one engine process of this interpreter."""

import atexit
import json
import os
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress

from skippr import _launcher
from skippr._errors import EngineError

_EXIT_SECONDS = 8
_LAST_WORDS_BYTES = 2000


class Engine:
    """It ends when its lifeline, a pipe that only this interpreter holds, is closed."""

    def __init__(self) -> None:
        words = _launcher.command()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb", buffering=0)
        try:
            self.process = subprocess.Popen(
                [*words, "--engine-for-python", f"/dev/fd/{theirs}"],
                stdout=subprocess.PIPE,
                stderr=self._errors,
                env=_launcher.environment(),
                pass_fds=[theirs],
                # Ctrl-C is for the interpreter, which knows what is to stop.
                start_new_session=True,
            )
        except OSError as error:
            self.let_go()
            raise EngineError(f"The engine could not start: {error.strerror}.") from None
        finally:
            os.close(theirs)
        self._address = ("127.0.0.1", 0)
        self._token = b""

    def await_start(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            # An agent in SKIPPRD_JAVA_OPTS may print first.
            ready = next((line for line in lines if line.startswith(b"{")), None)
        if ready is None:
            raise self.failure("could not start")
        found = json.loads(ready)
        self._address = ("127.0.0.1", found["port"])
        self._token = found["token"].encode()

    def connect(self) -> socket.socket:
        try:
            connection = socket.create_connection(self._address, timeout=None)
        except OSError:
            raise self.failure("has ended") from None
        try:
            # Had it ended, another program might have taken its port.
            if self.process.poll() is not None:
                raise ConnectionError
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.sendall(self._token)
        except OSError:
            connection.close()
            raise self.failure("has ended") from None
        return connection

    def failure(self, what: str) -> EngineError:
        """Words the end of the process, which may be a moment away."""
        try:
            code = self.process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return EngineError("The engine broke off the call. Nothing committed is lost.")
        cause = f"signal {-code}" if code < 0 else f"exit code {code}"
        message = f"The engine {what} ({cause})."
        if self._token:
            message += " Nothing committed is lost, and the next call starts another."
        return EngineError(f"{message} {self._last_words()}".rstrip())

    def let_go(self) -> None:
        self._lifeline.close()
        self._errors.close()

    def end(self) -> None:
        """Waits, so that a program that follows this one finds no pipeline still running."""
        self.let_go()
        try:
            self.process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _last_words(self) -> str:
        with suppress(OSError, ValueError):
            file = self._errors.fileno()
            start = max(0, os.fstat(file).st_size - _LAST_WORDS_BYTES)
            text = os.pread(file, _LAST_WORDS_BYTES, start).decode(errors="replace")
            return text.replace("[skippr] ", "").strip()
        return ""


_lock = threading.Lock()
_current: Engine | None = None


def shared() -> Engine:
    """The running engine, which is started if there is none."""
    global _current
    with _lock:
        if _current is not None and _current.process.poll() is not None:
            _current.let_go()
            _current = None
        if _current is None:
            _current = Engine()
            try:
                _current.await_start()
            except BaseException:
                _current.process.kill()
                _end()
                raise
        return _current


def _end() -> None:
    global _current
    ending, _current = _current, None
    if ending is not None:
        ending.end()


def _forget_in_child() -> None:
    """A forked child would keep its parent's engine alive. It starts its own, if it needs one."""
    global _current, _lock
    _lock = threading.Lock()
    if _current is not None:
        _current.let_go()
        _current.process.poll()  # Learns that it is not ours to wait for.
        _current = None


atexit.register(_end)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_in_child)
