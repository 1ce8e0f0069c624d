"""Where schemas and the log's entries are kept."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LocalStorage:
    """For `Config.storage`: schemas stay in the data directory."""


@dataclass(frozen=True)
class S3Storage:
    """For `Config.storage`: schemas are also published to this bucket."""

    bucket: str


@dataclass(frozen=True)
class SledStore:
    """For `Config.store`: the log's entries stay with the rest of the log, as by default."""


@dataclass(frozen=True)
class DynamoDbStore:
    """For `Config.store`: the log's entries are in this DynamoDB table."""

    table: str
