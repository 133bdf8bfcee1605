"""For each folder, the box that was last worked on, for the editor to open again, and the earlier ones, to list."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..engine.errors import DynastyError
from ..files.file_kinds import MOST_FILES_LOOKED_AT
from ..files.paths import twin_folders
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from .home import locked

FORMAT = 1


class _Record(BaseModel):
    boxes: dict[str, str] = {}
    known: dict[str, list[str]] = {}


@dataclass(frozen=True)
class LastBox:
    """Any box can still be opened by its name, so a record that cannot be read or written is done without."""

    path: Path
    folder: Path

    def _record(self) -> _Record:
        with suppress(DynastyError, ValidationError):
            check_format(data := read_json(self.path), FORMAT)
            return _Record.model_validate(data)
        return _Record()

    def read(self) -> Path | None:
        box = self._record().boxes.get(str(self.folder))
        return Path(box) if box else None

    def known(self) -> list[Path]:
        """The boxes that were worked on from this folder, wherever they are, the latest first."""
        record, folder = self._record(), str(self.folder)
        boxes = dict.fromkeys([*record.known.get(folder, ()), record.boxes.get(folder)])
        return [Path(box) for box in boxes if box]

    def keep(self, box: Path, *, is_last: bool = True) -> None:
        """Adds it to the known boxes. The editor opens the one that `is_last`."""
        if self.read() == box:
            return
        with suppress(DynastyError), locked(self.path.parent):
            record, known = self._record(), dict.fromkeys(map(str, [box, *self.known()]))
            for folder in map(str, (self.folder, *twin_folders(self.folder))):
                record.known[folder] = list(known)[:MOST_FILES_LOOKED_AT]
                if is_last:
                    record.boxes[folder] = str(box)
            write_data(self.path, json.dumps({"format": FORMAT} | record.model_dump(), indent=1))
