"""The bases of the generated classes. The engine judges their values when they are registered."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import ClassVar, TypeAlias

from skippr._errors import ConfigError
from skippr._refs import Ref


@dataclass(frozen=True)
class EnvRef:
    """A variable of the environment or of a `.env` file. The config holds `${NAME}`."""

    name: str

    def __post_init__(self) -> None:
        # The message leaves the text out, since it may be the secret itself.
        if not (isinstance(self.name, str) and self.name.isascii() and self.name.isidentifier()):
            raise ConfigError(
                "EnvRef takes the name of a variable, such as EnvRef('DB_PASSWORD'): "
                "letters, digits and '_', without '${}'."
            )

    def __str__(self) -> str:
        return "${" + self.name + "}"

    def __repr__(self) -> str:
        return f"EnvRef({self.name!r})"


Text: TypeAlias = str | os.PathLike[str] | EnvRef


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    """A block of skippr.yml. A keyword that is None is left as the config has it."""

    _variant: ClassVar[tuple[str, str] | None] = None
    _choices: ClassVar[tuple[tuple[str, tuple[str, ...]], ...]] = ()
    _secrets: ClassVar[tuple[str, ...]] = ()
    # People write keys into URLs and headers.
    _hidden: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        given = self._given()
        for key in self._secrets:
            if key in given and not isinstance(given[key], EnvRef):
                raise ConfigError(
                    f"{type(self).__name__}: {key} is a secret, and takes only EnvRef('NAME'). "
                    "Move the value to that variable, in the environment or in .env."
                )
        for key, choices in self._choices:
            if key in given and given[key] not in choices:
                raise ConfigError(
                    f"{type(self).__name__}: {key} cannot be {given[key]!r}. "
                    f"Choose one of: {', '.join(map(repr, choices))}."
                )
        for key, value in given.items():
            if isinstance(value, list | dict):
                object.__setattr__(self, key, value.copy())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other._given() == self._given()

    def __hash__(self) -> int:
        return hash((type(self), *self._given()))

    def __repr__(self) -> str:
        shown = (
            f"{key}={_veiled(value) if key in self._hidden else repr(value)}"
            for key, value in self._given().items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def _given(self) -> dict[str, object]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {key: value for key, value in values.items() if value is not None}

    def _document(self) -> dict[str, object]:
        """The block as the engine takes it."""
        document: dict[str, object] = dict([self._variant] if self._variant else [])
        for key, value in self._given().items():
            # A key that is a word of Python has an underscore after it.
            document[key.removesuffix("_")] = plain(value, f"{type(self).__name__}: {key}")
        return document


class DataSource(Settings):
    """The base of the classes that `Config.data_source` takes."""

    _type: ClassVar[str]


class DataSink(Settings):
    """The base of the classes that `Config.data_sink` and `Config.deadletter_sink` take."""

    _type: ClassVar[str]


class SchemaSink(Settings):
    """The base of the classes that `Config.schema_sink` takes."""

    _type: ClassVar[str]


def plain(value: object, place: str) -> object:
    """The value as dicts, lists and text."""
    if isinstance(value, Settings):
        return value._document()
    if isinstance(value, Ref):
        return f"{value._section}.{value.name}"
    if isinstance(value, Mapping):
        return {str(key): plain(member, place) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, place) for item in value]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float | EnvRef):
        return str(value)
    if value is None or isinstance(value, str):
        return value
    raise ConfigError(
        f"{place} cannot hold a {type(value).__name__}. Pass text, a number, a list or a dict."
    )


def _veiled(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_veiled(each)}" for key, each in value.items()) + "}"
    return repr(value) if isinstance(value, EnvRef) else "..."
