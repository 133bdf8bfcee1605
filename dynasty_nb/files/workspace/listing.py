"""The user's boxes or saves, in the folders of both languages, as a list to pick from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..paths import files_in, stamp_of, twin_folders
from ..sniff import of_kind
from .agreement import AGREEMENT_NAME
from .backups import is_backup


@dataclass(frozen=True)
class Listing:
    folder: Path
    kind: str
    endings: tuple[str, ...]

    def _candidates(self) -> list[Path]:
        paths = (path for each in (self.folder, *twin_folders(self.folder)) for path in files_in(each, *self.endings))
        return [path for path in paths if path.name != AGREEMENT_NAME and not is_backup(path)]

    def stamp(self) -> object:
        return {path: stamp_of(path) for path in self._candidates()}

    def by_label(self) -> dict[str, Path]:
        """Each file under its name; a namesake in the other language's folder has that folder before it."""
        found: dict[str, Path] = {}
        for path in of_kind(self._candidates(), self.kind):
            found[f"{path.parent.name}/{path.name}" if path.name in found else path.name] = path
        return found
