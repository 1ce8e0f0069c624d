"""Makes a case's input, or finds it where an earlier run left it."""

import hashlib
import io
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from harness.case import Case, Totals

_FILES = 8


@dataclass(frozen=True)
class Input:
    """A folder that holds data files and nothing else, and what they add up to."""

    case: Case
    rows: int
    folder: Path
    totals: Totals

    def files(self) -> list[Path]:
        return sorted(self.folder.iterdir())

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files())

    def warm(self) -> None:
        """Reads every byte, so that the page cache holds as much as it can."""
        buffer = bytearray(1 << 20)
        for file in self.files():
            with file.open("rb", buffering=0) as stream:
                while stream.readinto(buffer):
                    pass


def prepare(case: Case, rows: int, work: Path) -> Input:
    """The same case and row count give the same bytes, on any number of cores."""
    writer = case.baseline or case
    home = work / "inputs" / f"{writer.name}-{rows}-{_fingerprint(writer)}"
    if not home.exists():
        staging = work / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        _generate(writer, rows, staging)
        home.parent.mkdir(exist_ok=True)
        staging.rename(home)
    totals = json.loads((home / "totals.json").read_text(encoding="utf-8"))
    return Input(case, rows, home / "data", {name: totals[name] for name in case.totals})


def _fingerprint(case: Case) -> str:
    """Changes when the generator's output does, so a stale input is not reused."""
    sample = io.StringIO()
    totals = case.write(sample, range(1000), Random(0))
    return hashlib.sha256(f"{_FILES}{totals}{sample.getvalue()}".encode()).hexdigest()[:8]


def _generate(case: Case, rows: int, home: Path) -> None:
    folder = home / "data"
    folder.mkdir(parents=True)
    with ProcessPoolExecutor() as pool:
        parts = list(pool.map(partial(_write_part, case, rows, folder), range(_FILES)))
    totals = {name: sum(part[name] for part in parts) for name in parts[0]}
    (home / "totals.json").write_text(json.dumps(totals, indent=2), encoding="utf-8")


def _write_part(case: Case, rows: int, folder: Path, part: int) -> Totals:
    numbers = range(rows * part // _FILES, rows * (part + 1) // _FILES)
    file = folder / f"{case.name}-{part}.{case.format}"
    with file.open("w", encoding="utf-8", buffering=1 << 20) as out:
        return case.write(out, numbers, Random(part))
