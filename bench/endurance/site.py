"""A folder with two pipelines, one of files and one of a database, and its running sync."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from endurance.accounts import Accounts
from endurance.parcels import Parcels
from endurance.programs import Journal, Program
from endurance.storage import PIPELINES, Storage
from harness.cdc import postgres
from harness.contenders import Product
from harness.errors import BenchError

PATIENCE_SECONDS = 300
TABLES = ("parcels", "postgres_accounts")

_UPKEEP = {
    "compaction": {"min_files": 4},
    "snapshots": {"keep_seconds": 90, "keep_last": 5},
    "metadata": {"keep_versions": 10, "min_manifests": 10},
}


class Site:
    def __init__(
        self, folder: Path, storage: Storage, database: postgres.Database, seed: str
    ) -> None:
        self.folder = folder
        self.storage = storage
        self.database = database
        self.journal = Journal(folder / "journal.log")
        self.parcels = Parcels(folder / "in", f"{seed} parcels")
        self.accounts = Accounts(database, f"{seed} accounts")
        self.faulty_until = 0.0
        self.machine = 0
        self._launcher = Product.built_launcher()
        self._programs: list[Program] = []
        self._sync: Program | None = None
        self._is_closed = False
        login = f"postgresql://{postgres.USER}@127.0.0.1:{database.port}/{database.name}"
        (folder / ".env").write_text(f"SHOP={login}\n", encoding="utf-8")
        (folder / "skippr.yml").write_text(json.dumps(self._config()), encoding="utf-8")

    def _config(self) -> Mapping[str, object]:
        pipeline = {"data_sink": "data_sinks.lake", "data_dir": "data"}
        quick = {"buffer_threshold_seconds": 2, "sync_frequency_seconds": 1}
        shop = {
            "connection_string": "${SHOP}",
            "tables": ["accounts"],
            "cdc_mode": "snapshot_then_cdc",
        }
        lake = {**self.storage.lake, "table_namespace": "soak", "upkeep": _UPKEEP}
        return {
            "skippr": {"workspace": "soak", "skipprd_el_storage_mode": "local"},
            "pipelines": {
                name: {"data_source": f"data_sources.{name}", **pipeline, **quick}
                for name in PIPELINES
            },
            "data_sources": {"parcels": {"File": {"path": "in"}}, "shop": {"Postgres": shop}},
            "data_sinks": {"lake": {"SkipprLake": lake}},
        }

    def start(self, role: str, *arguments: str) -> Program:
        """A machine is told from another by its temporary directory."""
        if self._is_closed:
            raise BenchError("The soak is over")
        temporary = self.folder / "tmp" / str(self.machine)
        temporary.mkdir(parents=True, exist_ok=True)
        options = f"{os.environ.get('SKIPPRD_JAVA_OPTS', '')} -Djava.io.tmpdir={temporary}"
        variables = self.storage.variables(role == "sync") | {"SKIPPRD_JAVA_OPTS": options}
        program = Program(role, [self._launcher, *arguments], self.folder, variables, self.journal)
        self._programs.append(program)
        return program

    def running(self) -> list[Program]:
        return [program for program in self._programs if program.is_running()]

    @property
    def sync(self) -> Program:
        assert self._sync
        return self._sync

    def start_sync(self, *flags: str) -> Program:
        self._sync = self.start("sync", "sync", *flags)
        return self._sync

    def had_fault_since(self, moment: float) -> bool:
        """A process may take a while to give up over a fault that is past."""
        return self.faulty_until + 10 >= moment

    def close(self) -> None:
        self._is_closed = True
        for program in self.running():
            program.kill()
