"""An HTTP proxy before a local server, which spoils requests on demand."""

from collections.abc import Callable
from contextlib import closing, suppress
from enum import Enum, auto
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Fate(Enum):
    PASSED = auto()
    REFUSED = auto()
    RESET = auto()
    NO_SPACE = auto()
    REPLY_LOST = auto()
    REPLY_CUT = auto()
    DONE_BUT_REFUSED = auto()


Rule = Callable[[str], Fate]
"""Decides by a request's method."""


class Proxy(ThreadingHTTPServer):
    """It lives as long as the process."""

    request_queue_size = 128

    def __init__(self, target_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target_port = target_port
        self.rule: Rule | None = None
        Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def handle(self) -> None:
        self._target = HTTPConnection("127.0.0.1", self.server.target_port)
        with closing(self._target), suppress(OSError):  # Clients are killed at any moment.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _relay(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        rule = self.server.rule
        fate = rule(self.command) if rule else Fate.PASSED
        if fate is Fate.RESET or len(body) < length:
            self.close_connection = True
        elif fate is Fate.REFUSED:
            self._refuse(503, "ServiceUnavailable")
        elif fate is Fate.NO_SPACE:
            self._refuse(507, "XMinioStorageFull")
        else:
            self._forward(body, fate)

    def _forward(self, body: bytes, fate: Fate) -> None:
        del self.headers["Expect"]
        self._target.request(self.command, self.path, body, dict(self.headers))
        reply = self._target.getresponse()
        content = reply.read()
        if fate is Fate.DONE_BUT_REFUSED:
            self._refuse(500, "InternalError")
            return
        if fate is not Fate.REPLY_LOST:
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() not in ("transfer-encoding", "connection"):
                    self.send_header(name, value)
            if "Content-Length" not in reply.headers:
                self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if fate is Fate.REPLY_CUT else content)
        self.close_connection = fate is not Fate.PASSED

    def _refuse(self, status: int, code: str) -> None:
        if "X-Amz-Target" in self.headers:
            content = f'{{"__type":"{code}","message":"An injected fault"}}'
        else:
            content = f"<Error><Code>{code}</Code><Message>An injected fault</Message></Error>"
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content.encode())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = _relay
