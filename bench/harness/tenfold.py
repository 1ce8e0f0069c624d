"""Memory at ten times the rows, which a pipe gives without ten times the disk."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import trial
from harness.contenders import Product
from harness.inputs import Input


class _Piped(Product):
    """Reads the input's files from standard input, this many times over."""

    def __init__(self, times: int) -> None:
        self._times = times

    def command(self, source: Input, folder: Path) -> list[str]:
        files = "".join(f"{file}\0" for file in source.files())
        (folder / "files").write_text(files * self._times, encoding="utf-8")
        case = source.case
        sync = self.configure(case.name, case.transform, {"Stdin": {}}, self.LAKE, folder)
        return ["sh", "-c", 'xargs -0 cat <files | "$@"', "sh", *sync, "--once"]

    def result(self, source: Input, folder: Path) -> Path:
        return folder / "lake" / "bench" / "stdin"


def table(source: Input, work: Path) -> Iterator[str]:
    yield "| Rows | Seconds | Peak resident MB |"
    yield "|---:|---:|---:|"
    for times in (1, 10):
        totals = {name: total * times for name, total in source.totals.items()}
        piped = replace(source, rows=source.rows * times, totals=totals)
        usage = trial.run(_Piped(times), piped, work).usage
        yield f"| {piped.rows:,} | {usage.seconds:.1f} | {usage.peak_bytes / 1e6:,.0f} |"
