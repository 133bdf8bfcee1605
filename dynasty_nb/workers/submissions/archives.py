"""Unpacks the zip files that a class has handed in."""

from __future__ import annotations

import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from ...engine import DynastyError, error
from ...engine.errors import format_value
from ...files.paths import translate_os_error
from ...text import say
from ...workspace.archive import BOUNDED_METHODS, leads_outside, member_name

MAX_ARCHIVE_BYTES = 500_000_000  # when unpacked
MAX_TOTAL_BYTES = 2_000_000_000  # of all of a class's archives
MAX_ARCHIVE_FILES = 10_000
MAX_NESTING = 3  # the download, a pupil's archive in it, and one more in that
MAX_PATH_PARTS = 30
_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$')
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError)

IsExcluded = Callable[[str, Collection[str]], bool]  # it is given a folder's name, and the names in that folder


def _find_excluded(paths: Collection[PurePosixPath], is_excluded: IsExcluded) -> set[PurePosixPath]:
    contents: dict[PurePosixPath, set[str]] = {}
    for path in paths:
        for each in (path, *path.parents[:-1]):
            contents.setdefault(each.parent, set()).add(each.name)
    return {folder for folder, names in contents.items() if folder.parts and is_excluded(folder.name, names)}


def _free_path(folder: Path, member: PurePosixPath) -> Path:
    """Two members may have one name, or names that this system does not tell apart."""
    wanted = folder.joinpath(*(_FORBIDDEN_ON_WINDOWS.sub("_", part) for part in member.parts))
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in count(2))
    return next(each for each in numbered if not each.exists()) if wanted.exists() else wanted


class Unpacker:
    """Unpacks archives into new folders in `scratch`. A folder that `is_excluded` is only noted in `excluded`."""

    def __init__(self, scratch: Path, is_excluded: IsExcluded) -> None:
        self.excluded: set[Path] = set()
        self._scratch = scratch
        self._is_excluded = is_excluded
        self._bytes_left = MAX_TOTAL_BYTES
        self._numbers = count()

    def unpack(self, file: Path, nesting: int) -> tuple[Path, list[str]]:
        """The folder, and a message for each member that is not in it. `nesting` counts the archives around it."""
        if nesting >= MAX_NESTING:
            raise error("work_nested", limit=MAX_NESTING)
        folder = self._scratch / str(next(self._numbers))
        folder.mkdir()
        try:
            with zipfile.ZipFile(file) as archive:
                return folder, self._extract_all(archive, folder)
        except DynastyError:
            raise
        except _ZIP_FAILURES:
            raise error("work_archive_damaged") from None
        except OSError as failure:
            raise translate_os_error(failure, file, "read") from None

    def _extract_all(self, archive: zipfile.ZipFile, folder: Path) -> list[str]:
        problems = []
        paths = {}
        for member in archive.infolist():
            name = member_name(member)
            if leads_outside(name):
                problems.append(say("exercise.member_outside", name=format_value(name)))
            elif len(PurePosixPath(name).parts) > MAX_PATH_PARTS:
                problems.append(say("exercise.member_unreadable", name=format_value(name)))
            elif PurePosixPath(name).parts and not name.endswith("/"):
                paths[member] = PurePosixPath(name)
        excluded = _find_excluded(paths.values(), self._is_excluded)
        wanted = {member: path for member, path in paths.items() if excluded.isdisjoint(path.parents)}
        size = sum(member.file_size for member in wanted)  # zipfile reads no more than a member declares
        if len(wanted) > MAX_ARCHIVE_FILES or size > min(MAX_ARCHIVE_BYTES, self._bytes_left):
            limits = {"limit": MAX_ARCHIVE_BYTES // 1_000_000, "total": MAX_TOTAL_BYTES // 1_000_000}
            raise error("work_archive_too_big", count=MAX_ARCHIVE_FILES, **limits)
        self._bytes_left -= size
        for path in (each for each in excluded if excluded.isdisjoint(each.parents)):
            with suppress(OSError):
                (empty := _free_path(folder, path)).mkdir(parents=True)
                self.excluded.add(empty)
        for member, path in wanted.items():
            if not self._extract(archive, member, folder, path):
                problems.append(say("exercise.member_unreadable", name=str(path)))
        return problems

    def _extract(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, path: PurePosixPath) -> bool:
        if member.compress_type not in BOUNDED_METHODS:
            return False
        target = None
        try:
            target = _free_path(folder, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except (*_ZIP_FAILURES, OSError):
            if target:
                with suppress(OSError):
                    target.unlink()
            return False
        return True
