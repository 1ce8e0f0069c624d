"""The programs that are timed."""

import json
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from harness import process
from harness.case import Case
from harness.inputs import Input

_BENCH = Path(__file__).resolve().parents[1]
_ROOT = _BENCH.parent


class Contender(ABC):
    title: str

    def takes(self, case: Case) -> bool:
        """Whether the case says how this program loads it."""
        return True

    @abstractmethod
    def build(self, log: Path) -> None:
        """Does whatever must not be timed."""

    @abstractmethod
    def command(self, source: Input, folder: Path) -> list[str]:
        """The command that loads the source, when run in the empty folder."""

    @abstractmethod
    def result(self, source: Input, folder: Path) -> Path:
        """The Parquet file, or the Iceberg table's folder, that the command made."""


class Product(Contender):
    title = "skipprd"
    _launcher = str(_ROOT / "skipprd")

    def build(self, log: Path) -> None:
        process.run("The build of skipprd", [self._launcher, "--version"], _ROOT, log)

    def command(self, source: Input, folder: Path) -> list[str]:
        return self.sync_command(source.case.name, source.folder, source.case.transform, folder)

    def sync_command(
        self, pipeline: str, data: Path, transform: Mapping[str, object], folder: Path
    ) -> list[str]:
        """Writes the config into the folder. The tables go to lake/bench there."""
        config = {
            "skippr": {"workspace": "bench", "skipprd_el_storage_mode": "local"},
            "pipelines": {
                pipeline: {
                    "data_source": "data_sources.input",
                    "data_sink": "data_sinks.lake",
                    "data_dir": "data",
                    "transform": dict(transform),
                }
            },
            "data_sources": {"input": {"File": {"path": os.path.relpath(data, folder)}}},
            "data_sinks": {"lake": {"Duckdb": {"warehouse": "lake", "table_namespace": "bench"}}},
        }
        (folder / "skippr.json").write_text(json.dumps(config), encoding="utf-8")
        return [self._launcher, "--config", "skippr.json", "sync", "--once"]

    def result(self, source: Input, folder: Path) -> Path:
        return folder / "lake" / "bench" / source.case.name


class FlinkSql(Contender):
    title = "Flink SQL"

    def takes(self, case: Case) -> bool:
        return case.flink_columns is not None

    def build(self, log: Path) -> None:
        maven = ["mvn", "-B", "-pl", "bench", "-Dmaven.test.skip=true", "package"]
        process.run("The build of the Flink SQL job", maven, _ROOT, log)

    def command(self, source: Input, folder: Path) -> list[str]:
        target = _BENCH / "target"
        libraries = (target / "classpath").read_text(encoding="utf-8").strip()
        return [
            process.java(),
            "-XX:+UseParallelGC",
            *(f"--add-opens=java.base/java.{p}=ALL-UNNAMED" for p in ("lang", "nio", "util")),
            "-cp",
            f"{target / 'classes'}{os.pathsep}{libraries}",
            "dev.skipprflink.bench.PlainFlinkSql",
            *self._statements(source, folder),
        ]

    def result(self, source: Input, folder: Path) -> Path:
        return folder / "lake" / "bench" / "loaded"

    @staticmethod
    def _statements(source: Input, folder: Path) -> list[str]:
        columns = source.case.flink_columns
        return [
            f"""CREATE TABLE input ({columns}) WITH (
                'connector' = 'filesystem', 'path' = {_literal(source.folder)},
                'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601')""",
            f"""CREATE CATALOG lake WITH (
                'type' = 'iceberg', 'catalog-type' = 'hadoop',
                'warehouse' = {_literal(folder / "lake")})""",
            "CREATE DATABASE lake.bench",
            # Level 1 is what skipprd uses, and is quicker than Iceberg's default.
            f"""CREATE TABLE lake.bench.loaded ({columns}) WITH (
                'write.parquet.compression-codec' = 'zstd',
                'write.parquet.compression-level' = '1')""",
            "INSERT INTO lake.bench.loaded SELECT * FROM input",
        ]


class DuckDb(Contender):
    title = "DuckDB"

    def takes(self, case: Case) -> bool:
        return case.duckdb_query is not None

    def build(self, log: Path) -> None:
        """It comes with the Python environment."""

    def command(self, source: Input, folder: Path) -> list[str]:
        files = ", ".join(_literal(file) for file in source.files())
        reader = {"jsonl": "read_ndjson", "csv": "read_csv"}[source.case.format]
        return [
            sys.executable,
            str(Path(__file__).with_name("duck.py")),
            # The others do not keep the order of the rows either.
            "SET preserve_insertion_order = false",
            f"""COPY (WITH input AS (FROM {reader}([{files}], hive_partitioning = false))
                {source.case.duckdb_query})
                TO 'loaded.parquet' (FORMAT parquet, COMPRESSION zstd)""",
        ]

    def result(self, source: Input, folder: Path) -> Path:
        return folder / "loaded.parquet"


def _literal(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


CONTENDERS: dict[str, Contender] = {
    "product": Product(),
    "flink": FlinkSql(),
    "duckdb": DuckDb(),
}
