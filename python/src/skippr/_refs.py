"""Names of what a config holds. Each is valid only with the config that made it."""

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from skippr._config import Config


class Ref:
    _section: ClassVar[str]

    def __init__(self, config: "Config", name: str) -> None:
        self._config = config
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, type(self))
            and other._config is self._config
            and other._name == self._name
        )

    def __hash__(self) -> int:
        return hash((self._section, self._name))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._name!r})"


class PipelineRef(Ref):
    """A pipeline, for `Session`."""

    _section = "pipelines"


class DataSourceRef(Ref):
    """A source, for `Pipeline(data_source=...)`."""

    _section = "data_sources"


class DataSinkRef(Ref):
    """A sink, for `Pipeline(data_sink=...)`."""

    _section = "data_sinks"


class DeadletterSinkRef(Ref):
    """A sink for failed records, for `Pipeline(deadletter_sink=...)`."""

    _section = "deadletter_sinks"


class SchemaSinkRef(Ref):
    """A schema sink, for `Config.data_sink(schema_sink=...)`."""

    _section = "schema_sinks"
