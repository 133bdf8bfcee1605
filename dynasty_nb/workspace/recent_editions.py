"""For each folder, the box that was last worked on, for the editor to open again, and the earlier ones, to list."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..engine.errors import DynastyError
from ..files.file_kinds import MAX_FILES_SCANNED
from ..files.paths import other_language_folders
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from .home import lock_home

FORMAT = 1


class _Record(BaseModel):
    boxes: dict[str, str] = {}
    known: dict[str, list[str]] = {}


@dataclass(frozen=True)
class RecentEditions:
    """Any box can still be opened by its name, so a record that cannot be read or written is done without."""

    path: Path
    folder: Path

    def _read_record(self) -> _Record:
        with suppress(DynastyError, ValidationError):
            check_format(data := read_json(self.path), FORMAT)
            return _Record.model_validate(data)
        return _Record()

    def latest(self) -> Path | None:
        box = self._read_record().boxes.get(str(self.folder))
        return Path(box) if box else None

    def paths(self) -> list[Path]:
        """The boxes that were worked on from this folder, wherever they are, the latest first."""
        record = self._read_record()
        folder = str(self.folder)
        boxes = dict.fromkeys([*record.known.get(folder, ()), record.boxes.get(folder)])
        return [Path(box) for box in boxes if box]

    def add(self, box: Path, *, is_last: bool = True) -> None:
        """Adds it to the known boxes. The editor opens the one that `is_last`."""
        if self.latest() == box:
            return
        with suppress(DynastyError), lock_home(self.path.parent):
            record = self._read_record()
            known = dict.fromkeys(map(str, [box, *self.paths()]))
            for folder in map(str, (self.folder, *other_language_folders(self.folder))):
                record.known[folder] = list(known)[:MAX_FILES_SCANNED]
                if is_last:
                    record.boxes[folder] = str(box)
            write_data(self.path, json.dumps({"format": FORMAT} | record.model_dump(), indent=1))
