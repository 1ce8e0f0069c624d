"""A pipeline that is fed over HTTP, and its queries."""

import json
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from harness import servers
from harness.contenders import Product
from harness.errors import BenchError

TABLE = "events"
PATIENCE_SECONDS = 120

_HOST = "127.0.0.1"


class Inbox:
    def __init__(self, folder: Path, transform: Mapping[str, object]) -> None:
        self.folder = folder
        self._port = servers.free_port()
        server = {"listen_address": f"{_HOST}:{self._port}", "once_idle_timeout_seconds": 5}
        source = {"HttpServer": server}
        self._sync = Product().configure(TABLE, transform, source, Product.LAKE, folder)

    @contextmanager
    def syncing(
        self, variables: Mapping[str, str], *flags: str
    ) -> Iterator[subprocess.Popen[bytes]]:
        """The block starts once the server listens."""
        with servers.background([*self._sync, *flags], variables, self.folder, "sync.log") as sync:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not self._listens():
                if sync.poll() is not None or time.monotonic() > deadline:
                    raise self.failure("The sync did not start")
                time.sleep(0.1)
            yield sync

    def post(self, rows: Iterable[Mapping[str, object]]) -> None:
        """Returns when the rows are committed."""
        body = "".join(json.dumps(row) + "\n" for row in rows)
        try:
            with closing(HTTPConnection(_HOST, self._port, timeout=PATIENCE_SECONDS)) as server:
                server.request("POST", "/", body.encode())
                status = server.getresponse().status
        except (OSError, HTTPException) as error:
            raise self.failure(f"A request failed: {error}") from None
        if status != 200:
            raise self.failure(f"A request got the status {status}")

    def query_command(self, sql: str) -> list[str]:
        return [*self._sync[:-1], "query", "--plain", "--sql", sql]

    def query(self, sql: str) -> list[list[str]]:
        done = subprocess.run(
            self.query_command(sql), cwd=self.folder, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise BenchError(f"{sql} failed: {done.stderr.strip()}")
        rows: list[list[str]] = json.loads(done.stdout)["rows"]
        return rows

    def failure(self, what: str) -> BenchError:
        return BenchError(f"{what}. See the logs in {self.folder}")

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((_HOST, self._port)) == 0
