"""Migration files."""

import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from skippr._errors import ConfigError


@dataclass(frozen=True)
class Migration:
    """ALTER TABLE statements that take effect together, and those that undo them."""

    id: str
    """The file's name without `.sql`. Files run in the order of their names."""
    _: KW_ONLY
    up: str
    down: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.up, str) and isinstance(self.down, str | None)):
            raise TypeError("up and down take text, with ';' between statements.")
        if not (isinstance(self.id, str) and self.id.isprintable() and self.id[:1].isalnum()) or (
            {"/", "\\"} & set(self.id)
        ):
            raise ConfigError(
                f"{self.id!r} cannot be the id of a migration, which names its file. Start it with "
                "a letter or a digit and leave out slashes, as in '001_rename_depot'."
            )

    def write(self, directory: str | os.PathLike[str]) -> Path:
        """Writes `<id>.sql` there. `Session.migrate` reads `migrations`, beside the config."""
        text = f"-- migrate:up\n{self.up.strip()}\n"
        if self.down:
            text += f"-- migrate:down\n{self.down.strip()}\n"
        file = Path(directory, f"{self.id}.sql")
        file.parent.mkdir(parents=True, exist_ok=True)
        # Half a file could be applied as if it were whole.
        draft = file.with_name(f".{file.name}.{os.getpid()}")
        try:
            draft.write_text(text, encoding="utf-8")
            return draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
