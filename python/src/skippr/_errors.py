"""What can go wrong. Each message is the engine's own, where it has one."""


class SkipprError(Exception):
    """The base of all of them."""


class ConfigError(SkipprError, ValueError):
    """A setting, a name or a variable is wrong. Nothing was changed."""


class RunError(SkipprError):
    """A discovery, sync, migration or verification failed. Nothing committed is lost."""


class AlreadyRunningError(RunError):
    """Another sync of the pipeline runs, in this process or another."""


class QueryError(SkipprError):
    """A statement was refused, or failed."""


class EngineError(SkipprError):
    """The engine could not start, has ended, or met a bug. The next call starts one if need be."""
