"""The edition files that the user has worked on, so that the editor can reopen the last and list the others."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from ..engine import DynastyError
from ..files.file_kinds import MAX_FILES_SCANNED
from ..files.paths import other_language_folders
from .home import HomeRecord


class _Record(BaseModel):
    boxes: dict[str, str] = {}
    known: dict[str, list[str]] = {}


@dataclass(frozen=True)
class RecentEditions(HomeRecord):
    """The recent editions of one working `folder`. The record is only a convenience, so its errors are ignored."""

    folder: Path

    def _read_record(self) -> _Record:
        with suppress(DynastyError):
            return self._read(_Record, "preferences_damaged") or _Record()
        return _Record()

    def latest(self) -> Path | None:
        """The file that the editor should open."""
        name = self._read_record().boxes.get(str(self.folder))
        return Path(name) if name else None

    def paths(self) -> list[Path]:
        """The files that were worked on from this folder, wherever they are, the latest first."""
        record = self._read_record()
        folder = str(self.folder)
        names = dict.fromkeys([*record.known.get(folder, ()), record.boxes.get(folder)])
        return [Path(name) for name in names if name]

    def add(self, file: Path, *, is_last: bool = True) -> None:
        """Puts a file at the head of the list. If it `is_last`, it is also the one that the editor will open."""
        if self.latest() == file:
            return
        with suppress(DynastyError), self._home.lock():
            record = self._read_record()
            known = dict.fromkeys(map(str, [file, *self.paths()]))
            for folder in map(str, (self.folder, *other_language_folders(self.folder))):
                record.known[folder] = list(known)[:MAX_FILES_SCANNED]
                if is_last:
                    record.boxes[folder] = str(file)
            self._write_data(record.model_dump())
