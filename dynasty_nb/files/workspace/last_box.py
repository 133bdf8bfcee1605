"""The box that was last worked on in each folder, for the editor to open again."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...engine.errors import DynastyError
from ..paths import twin_folders
from ..reading import check_format, read_json
from ..writing import write_data

FORMAT = 1


@dataclass(frozen=True)
class LastBox:
    """It only saves a click on Open, so a record that cannot be read or written is done without."""

    path: Path
    folder: Path

    def _by_folder(self) -> dict[str, str]:
        with suppress(DynastyError):
            check_format(data := read_json(self.path), FORMAT)
            if isinstance(boxes := data.get("boxes"), dict):
                return {folder: box for folder, box in boxes.items() if isinstance(box, str)}
        return {}

    def read(self) -> Path | None:
        box = self._by_folder().get(str(self.folder))
        return Path(box) if box else None

    def keep(self, box: Path) -> None:
        if self.read() != box:
            boxes = self._by_folder() | {str(each): str(box) for each in (self.folder, *twin_folders(self.folder))}
            with suppress(DynastyError):
                write_data(self.path, json.dumps({"format": FORMAT, "boxes": boxes}, indent=1))
