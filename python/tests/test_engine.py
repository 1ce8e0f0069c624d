import json
import os
import pty
import signal
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from support import OPENING, PATIENCE, feed, interpreter, wait_until

from skippr import EngineError, _engine


def has_ended(pid):
    state = subprocess.run(["ps", "-ostat=", f"-p{pid}"], capture_output=True, check=False).stdout
    return state.strip()[:1] in (b"", b"Z")


def test_the_import_starts_nothing_and_loads_no_arrow():
    script = (
        "import skippr, sys; skippr.Config(); print({'pyarrow', 'subprocess'} & {*sys.modules})"
    )
    assert interpreter(script).communicate(timeout=PATIENCE)[0] == "set()\n"


def test_a_dead_engine_fails_the_calls_in_flight_and_the_next_call_starts_another(open_session):
    feed("a", {"id": 1})
    run = open_session(False)
    run.discover()
    rows = run.query_batches("STREAM id FROM p")
    engine = _engine.shared()
    with ThreadPoolExecutor() as pool:
        syncing = pool.submit(run.sync)
        assert rows.read_next_batch().num_rows == 1
        assert _engine.shared() is engine

        engine.process.kill()

        with pytest.raises(EngineError, match=r"has ended \(signal 9\)"):
            syncing.result(PATIENCE)
    with pytest.raises(EngineError, match="has ended"):
        rows.read_all()
    assert run.sync(once=True).records_read == 0
    assert run.df().to_pylist() == [{"id": 1}]


def test_a_wrong_token_gets_nothing(folder):
    engine = _engine.shared()
    request = json.dumps({"call": "read", "directory": str(folder), "environment": {}}).encode()

    def reply(token):
        with socket.create_connection(engine._address) as line, suppress(ConnectionResetError):
            line.sendall(token + struct.pack(">i", len(request)) + request)
            return line.makefile("rb").read()
        return b""

    assert b"skippr.yml" in reply(engine._token)
    assert reply(b"0" * len(engine._token)) == b""


def test_the_engine_ends_with_a_killed_interpreter_though_a_forked_child_lives():
    feed("a", {"id": 1})
    script = """
import os, sys
from skippr import _engine
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(_engine.shared().process.pid)
run.sync()
"""
    with interpreter(OPENING + script, stdin=subprocess.PIPE) as python:
        engine = int(python.stdout.readline())
        wait_until(lambda: list(Path("data").glob("**/*.seg")))

        python.kill()

        wait_until(lambda: has_ended(engine))


def test_in_a_terminal_a_sync_draws_its_progress_and_ctrl_c_spares_the_engine():
    feed("a", {"id": 1})
    script = """
import signal
from skippr import _engine
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = _engine.shared()
try:
    run.sync()
except KeyboardInterrupt:
    print(run.df().num_rows, _engine.shared() is engine, engine.process.pid)
"""
    screen, terminal = pty.openpty()
    options = {"stderr": terminal, "start_new_session": True}
    with interpreter(OPENING + script, {"TERM": "xterm"}, **options) as python:
        os.close(terminal)
        shown = b""
        while b"\rp: 1 row" not in shown:
            shown += os.read(screen, 4096)

        os.killpg(python.pid, signal.SIGINT)

        rows, same, engine = python.communicate(timeout=PATIENCE)[0].split()
    os.close(screen)
    assert (rows, same) == ("1", "True")
    assert has_ended(engine)


def test_stdin_is_the_interpreters():
    script = OPENING.replace('DataSourceFile(path="in")', "DataSourceStdin()")
    python = interpreter(script + "print(run.sync(once=True).rows)", stdin=subprocess.PIPE)
    assert python.communicate('{"id":1}\n{"id":2}\n', PATIENCE)[0] == "2\n"


@pytest.mark.parametrize(
    ("release", "words"), [(None, "Java was not found"), ("11.0.2", "older than Java 17")]
)
def test_without_java_17_it_says_how_to_get_it(folder, release, words):
    if release:
        (folder / "bin").mkdir()
        (folder / "bin" / "java").touch(0o755)
        (folder / "release").write_text(f'JAVA_VERSION="{release}"\n')
    python = interpreter(OPENING, {"JAVA_HOME": str(folder)}, stderr=subprocess.PIPE)

    last = python.communicate(timeout=PATIENCE)[1].splitlines()[-1]

    assert last.startswith("skippr.EngineError: The engine could not start")
    assert words in last
    assert "apt install openjdk-17" in last


def test_the_interpreter_ends_while_another_library_holds_a_half_read_result():
    feed("a", *({"id": n} for n in range(1000)))
    script = """
import duckdb
run.sync(once=True)
found = run.query_batches("SELECT a.id FROM p a, p b, p c")
print(len(duckdb.sql("SELECT id FROM found LIMIT 2").fetchall()))
"""
    python = interpreter(OPENING + script)
    try:
        assert python.communicate(timeout=PATIENCE)[0] == "2\n"
    finally:
        python.kill()
