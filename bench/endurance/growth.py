"""Watches the memory, threads and open files of the processes that live long."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from endurance.programs import Program
from harness import process
from harness.errors import BenchError


class Sample(NamedTuple):
    heap_mb: int
    resident_mb: int
    threads: int
    open_files: int


_FEWEST_SAMPLES = 8
# Pools fill and empty, and the JIT compiler goes on for minutes.
_LEEWAY = Sample(heap_mb=15, resident_mb=150, threads=15, open_files=15)


class Growth:
    def __init__(self) -> None:
        self._samples: dict[Program, list[Sample]] = defaultdict(list)

    def sample(self, programs: Iterable[Program]) -> None:
        for program in programs:
            if sample := _measure(program.process.pid):
                self._samples[program].append(sample)

    def report(self) -> Iterator[str]:
        """Compares the least of a life's second quarter with the least of its last."""
        grown = []
        for program, samples in self._samples.items():
            if len(samples) >= _FEWEST_SAMPLES:
                quarter = len(samples) // 4
                early, late = _least(samples[quarter : 2 * quarter]), _least(samples[-quarter:])
                figures = list(zip(Sample._fields, early, late, _LEEWAY, strict=True))
                changes = ", ".join(f"{name} {old} to {new}" for name, old, new, _ in figures)
                yield f"{program.role} {program.process.pid}, {len(samples)} samples: {changes}"
                grown += [name for name, old, new, leeway in figures if new > old + leeway]
        if grown:
            raise BenchError(f"A process grew in {', '.join(grown)}")


def _least(samples: list[Sample]) -> Sample:
    return Sample(*map(min, zip(*samples, strict=True)))


def _measure(pid: int) -> Sample | None:
    """The heap is what a full collection leaves. A process that ends meanwhile gives nothing."""
    jcmd = process.java().removesuffix("java") + "jcmd"
    command = [jcmd, "-J-XX:TieredStopAtLevel=1", str(pid), "GC.class_histogram"]
    histogram = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    heap = re.search(r"^Total +\d+ +(\d+)", histogram, re.MULTILINE)
    try:
        status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
        open_files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    except OSError:
        return None
    figures = dict(re.findall(r"(\w+):\s+(\d+)", status))
    if not heap or "VmRSS" not in figures:
        return None
    resident, threads = int(figures["VmRSS"]), int(figures["Threads"])
    return Sample(int(heap[1]) >> 20, resident >> 10, threads, open_files)
