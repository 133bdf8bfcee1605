"""The user's boxes or saves, in the folders of both languages, as a list to pick from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..files.file_kinds import of_kind
from ..files.paths import files_in, real_path, stamp_of, twin_folders
from .agreement import AGREEMENT_NAME
from .backups import is_backup
from .recent_editions import LastBox


@dataclass(frozen=True)
class Listing:
    """The files with one of the `endings`, and those that are `recorded`, whatever their names and folders."""

    folder: Path
    kind: str
    endings: tuple[str, ...]
    recorded: LastBox | None = None

    @property
    def _folders(self) -> list[Path]:
        return [self.folder, *twin_folders(self.folder)]

    def found_by_name(self) -> list[Path]:
        paths = (path for each in self._folders for path in files_in(each, *self.endings))
        return [path for path in paths if path.name != AGREEMENT_NAME and not is_backup(path)]

    def _known(self) -> list[Path]:
        return sorted(self.recorded.known()) if self.recorded else []

    def stamp(self) -> object:
        return {path: stamp for path in (*self.found_by_name(), *self._known()) if (stamp := stamp_of(path))}

    def _label(self, path: Path) -> str:
        within = (path.relative_to(each).as_posix() for each in self._folders if path.is_relative_to(each))
        return next(within, str(path))

    def by_label(self) -> dict[str, Path]:
        """Each under its path from the folder; a namesake in the other language's folder has that folder before it."""
        named = of_kind(self.found_by_name(), self.kind)
        listed = set(map(real_path, named))
        found: dict[str, Path] = {}
        for path in (*named, *of_kind([path for path in self._known() if path not in listed], self.kind)):
            label = self._label(path)
            found[f"{path.parent.name}/{label}" if label in found else label] = path
        return found
