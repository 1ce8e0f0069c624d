"""Loads data into Apache Iceberg exactly once, and queries it as it arrives.

Build a `Config`, give one of its pipelines to a `Session`, and call `sync` and `query`. The
engine is a Java process, which starts when it is first needed and ends with the interpreter.
"""

from skippr._config import Config as Config
from skippr._errors import AlreadyRunningError as AlreadyRunningError
from skippr._errors import ConfigError as ConfigError
from skippr._errors import EngineError as EngineError
from skippr._errors import QueryError as QueryError
from skippr._errors import RunError as RunError
from skippr._errors import SkipprError as SkipprError
from skippr._generated import *  # noqa: F403
from skippr._migration import Migration as Migration
from skippr._outcomes import Namespace as Namespace
from skippr._outcomes import SyncResult as SyncResult
from skippr._refs import DataSinkRef as DataSinkRef
from skippr._refs import DataSourceRef as DataSourceRef
from skippr._refs import DeadletterSinkRef as DeadletterSinkRef
from skippr._refs import PipelineRef as PipelineRef
from skippr._refs import SchemaSinkRef as SchemaSinkRef
from skippr._session import Session as Session
from skippr._settings import DataSink as DataSink
from skippr._settings import DataSource as DataSource
from skippr._settings import EnvRef as EnvRef
from skippr._settings import SchemaSink as SchemaSink
from skippr._storage import DynamoDbStore as DynamoDbStore
from skippr._storage import LocalStorage as LocalStorage
from skippr._storage import S3Storage as S3Storage
from skippr._storage import SledStore as SledStore

__version__ = "0.1.0"

# Messages and pickles then show the public names.
for _exported in list(globals().values()):
    if isinstance(_exported, type):
        _exported.__module__ = __name__
