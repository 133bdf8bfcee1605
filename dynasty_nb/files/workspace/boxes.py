"""A box's file as an editor holds it: saving never destroys what the editor has not shown."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

from ...engine.edition import Edition
from ...engine.errors import DynastyError, error
from ..editions import content_for, has_additions, read_edition
from ..paths import exists, naming, stamp_of
from ..reading import read_bytes
from ..writing import write_data


def is_backup(path: Path) -> bool:
    return re.search(r"\.backup-\d+$", path.stem) is not None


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

    def save(self, edition: Edition, *, replace: bool = False) -> Path | None:
        """Unseen work is replaced only on request. Returns where the old file was kept, if it had anything to lose."""
        content, earlier = content_for(edition, self.path), self._content()
        is_unseen = earlier not in (None, self._seen)
        if is_unseen and not replace:
            raise error("changed_elsewhere", path=self.path)
        backup = None
        if earlier is not None and (is_unseen or (not self._wrote_it and has_additions(self.path, earlier))):
            names = (self.path.with_stem(f"{self.path.stem}.backup-{number}") for number in itertools.count(1))
            write_data(backup := next(name for name in names if not exists(name)), earlier)
        try:
            write_data(self.path, content)
        except DynastyError:
            if backup:
                backup.unlink()
            raise
        self._seen, self._wrote_it = content, True
        return backup
