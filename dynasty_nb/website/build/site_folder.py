"""Puts a built site into the user's folder. It replaces an earlier build there, and touches nothing else."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ...engine.errors import DynastyError, error
from ...files.paths import exists, read_raw_bytes, real_path
from ...files.reading import read_json
from ...files.writing import write_atomically
from .downloads import Files

CHECKSUMS_NAME = ".dynasty-site.json"  # the checksums of what builds have written, by path
FRONT_PAGE = "index.html"
MAX_FILES_LISTED = 5


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self._path = real_path(path)
        self._written: dict[str, list[str]] = {}
        with suppress(DynastyError):  # with no record, nothing there is ours
            listed = read_json(self._path / CHECKSUMS_NAME).items()
            self._written = {name: sums for name, sums in listed if isinstance(sums, list) and self._is_inside(name)}

    def _is_inside(self, name: str) -> bool:
        return "\0" not in name and real_path(self._path / name).is_relative_to(self._path)

    def _file_checksum(self, name: str) -> str | None:
        """None if there is no such file."""
        return checksum(read_raw_bytes(path)) if exists(path := self._path / name) else None

    def check_conflicts(self, files: Files) -> None:
        """Refuses if any of these would replace a file that no build has written, or that was edited since."""
        if exists(self._path) and not self._path.is_dir():
            raise error("site_not_a_folder", path=self._path)
        foreign = [
            name
            for name, content in files.items()
            if self._file_checksum(name) not in (None, checksum(content), *self._written.get(name, ()))
        ]
        if foreign:
            raise error("site_in_the_way", path=self._path, names=foreign[:MAX_FILES_LISTED])

    def write(self, files: Files) -> None:
        """The front page goes last, so a folder that is being served never offers half a site."""
        self.check_conflicts(files)
        now = {name: [checksum(content)] for name, content in files.items()}
        either = {name: [*self._written.get(name, ()), *now.get(name, ())] for name in self._written | now}
        write_atomically(self._path / CHECKSUMS_NAME, json.dumps(either))  # in case this is cut short
        for name in sorted(files, key=FRONT_PAGE.__eq__):
            if [self._file_checksum(name)] != now[name]:
                write_atomically(self._path / name, files[name])
        for name in self._written.keys() - now.keys():
            if self._file_checksum(name) in self._written[name]:
                self._remove(self._path / name)
        write_atomically(self._path / CHECKSUMS_NAME, json.dumps(now))

    def _remove(self, path: Path) -> None:
        """With the folders that it leaves empty."""
        with suppress(OSError):
            path.unlink()
            while (path := path.parent) != self._path:
                path.rmdir()
