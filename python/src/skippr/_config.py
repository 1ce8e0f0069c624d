"""skippr.yml, as an object."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from skippr._errors import ConfigError
from skippr._generated import Pipeline
from skippr._refs import (
    DataSinkRef,
    DataSourceRef,
    DeadletterSinkRef,
    PipelineRef,
    Ref,
    SchemaSinkRef,
)
from skippr._settings import DataSink, DataSource, SchemaSink, Text, plain
from skippr._storage import DynamoDbStore, LocalStorage, S3Storage, SledStore

_R = TypeVar("_R", bound=Ref)
_Change = dict[str, object]


@dataclass(frozen=True, repr=False)
class _Text:
    file: str | None
    yaml: str
    names: dict[str, list[str]]


class Config:
    """Sources, sinks and pipelines. `Config()` is empty.

    Registering a known name merges as `skipprd connect` does: given keys replace their old
    values, and the others stay. A change that would make the config invalid raises `ConfigError`,
    and changes nothing. Only one thread at a time may change a config.
    """

    def __init__(self) -> None:
        self._start_from(_Text(None, "", {}))

    @classmethod
    def discover(cls) -> "Config":
        """The file that `skipprd` would find. If there is none, it is empty and saves there."""
        return cls._read(None)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Config":
        """Reads a YAML, JSON or TOML file."""
        return cls._read(str(Path(path).expanduser()))

    @property
    def path(self) -> Path | None:
        """The file that it was loaded from or first saved to."""
        return None if self._saved.file is None else Path(self._saved.file)

    def workspace(self, name: Text) -> "Config":
        """Sets `skippr.workspace`."""
        return self._set(workspace=name)

    def tenant(self, name: Text) -> "Config":
        """Sets `skippr.tenant`."""
        return self._set(tenant=name)

    def wal_s3_bucket(self, bucket: Text) -> "Config":
        """Sets `skippr.wal_s3_bucket`, the bucket of a log on S3."""
        return self._set(wal_s3_bucket=bucket)

    def storage(self, storage: LocalStorage | S3Storage) -> "Config":
        """Says where schemas are kept."""
        _expect("storage", storage, LocalStorage, S3Storage)
        if isinstance(storage, S3Storage):
            return self._set(storage_mode="s3", skippr_s3_bucket=storage.bucket)
        return self._set(storage_mode="local")

    def store(self, store: SledStore | DynamoDbStore) -> "Config":
        """Says where the log's entries are kept."""
        _expect("store", store, SledStore, DynamoDbStore)
        if isinstance(store, DynamoDbStore):
            return self._set(store_type="dynamodb", store_name=store.table)
        return self._set(store_type="sled")

    def data_source(self, name: str, connector: DataSource) -> DataSourceRef:
        """Registers a source, or merges into the one of that name."""
        _expect("data_source", connector, DataSource)
        return self._register(DataSourceRef, name, _entry(connector))

    def data_sink(
        self, name: str, connector: DataSink, schema_sink: SchemaSinkRef | str | None = None
    ) -> DataSinkRef:
        """Registers a sink, or merges into the one of that name.

        For an Iceberg sink, `schema_sink` is a name, under which the same settings are registered.
        """
        _expect("data_sink", connector, DataSink)
        return self._register(DataSinkRef, name, _entry(connector) | self._link(schema_sink))

    def deadletter_sink(
        self, name: str, connector: DataSink, schema_sink: SchemaSinkRef | str | None = None
    ) -> DeadletterSinkRef:
        """The same as `data_sink`, for a sink of failed records."""
        _expect("deadletter_sink", connector, DataSink)
        return self._register(DeadletterSinkRef, name, _entry(connector) | self._link(schema_sink))

    def schema_sink(self, name: str, connector: SchemaSink) -> SchemaSinkRef:
        """Registers a schema sink, or merges into the one of that name."""
        _expect("schema_sink", connector, SchemaSink)
        return self._register(SchemaSinkRef, name, _entry(connector))

    def pipeline(self, name: str, pipeline: Pipeline) -> PipelineRef:
        """Registers a pipeline, or merges into the one of that name."""
        _expect("pipeline", pipeline, Pipeline)
        self._own("Pipeline's data_source", pipeline.data_source, DataSourceRef)
        if pipeline.data_sink is not None:
            self._own("Pipeline's data_sink", pipeline.data_sink, DataSinkRef)
        if pipeline.deadletter_sink is not None:
            self._own("Pipeline's deadletter_sink", pipeline.deadletter_sink, DeadletterSinkRef)
        return self._register(PipelineRef, name, {"fields": pipeline._document()})

    def get_pipeline(self, name: str) -> PipelineRef:
        """The pipeline of that name, for a `Session`."""
        return self._get(PipelineRef, name)

    def get_data_source(self, name: str) -> DataSourceRef:
        return self._get(DataSourceRef, name)

    def get_data_sink(self, name: str) -> DataSinkRef:
        return self._get(DataSinkRef, name)

    def get_deadletter_sink(self, name: str) -> DeadletterSinkRef:
        return self._get(DeadletterSinkRef, name)

    def get_schema_sink(self, name: str) -> SchemaSinkRef:
        return self._get(SchemaSinkRef, name)

    def to_yaml(self) -> str:
        """The text that was loaded, with the changes since. It writes nothing."""
        # Made in one step, as by a save, the changes take their usual order.
        return (_merge(self._saved, self._changes) if self._changes else self._saved).yaml

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Merges into the YAML file as it is now, and keeps its comments. Returns the file.

        Without a path it is the file that was loaded, or else the one that `skipprd` would find.
        """
        file = self._saved.file if path is None else str(Path(path).expanduser())
        is_own = self.path is None or Path(str(file)).resolve() == self.path.resolve()
        # Its own file has the loaded text, or a later one that must not be overruled.
        is_there = self.path is not None and self.path.exists()
        yaml = "" if is_own and is_there else self._saved.yaml
        saved = _Text(**ask("save", file=file, yaml=yaml, changes=self._changes))
        if is_own:
            self._start_from(saved)
        return Path(str(saved.file))

    def __repr__(self) -> str:
        parts = [f"path={self._saved.file!r}"] if self._saved.file else []
        for kind in (PipelineRef, DataSourceRef, DataSinkRef, DeadletterSinkRef, SchemaSinkRef):
            if names := self._current.names.get(kind._section):
                parts.append(f"{kind._section}={names!r}")
        return f"Config({', '.join(parts)})"

    @classmethod
    def _read(cls, file: str | None) -> "Config":
        config = cls()
        config._start_from(_Text(**ask("read", file=file)))
        return config

    def _start_from(self, text: _Text) -> None:
        self._saved = self._current = text
        self._changes: list[_Change] = []

    def _apply(self, change: _Change) -> None:
        self._current = _merge(self._current, [change])
        self._changes = [*self._changes, change]

    def _set(self, **keys: Text) -> "Config":
        for key, value in keys.items():
            if not isinstance(plain(value, key), str):
                raise TypeError(f"{key} takes text, not {type(value).__name__}.")
        self._apply({"section": "skippr"} | {key: plain(keys[key], key) for key in keys})
        return self

    def _register(self, kind: type[_R], name: str, change: _Change) -> _R:
        _expect("name", name, str)
        self._apply({"section": kind._section, "name": name} | change)
        return kind(self, name)

    def _link(self, schema_sink: SchemaSinkRef | str | None) -> _Change:
        if schema_sink is None or isinstance(schema_sink, str):
            return {"paired_with": schema_sink}
        self._own("schema_sink", schema_sink, SchemaSinkRef)
        return {"linked_to": schema_sink.name}

    def _own(self, place: str, ref: Ref, kind: type[Ref]) -> None:
        _expect(place, ref, kind)
        if ref._config is not self:
            raise ConfigError(
                f"{place}: {ref!r} belongs to another Config. Register the entry in this one, "
                "or look it up here."
            )

    def _get(self, kind: type[_R], name: str) -> _R:
        names = self._current.names.get(kind._section, [])
        if name not in names:
            known = f"has: {', '.join(map(repr, names))}" if names else "is empty"
            where = f" in {self._saved.file}" if self._saved.file else ""
            raise ConfigError(f"{name!r} not found. {kind._section}{where} {known}.")
        return kind(self, name)


def ask(call: str, **request: object) -> Any:
    """Makes a call about a config, from this process's directory and variables."""
    from skippr._call import Call  # Sockets and processes would slow the import.

    here = {"call": call, "directory": str(Path.cwd()), "environment": dict(os.environ)}
    return Call(here | request, ConfigError).result()


def _merge(text: _Text, changes: list[_Change]) -> _Text:
    return _Text(**ask("merge", file=text.file, yaml=text.yaml, changes=changes))


def _entry(connector: DataSource | DataSink | SchemaSink) -> _Change:
    return {"type": connector._type, "fields": connector._document()}


def _expect(place: str, value: object, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise TypeError(f"{place} takes a {wanted}, not a {type(value).__name__}.")
