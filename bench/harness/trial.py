"""One timed and checked load."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import check, process
from harness.contenders import Contender
from harness.inputs import Input


@dataclass(frozen=True)
class Trial:
    usage: process.Usage
    output_bytes: int


def run(contender: Contender, source: Input, work: Path) -> Trial:
    """Loads into an empty folder, which is left in place only after a failure."""
    folder = work / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    command = contender.command(source, folder)
    # No load should pay for flushing what an earlier step wrote.
    os.sync()
    source.warm()
    usage = process.run(contender.title, command, folder, folder / "output.log")
    with ProcessPoolExecutor(max_workers=1) as checker:
        result = contender.result(source, folder)
        output_bytes = checker.submit(check.verify, source, result).result()
    shutil.rmtree(folder)
    return Trial(usage, output_bytes)
