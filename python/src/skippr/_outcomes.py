"""What a discovery and a sync report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Namespace:
    """A table whose schema was discovered."""

    name: str
    field_count: int
    """Its top-level fields."""
    fields_added: list[str]
    """The dotted paths that the saved schema lacked."""


@dataclass(frozen=True)
class SyncResult:
    """The counts of one sync. Each record read became a row or a deadletter, or was filtered."""

    rows: int
    """Those that reached the sink, or with no sink the log. An earlier run may have read some."""
    records_read: int
    rows_read: int
    deadletters: int
    filtered: int
    updates: int
    """How many of the rows read are updates."""
    deletes: int
    namespaces: int
    seconds: float
    stopped: bool
    """Whether it was stopped, so that there may be more to read or deliver."""
