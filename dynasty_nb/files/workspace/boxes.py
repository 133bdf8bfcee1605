"""A box's file as an editor holds it: saving never destroys what the editor has not shown."""

from __future__ import annotations

from pathlib import Path

from ...engine.edition import Edition
from ...engine.errors import DynastyError, error
from ..editions import ENDINGS, content_for, has_additions, read_edition
from ..paths import exists, naming, stamp_of
from ..reading import read_bytes
from ..writing import check_ending, write_data
from .agreement import AGREEMENT_NAME
from .backups import replace_keeping_a_copy

DEFAULT_BOX = "my-box.toml"


class BoxFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: bytes | None = None  # the content that was last opened or saved here
        self._wrote_it = False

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
        self._seen, self._wrote_it = content, False
        return edition

    def check_name(self) -> None:
        """Refuses a name under which a box cannot be saved."""
        check_ending(self.path, *ENDINGS)
        if self.path.name == AGREEMENT_NAME:
            raise error("agreements_name", value=AGREEMENT_NAME)

    def save(self, edition: Edition, *, replace: bool = False) -> Path | None:
        """Unseen work is replaced only on request. Returns where the old file was kept, if it had anything to lose."""
        content, earlier = content_for(edition, self.path), self._content()
        is_unseen = earlier not in (None, self._seen)
        if is_unseen and not replace:
            raise error("changed_elsewhere", path=self.path)
        backup = None
        if earlier is not None and (is_unseen or (not self._wrote_it and has_additions(self.path, earlier))):
            backup = replace_keeping_a_copy(self.path, earlier, content)
        else:
            write_data(self.path, content)
        self._seen, self._wrote_it = content, True
        return backup
