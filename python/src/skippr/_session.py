"""Runs one pipeline, and reads its tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from skippr._config import ask
from skippr._errors import QueryError, RunError
from skippr._outcomes import Namespace, SyncResult
from skippr._refs import PipelineRef

# These are imported when they are first needed, which keeps `import skippr` quick.
if TYPE_CHECKING:
    import pyarrow as pa

    from skippr._sync import Sync


class Session:
    """One pipeline, with the config, the variables and the working directory that it began with.

    It raises `ConfigError` if the pipeline cannot run, as when one of its variables is not set.
    Any number of threads may use it at once.
    """

    def __init__(self, pipeline: PipelineRef) -> None:
        if not isinstance(pipeline, PipelineRef):
            raise TypeError(
                f"Session takes a PipelineRef, not a {type(pipeline).__name__}. "
                "Pass what Config.pipeline or Config.get_pipeline returns."
            )
        config = pipeline._config
        self._snapshot: dict[str, object] = {
            "pipeline": pipeline.name,
            "directory": str(Path.cwd()),
            "file": config.path and str(config.path),
            "yaml": config.to_yaml(),
        }
        self._snapshot["environment"] = ask("resolve", **self._snapshot)
        self._syncs: set[Sync] = set()

    def doctor(self, *, connect: bool = False) -> dict[str, Any]:
        """The checks of `skipprd doctor`: `ok` and `checks`. Only `connect` opens connections."""
        return self._report("doctor", *(["--connect"] if connect else []))

    def discover(self) -> list[Namespace]:
        """Samples the source and saves the schema. It consumes nothing."""
        return [
            Namespace(**each) for each in self._ask("command", words=["discover"])["namespaces"]
        ]

    def sync(self, once: bool = False, *, progress: bool | None = None) -> SyncResult:
        """Moves rows until it is stopped, or with `once` until what the source held has landed.

        After a KeyboardInterrupt it commits what it has read, and then raises that.

        Args:
            progress: Whether to draw a progress bar. By default, in a terminal or a notebook.
        """
        from skippr._sync import Sync

        words = ["sync", "--once"] if once else ["sync"]
        sync = Sync(self._snapshot | {"call": "command", "words": words}, progress)
        self._syncs.add(sync)
        try:
            return sync.run()
        finally:
            self._syncs.discard(sync)

    def stop(self) -> None:
        """Asks the `sync` that another thread runs to commit what it has read, and to return."""
        for sync in self._syncs.copy():
            sync.stop()

    def df(self, namespace: str | None = None) -> "pa.Table":
        """All rows of a namespace, or the union of all namespaces by column name."""
        if not isinstance(namespace, str | None):
            raise TypeError(f"df takes a namespace's name, not a {type(namespace).__name__}.")
        return self._rows("df", namespace=namespace).read_all()

    def deadletters(self) -> "pa.Table":
        """The records that could not land and are still open, each with its reason."""
        return self._rows("deadletters").read_all()

    def query(self, sql: str) -> "pa.Table":
        """Runs one statement over this pipeline's tables, and returns its whole result."""
        return self.query_batches(sql).read_all()

    def query_batches(self, sql: str) -> "pa.RecordBatchReader":
        """Starts one statement, whose rows are made as they are read. Closing the reader ends it.

        A STREAM gives every row that is committed after this has returned.
        """
        if not isinstance(sql, str):
            raise TypeError(f"A statement is text, not a {type(sql).__name__}.")
        return self._rows("query", sql=sql)

    def migrate(self, *, down: bool = False) -> list[str]:
        """Applies the pending files of `migrations`, beside the config, or undoes the last one.

        Returns their ids.
        """
        return list(self._ask("migrate", down=down))

    def verify(
        self, tables: Iterable[str] = (), *, limit: int = 20, wait: int = 60
    ) -> dict[str, Any]:
        """Compares the tables with the source. Returns the report of `skipprd verify`, and `ok`.

        Args:
            tables: Only these; by default, all.
            limit: How many differences to list for each table.
            wait: How many seconds a running sync may take to catch up.
        """
        names = [tables] if isinstance(tables, str) else tables
        chosen = [f"--table={name}" for name in names]
        report = self._report("verify", *chosen, f"--limit={limit}", f"--wait={wait}")
        return {"ok": report["result"] == "equal"} | report

    def __repr__(self) -> str:
        return f"Session({self._snapshot['pipeline']!r})"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A Session holds the values of secrets, so it cannot be pickled or copied. "
            "Pass its PipelineRef, and make the Session where it is used."
        )

    def _ask(self, call: str, **request: object) -> Any:
        from skippr._call import Call

        return Call(self._snapshot | {"call": call} | request, RunError).result()

    def _report(self, *words: str) -> dict[str, Any]:
        import json

        printed = self._ask("command", words=[*words, "--output=json"])["printed"]
        return dict(json.loads("".join(printed)))

    def _rows(self, call: str, **request: object) -> "pa.RecordBatchReader":
        from skippr._call import Call
        from skippr._rows import BatchReader

        return BatchReader(Call(self._snapshot | {"call": call} | request, QueryError))
