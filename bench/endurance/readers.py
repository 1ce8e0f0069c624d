"""The SELECTs, ALTERs and the STREAM that run beside the sync."""

import json
import time
from contextlib import suppress

from endurance.parcels import batch_of
from endurance.programs import Program
from endurance.site import PATIENCE_SECONDS, Site
from harness.errors import BenchError

_ROUNDS_PER_ALTER = 4


class Session:
    """One `skipprd query` that reads statements from a pipe, and is replaced when one fails."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._program: Program | None = None
        self._rounds = 0
        self.selects = 0
        self.alters = 0

    def round(self) -> None:
        tables = (self._site.parcels, self._site.accounts)
        for table in tables:
            table.check_select(self.rows(table.select()))
            self.selects += 1
        self._rounds += 1
        if self._rounds % _ROUNDS_PER_ALTER == 1:
            statement = tables[self.alters % 2].alteration(self.alters)
            self._site.journal.note("soak", statement)
            self._run(statement)
            self.alters += 1

    def rows(self, select: str) -> list[list[str]]:
        rows: list[list[str]] = json.loads(self._run(select))["rows"]
        return rows

    def close(self) -> None:
        if self._program:
            self._program.input.close()
            self._program.wait(PATIENCE_SECONDS)

    def _run(self, statement: str) -> str:
        """Repeats it for as long as a fault excuses its failure."""
        while True:
            start = time.monotonic()
            program = self._program = self._program or self._site.start(
                "select", "query", "--plain"
            )
            with suppress(BrokenPipeError):
                print(f"{statement};", file=program.input, flush=True)
            line = program.output.readline()
            if line.endswith("}\n") or (line and statement.startswith("ALTER")):
                return line
            self._program = None
            program.wait(PATIENCE_SECONDS)
            if not self._site.had_fault_since(start):
                raise BenchError(f"{statement} failed with no fault: {program.errors}")


class Stream:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._program: Program | None = None
        self._is_stopped = False
        self.newest_batch = -1
        self.rows = 0

    def follow(self) -> None:
        """Runs one STREAM until it ends, and checks what it printed."""
        parcels = self._site.parcels
        if self._is_stopped:
            return
        statement = "STREAM id, grams FROM parcels"
        program = self._program = self._site.start("stream", "query", "--plain", "--sql", statement)
        printed: list[tuple[int, int]] = []
        first_batch = 0
        for line in program.output:
            if not printed:
                first_batch = parcels.fed
            row = json.loads(line)
            printed.append((int(row["id"]), int(row["grams"])))
            self.newest_batch = max(self.newest_batch, batch_of(printed[-1][0]))
        program.wait(PATIENCE_SECONDS)
        parcels.check_stream(printed, first_batch)
        self.rows += len(printed)
        if not self._is_stopped and not self._site.had_fault_since(time.monotonic()):
            raise BenchError(f"The STREAM ended with no fault: {program.errors}")

    def stop(self) -> None:
        self._is_stopped = True
        if self._program:
            self._program.process.terminate()
