"""A box's file as an editor holds it: saving never destroys what the editor has not shown."""

from __future__ import annotations

from pathlib import Path

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..files.editions import ENDINGS, content_for, read_edition
from ..files.paths import exists, naming, stamp_of
from ..files.reading import read_bytes
from ..files.writing import check_ending
from .agreement import AGREEMENT_NAME
from .backups import write_keeping_edits
from .home import home_folder, locked

DEFAULT_BOX = "my-box.toml"


class BoxFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: bytes | None = None  # the content that was last opened or saved here

    def stamp(self) -> object:
        return stamp_of(self.path)

    @property
    def was_opened(self) -> bool:
        return self._seen is not None

    @property
    def seen(self) -> bytes:
        """The file as it was last opened or saved here."""
        return self._seen or b""

    def _content(self) -> bytes | None:
        """None if there is nothing to lose."""
        try:
            with naming(self.path):
                return read_bytes(self.path) if exists(self.path) else None
        except DynastyError as failure:
            if failure.problems[0].id != "file_empty":
                raise
            return None

    @property
    def holds_unseen_work(self) -> bool:
        """Whether the file is one that was never opened here, or has been changed elsewhere since."""
        return self._content() not in (None, self._seen)

    def open(self) -> Edition:
        with naming(self.path):
            content = read_bytes(self.path)
        edition = read_edition(self.path, content)
        self._seen = content
        return edition

    def check_name(self) -> None:
        """Refuses a name under which a box cannot be saved."""
        check_ending(self.path, *ENDINGS)
        if self.path.name.lower() == AGREEMENT_NAME:
            raise error("agreements_name", value=AGREEMENT_NAME)

    def save(self, edition: Edition, *, replace: bool = False) -> Path | None:
        """Unseen work is replaced only on request. Returns where the old file was kept, if it had anything to lose."""
        content = content_for(edition, self.path)
        with locked(home_folder()):
            if (is_unseen := self.holds_unseen_work) and not replace:
                raise error("changed_elsewhere", path=self.path)
            backup = write_keeping_edits(self.path, content, by_person=True, always_back_up=is_unseen)
        self._seen = content
        return backup
