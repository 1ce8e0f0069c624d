"""Finds the engine's launcher, and is the `skipprd` command."""

import os
import subprocess
import sys
from pathlib import Path

from skippr._errors import EngineError

_PACKAGE = Path(__file__).resolve().parent


def command() -> list[str]:
    """The words that start `skipprd`. In a checkout, it is built first if need be."""
    if os.name != "posix":
        raise EngineError("Windows is not supported yet. Use Linux, as in WSL, or macOS.")
    home = _PACKAGE / "_jars"
    return ["/bin/sh", str((home if home.is_dir() else _build()) / "skipprd")]


def environment() -> dict[str, str]:
    """A conda environment's own Java is found, also when that is not activated."""
    folders = [*os.get_exec_path(), str(Path(sys.prefix, "bin"))]
    return {**os.environ, "PATH": os.pathsep.join(folders)}


def run_command() -> None:
    try:
        words = command()
    except EngineError as error:
        sys.exit(f"[skippr] {error}")
    os.execve(words[0], [*words, *sys.argv[1:]], environment())


def _build() -> Path:
    builder = _PACKAGE.parent.parent.parent / "tools" / "build"
    if not builder.is_file():
        raise EngineError(f"{_PACKAGE} lacks the engine's jars. Install skippr-flink again.")
    built = subprocess.run(["bash", builder], stdout=subprocess.PIPE, text=True, check=False)
    if built.returncode:
        raise EngineError(f"The engine could not be built. Run {builder} to see why.")
    return Path(built.stdout.strip())
