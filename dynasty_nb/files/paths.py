"""Paths as users give them, and the system's refusals as errors of ours."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from ..engine.errors import DynastyError, error, format_value
from ..engine.rules import PathLike
from ..text import LANGUAGES

Outcome = TypeVar("Outcome")
# An antivirus, a sync client or a preview holds a file for a moment. These are the seconds to wait between tries.
RETRY_DELAYS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def as_path(path: PathLike) -> Path:
    try:
        name = os.fspath(path)
        usable = isinstance(name, str) and b"\0" not in os.fsencode(name)
    except (TypeError, UnicodeError):
        usable = False
    if not usable:
        raise error("wrong_type", place="path", value=format_value(path), example='"my-file.toml"')
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser fails on Excel's "~$" files)


def real_path(path: PathLike) -> Path:
    """The absolute path behind any links. Unlike `Path.resolve`, it leaves a loop of links for opening to report."""
    try:
        return Path(os.path.realpath(as_path(path)))
    except OSError as failure:  # the working folder has been deleted
        raise translate_os_error(failure, as_path(path), "read") from None


def exists(path: Path) -> bool:
    """Whether there is anything by that name. A folder that cannot be looked into is an error, not a no."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as failure:
        raise translate_os_error(failure, path, "read") from None
    return True


def read_raw_bytes(path: Path) -> bytes:
    """Of any size, and unchecked: for a file that is only to be compared or handed on."""
    try:
        return path.read_bytes()
    except OSError as failure:
        raise translate_os_error(failure, path, "read") from None


def file_stamp(path: Path) -> tuple[int, ...]:
    """Differs whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def list_files(folder: Path, *endings: str) -> list[Path]:
    """By name, less hidden files and Excel's lock files. A folder that cannot be read has none to offer."""
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (several times quicker, and this runs after every click)
    except OSError:
        return []
    return [folder / name for name in names if name.lower().endswith(endings) and not name.startswith(("~", "."))]


def other_language_folders(folder: Path) -> list[Path]:
    """The other language's folder of notebooks, if this is one. The two share their files."""
    if folder.name not in LANGUAGES:
        return []
    return [folder.with_name(lang) for lang in LANGUAGES if lang != folder.name]


def locate_file(path: PathLike, folder: Path | None = None) -> Path:
    """Where to read a file. A bare name that is not in the working `folder` is looked for in its twin as well."""
    given = as_path(path)
    file = given if folder is None else folder / given
    if len(given.parts) != 1 or os.path.lexists(file):
        return file
    twins = (twin / given for twin in other_language_folders(folder or real_path(".")))
    return next((twin for twin in twins if os.path.lexists(twin)), file)


@contextmanager
def error_source(path: PathLike) -> Iterator[None]:
    """Puts the file's name on any error of ours raised inside."""
    try:
        yield
    except DynastyError as failure:
        failure.source = failure.source or str(path)
        raise


def translate_os_error(failure: OSError, path: Path, verb: str) -> DynastyError:
    if isinstance(failure, FileNotFoundError) and verb == "read":
        return error("file_missing", path=path)
    if isinstance(failure, PermissionError) or failure.errno == errno.EROFS:
        return error(f"{verb}_denied", path=path)
    if failure.errno == errno.ENOSPC:
        return error("disk_full", path=path)
    if failure.errno == errno.ELOOP:
        return error("link_loop", path=path)
    return error(f"{verb}_failed", path=path, reason=failure.strerror or str(failure))


def retry_if_locked(attempt: Callable[[], Outcome]) -> Outcome:
    """Tries again for a second and a half while another program holds the file."""
    for pause in RETRY_DELAYS:
        try:
            return attempt()
        except OSError as failure:
            if not isinstance(failure, PermissionError) and failure.errno != errno.EBUSY:
                raise
        time.sleep(pause)
    return attempt()
