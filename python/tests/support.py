import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120

OPENING = """
from skippr import *
conf = Config()
source = conf.data_source("in", DataSourceFile(path="in"))
run = Session(conf.pipeline("p", Pipeline(data_source=source, sync_frequency_seconds=1)))
"""


def feed(name, *records):
    """A file for the pipeline of open_session. A record that is text is written as it is."""
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    draft = Path("in", ".draft")
    draft.parent.mkdir(exist_ok=True)
    draft.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    draft.replace(Path("in", f"{name}.jsonl"))


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def skipprd(*words):
    return run(ROOT / "skipprd", *words)


def interpreter(script, variables=(), **options):
    """Another interpreter, which gets an engine of its own."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python" / "src")} | dict(variables)
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-uc", script], env=environment, text=True, **options)


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def pins():
    return list(Path("data").glob("**/pins/*"))
