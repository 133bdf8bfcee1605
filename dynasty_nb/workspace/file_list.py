"""The user's boxes or saves, in the folders of both languages, as a list to pick from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..files.file_kinds import filter_by_kind
from ..files.paths import file_stamp, list_files, other_language_folders, real_path
from .agreement import AGREEMENT_NAME
from .backups import is_backup
from .recent_editions import RecentEditions


@dataclass(frozen=True)
class FileList:
    """The files with one of the `suffixes`, and those that are `recent`, whatever their names and folders."""

    folder: Path
    kind: str
    suffixes: tuple[str, ...]
    recent: RecentEditions | None = None

    @property
    def _folders(self) -> list[Path]:
        return [self.folder, *other_language_folders(self.folder)]

    def scan_folders(self) -> list[Path]:
        paths = (path for each in self._folders for path in list_files(each, *self.suffixes))
        return [path for path in paths if path.name != AGREEMENT_NAME and not is_backup(path)]

    def _recent_paths(self) -> list[Path]:
        return sorted(self.recent.paths()) if self.recent else []

    def stamp(self) -> object:
        return {path: stamp for path in (*self.scan_folders(), *self._recent_paths()) if (stamp := file_stamp(path))}

    def _label(self, path: Path) -> str:
        within = (path.relative_to(each).as_posix() for each in self._folders if path.is_relative_to(each))
        return next(within, str(path))

    def by_label(self) -> dict[str, Path]:
        """Each under its path from the folder; a namesake in the other language's folder has that folder before it."""
        named = filter_by_kind(self.scan_folders(), self.kind)
        listed = set(map(real_path, named))
        found: dict[str, Path] = {}
        for path in (*named, *filter_by_kind([path for path in self._recent_paths() if path not in listed], self.kind)):
            label = self._label(path)
            found[f"{path.parent.name}/{label}" if label in found else label] = path
        return found
