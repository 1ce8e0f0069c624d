"""Describes what the figures were measured on."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from harness import process


def describe() -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{_processor()}, {_cores()} cores, {memory / 2**30:.0f} GiB; "
        f"{platform.system()} {platform.machine()}; {_java()}; "
        f"DuckDB {version('duckdb')}"
    )


def _cores() -> int | None:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count()


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text(encoding="utf-8") if cpuinfo.exists() else ""
    model = re.search(r"^model name\s*: (.+)$", text, re.MULTILINE)
    return model[1] if model else platform.processor() or "Unknown processor"


def _java() -> str:
    try:
        text = subprocess.check_output([process.java(), "--version"], text=True)
    except (OSError, subprocess.CalledProcessError):
        return "no Java"
    return " ".join(text.split()[:2])
