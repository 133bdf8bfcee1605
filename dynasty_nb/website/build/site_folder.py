"""Writes a built site into the user's folder, replacing an earlier build and touching nothing else."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...engine import DynastyError, error
from ...files.paths import FileStamp, as_write_errors, exists, file_stamp, read_raw_bytes, real_path
from ...files.reading import read_json
from ...files.writing import delete_file, write_atomically
from .downloads import Files

CHECKSUMS_NAME = ".dynasty-site.json"  # the checksums of what builds have written, by path
INPUTS_KEY = "/inputs"  # in that record, once a build is complete: the checksum of what it was made from
FRONT_PAGE = "index.html"
MAX_FILES_LISTED = 5


def checksum(content: bytes) -> str:
    """A short hash of the content, for file names and the record of written files."""
    return hashlib.sha256(content).hexdigest()[:16]


class SiteFolder:
    """The output folder, with its record of the files that earlier builds wrote."""

    def __init__(self, path: Path) -> None:
        self._path = real_path(path)
        self._written: dict[str, list[str]] = {}
        self._inputs = None
        with suppress(DynastyError):  # without the record, every file there is treated as the user's
            record = read_json(self._path / CHECKSUMS_NAME)
            self._inputs = record.get(INPUTS_KEY)
            self._written = {
                name: sums for name, sums in record.items() if isinstance(sums, list) and self._is_inside(name)
            }

    def has_written(self, name: str) -> bool:
        """Whether a build wrote the file at this path within the folder."""
        return name in self._written

    def is_built_from(self, inputs: str) -> bool:
        """Whether the last build had this checksum of its inputs, and all its files are still there."""
        return inputs == self._inputs and all(exists(self._path / name) for name in self._written)

    def _is_inside(self, name: str) -> bool:
        return "\0" not in name and real_path(self._path / name).is_relative_to(self._path)

    def _file_checksum(self, name: str) -> str | None:
        """None if there is no such file."""
        return checksum(read_raw_bytes(path)) if exists(path := self._path / name) else None

    @as_write_errors()
    def check_conflicts(self, files: Files) -> None:
        """Raises if any of `files` would replace a file that no build wrote, or that has been edited since."""
        if exists(self._path) and not self._path.is_dir():
            raise error("site_not_a_folder", path=self._path)
        foreign = [
            name
            for name, content in files.items()
            if self._file_checksum(name) not in (None, checksum(content), *self._written.get(name, ()))
        ]
        if foreign:
            raise error("site_in_the_way", path=self._path, names=foreign[:MAX_FILES_LISTED])

    def write(self, files: Files, inputs: str = "") -> None:
        """Replaces the previous build. The front page goes last, so a served folder never offers half a site."""
        self.check_conflicts(files)
        new_checksums = {name: [checksum(content)] for name, content in files.items()}
        both = {
            name: [*self._written.get(name, ()), *new_checksums.get(name, ())] for name in self._written | new_checksums
        }
        write_atomically(self._path / CHECKSUMS_NAME, json.dumps(both))  # so that a retry accepts both builds' files
        for name in sorted(files, key=FRONT_PAGE.__eq__):
            if [self._file_checksum(name)] != new_checksums[name]:
                write_atomically(self._path / name, files[name])
        for name in self._written.keys() - new_checksums.keys():
            if self._file_checksum(name) in self._written[name]:
                self._remove(self._path / name)
        write_atomically(self._path / CHECKSUMS_NAME, json.dumps({**new_checksums, INPUTS_KEY: inputs}))

    def _remove(self, path: Path) -> None:
        """Deletes the file, and any folders that this leaves empty."""
        with suppress(DynastyError, OSError):
            delete_file(path)
            while (path := path.parent) != self._path:
                path.rmdir()


@lru_cache(maxsize=1)
def _read_folder(path: Path, _stamp: FileStamp) -> SiteFolder:
    return SiteFolder(path)


def is_built_file(folder: Path, name: str) -> bool:
    """Whether the folder's latest build wrote a file of this name. It is quick enough to ask for every request."""
    return _read_folder(folder, file_stamp(folder / CHECKSUMS_NAME)).has_written(name)
