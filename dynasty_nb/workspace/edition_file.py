"""An edition file that is open in the editor."""

from __future__ import annotations

from pathlib import Path

from ..engine import DynastyError, Edition, error
from ..files.editions import EDITION_SUFFIXES, read_edition, serialize_edition
from ..files.paths import as_write_errors, error_source, exists, file_stamp
from ..files.reading import read_bytes
from ..files.writing import check_suffix
from .agreement import AGREEMENT_NAME
from .backups import write_user_file
from .home import Home

DEFAULT_EDITION_FILE = "my-box.toml"


class EditionFile:
    """Remembers what was last read or written, so that saving does not overwrite changes made elsewhere."""

    def __init__(self, path: Path, home: Home) -> None:
        self.path = path
        self._home = home
        self._last_content: bytes | None = None  # the content that was last opened or saved here

    def stamp(self) -> object:
        return file_stamp(self.path)

    @property
    def was_opened(self) -> bool:
        return self._last_content is not None

    @property
    def last_content(self) -> bytes:
        """The file as it was last opened or saved here."""
        return self._last_content or b""

    def _read_content(self) -> bytes | None:
        """None if the file is missing or empty."""
        try:
            with error_source(self.path):
                return read_bytes(self.path) if exists(self.path) else None
        except DynastyError as failure:
            if failure.problems[0].id != "file_empty":
                raise
            return None

    @property
    def has_external_changes(self) -> bool:
        """Whether the file is one that was never opened here, or has been changed elsewhere since."""
        return self._read_content() not in (None, self._last_content)

    def open(self) -> Edition:
        """Reads the edition, and remembers the file's content."""
        with error_source(self.path):
            content = read_bytes(self.path)
        edition = read_edition(self.path, content)
        self._last_content = content
        return edition

    def check_name(self) -> None:
        """Refuses a name under which an edition cannot be saved."""
        check_suffix(self.path, *EDITION_SUFFIXES)
        if self.path.name.lower() == AGREEMENT_NAME:
            raise error("agreements_name", value=AGREEMENT_NAME)

    @as_write_errors()
    def save(self, edition: Edition, *, replace: bool = False) -> Path | None:
        """Refuses a file that was changed elsewhere. `replace` backs it up and goes on. Returns any backup's path."""
        content = serialize_edition(edition, self.path)
        with self._home.lock():
            if self.has_external_changes and not replace:
                raise error("changed_elsewhere", path=self.path)
            needs_backup = replace and self._read_content() is not None
            backup = write_user_file(self.path, content, self._home, by_person=True, always_back_up=needs_backup)
        self._last_content = content
        return backup
