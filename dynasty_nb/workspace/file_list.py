"""The user's editions, agreements or saves, in the folders of both languages, as a list to pick from."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..files.file_kinds import MAX_FILES_SCANNED, filter_by_kind
from ..files.paths import file_stamp, list_files, other_language_folders, real_path
from .agreement import AGREEMENT_NAME
from .backups import is_backup
from .recent_editions import RecentEditions


@dataclass(frozen=True)
class FileList:
    """The files of one `kind`: those in the folder that have one of the `suffixes`, and any `recent` ones."""

    folder: Path
    kind: str
    suffixes: tuple[str, ...]
    recent: RecentEditions | None = None

    @property
    def _folders(self) -> list[Path]:
        return [self.folder, *other_language_folders(self.folder)]

    def scan_folders(self) -> list[Path]:
        """The candidates, judged by name alone. Only the first `MAX_FILES_SCANNED`, as each has to be opened."""
        paths = (path for each in self._folders for path in list_files(each, *self.suffixes))
        wanted = (path for path in paths if path.name != AGREEMENT_NAME and not is_backup(path))
        return list(islice(wanted, MAX_FILES_SCANNED))

    def _recent_paths(self) -> list[Path]:
        return sorted(self.recent.paths()) if self.recent else []

    def stamp(self) -> object:
        return {path: stamp for path in (*self.scan_folders(), *self._recent_paths()) if (stamp := file_stamp(path))}

    def _label(self, path: Path) -> str:
        within = (path.relative_to(each).as_posix() for each in self._folders if path.is_relative_to(each))
        return next(within, str(path))

    def by_label(self) -> dict[str, Path]:
        """The files by their relative paths. If both languages have a name, the second is like "ru/my-box.toml"."""
        named = filter_by_kind(self.scan_folders(), self.kind)
        listed = set(map(real_path, named))
        found: dict[str, Path] = {}
        for path in (*named, *filter_by_kind([path for path in self._recent_paths() if path not in listed], self.kind)):
            label = self._label(path)
            found[f"{path.parent.name}/{label}" if label in found else label] = path
        return found
