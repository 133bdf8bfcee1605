"""A box's file as an editor holds it: saving never destroys what the editor has not shown."""

from __future__ import annotations

from pathlib import Path

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..files.editions import EDITION_SUFFIXES, read_edition, serialize_edition
from ..files.paths import error_source, exists, file_stamp
from ..files.reading import read_bytes
from ..files.writing import check_suffix
from .agreement import AGREEMENT_NAME
from .backups import write_user_file
from .home import home_folder, lock_home

DEFAULT_EDITION_FILE = "my-box.toml"


class EditionFile:
    def __init__(self, path: Path) -> None:
        self.path = path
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
        """None if there is nothing to lose."""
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
        with error_source(self.path):
            content = read_bytes(self.path)
        edition = read_edition(self.path, content)
        self._last_content = content
        return edition

    def check_name(self) -> None:
        """Refuses a name under which a box cannot be saved."""
        check_suffix(self.path, *EDITION_SUFFIXES)
        if self.path.name.lower() == AGREEMENT_NAME:
            raise error("agreements_name", value=AGREEMENT_NAME)

    def save(self, edition: Edition, *, replace: bool = False) -> Path | None:
        """Unseen work is replaced only on request. Returns where the old file was kept, if it had anything to lose."""
        content = serialize_edition(edition, self.path)
        with lock_home(home_folder()):
            if (is_unseen := self.has_external_changes) and not replace:
                raise error("changed_elsewhere", path=self.path)
            backup = write_user_file(self.path, content, by_person=True, always_back_up=is_unseen)
        self._last_content = content
        return backup
