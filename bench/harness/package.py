"""Times the Python package: its import beside pyarrow's, and df() beside PyIceberg's scan."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import check, inputs, process, trial
from harness.cases import CASES
from harness.contenders import Product
from harness.errors import BenchError

ROWS = 2_000_000

_IMPORTS = 21
_PROCESSES = 5
_SOURCE = Path(__file__).resolve().parents[2] / "python" / "src"
_READERS = ("skippr", "pyiceberg")
_STAGES = {"The first": slice(1), "2nd to 5th": slice(1, 5), "6th to 15th": slice(5, None)}

_IMPORT = """
import time
start = time.perf_counter()
import {}
print(time.perf_counter() - start)
"""


def tables(rows: int, work: Path) -> Iterator[str]:
    folder = trial.empty_folder(work)
    yield from _imports(folder)
    yield ""
    yield from _frames(rows, work, folder)
    shutil.rmtree(folder)


def _imports(folder: Path) -> Iterator[str]:
    seconds: dict[str, list[float]] = {"skippr": [], "pyarrow": []}
    for _ in range(_IMPORTS):
        for module, times in seconds.items():
            times.append(float(_python(folder, "-c", _IMPORT.format(module))))
    yield "| Statement | ms |\n|---|---:|"
    for module, times in seconds.items():
        yield f"| `import {module}` | {1000 * statistics.median(times):.0f} |"


def _frames(rows: int, work: Path, folder: Path) -> Iterator[str]:
    source = inputs.prepare(CASES["rides"], rows, work)
    product = Product()
    process.run(product.title, product.command(source, folder), folder, folder / "output.log")
    trial.verify(product, source, folder)
    metadata = str(check.current_metadata(product.result(source, folder)))
    script = str(Path(__file__).with_name("frames.py"))
    _python(folder, script, "compare", source.case.name, metadata)
    runs: dict[str, list[list[float]]] = {reader: [] for reader in _READERS}
    for _ in range(_PROCESSES):
        for reader, times in runs.items():
            times.append(json.loads(_python(folder, script, reader, source.case.name, metadata)))
    yield f"| Reads of {rows:,} rows in one process | `df()`, s | PyIceberg, s | Ratio |"
    yield "|---|" + "---:|" * 3
    for title, reads in _STAGES.items():
        ours, theirs = (
            statistics.median(each for run in runs[reader] for each in run[reads])
            for reader in _READERS
        )
        yield f"| {title} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |"


def _python(folder: Path, *words: str) -> str:
    done = subprocess.run(
        [sys.executable, "-P", *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(_SOURCE)},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise BenchError(f"Python failed in {folder}:\n{done.stderr}")
    return done.stdout
