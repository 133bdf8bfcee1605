"""Checks and resolves users' paths, and turns an `OSError` into a `DynastyError` that says what to do."""

from __future__ import annotations

import errno
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar

from ..engine import DynastyError, PathLike, error
from ..engine.errors import format_value
from ..text import LANGUAGES

Outcome = TypeVar("Outcome")
FileStamp = tuple[int, ...]
# An antivirus, a sync client or a preview holds a file for a moment. These are the seconds to wait between tries.
# They do not grow: on Windows any reader blocks a writer, and a few tries can all miss the gaps between its reads.
RETRY_DELAYS = (0.01,) * 150
# Explorer's "Copy as path" adds double quotes, and Finder single ones. A Windows shell leaves just the last one of
# "C:\My folder\". A path from a file's properties begins with an invisible mark of direction.
_PASTED_PATH = re.compile(r"""\s*(?:"(.+)"|'(.+)'|([^"]+)"|["\u202a]([^"]+))\s*""")
_WRITE_ERRORS = {"read_denied": "write_denied", "read_failed": "write_failed"}


def as_path(path: PathLike) -> Path:
    """A user's argument as a `Path`, with "~" expanded and without the quotes that it was pasted with."""
    try:
        name = os.fspath(path)
        usable = isinstance(name, str) and b"\0" not in os.fsencode(name)
    except (TypeError, UnicodeError):
        usable = False
    if not usable:
        raise error("wrong_type", place="path", value=format_value(path), example='"my-file.toml"')
    if (pasted := _PASTED_PATH.fullmatch(name)) and not os.path.lexists(name):
        name = next(filter(None, pasted.groups()))
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser fails on Excel's "~$" files)


def real_path(path: PathLike) -> Path:
    """The absolute path behind any links. Unlike `Path.resolve`, it leaves a loop of links for opening to report."""
    try:
        return Path(os.path.realpath(as_path(path)))
    except OSError as failure:  # the working folder has been deleted
        raise translate_os_error(failure, as_path(path), "read") from None


def exists(path: Path) -> bool:
    """Whether there is anything by that name. Raises an error if its folder cannot be read."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as failure:
        raise translate_os_error(failure, path, "read") from None
    return True


def read_raw_bytes(path: Path, limit: int = -1) -> bytes:
    """A file's content, or its first `limit` bytes, with no checks. It waits for a file that is locked."""

    def read() -> bytes:
        with path.open("rb") as handle:
            return handle.read(limit)

    try:
        return retry_if_locked(read) if os.access(path, os.R_OK) else read()
    except OSError as failure:
        raise translate_os_error(failure, path, "read") from None


def file_stamp(path: Path | os.DirEntry[str]) -> FileStamp:
    """A value that changes whenever the file does, starting with its time in nanoseconds. Empty for a missing file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (on Windows, a DirEntry's own stat has no inode)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _scan_folder(folder: Path, endings: tuple[str, ...]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [each for each in entries if each.name.lower().endswith(endings) and each.name[0] not in "~."]
    except OSError:
        return []


def list_files(folder: Path, *endings: str) -> list[Path]:
    """The files with these endings, sorted, without hidden files and Excel's lock files. Empty if it is unreadable."""
    return [folder / name for name in sorted(entry.name for entry in _scan_folder(folder, endings))]


def stamp_files(folder: Path, *endings: str) -> dict[str, FileStamp]:
    """The stamp of each file that `list_files` would give, by name. It makes no `Path`, which is most of the cost."""
    return {entry.name: stamp for entry in _scan_folder(folder, endings) if (stamp := file_stamp(entry))}


def other_language_folders(folder: Path) -> list[Path]:
    """The other language's folder of notebooks, if this is one. The two share their files."""
    if folder.name not in LANGUAGES:
        return []
    return [folder.with_name(lang) for lang in LANGUAGES if lang != folder.name]


def locate_file(path: PathLike, folder: Path | None = None) -> Path:
    """Where to read a file. A bare name that is not in `folder` is looked for in the other language's too."""
    given = as_path(path)
    file = given if folder is None else folder / given
    if len(given.parts) != 1 or os.path.lexists(file):
        return file
    candidates = (other / given for other in other_language_folders(folder or real_path(".")))
    return next((other for other in candidates if os.path.lexists(other)), file)


@contextmanager
def error_source(path: PathLike) -> Iterator[None]:
    """Adds the file's name to any `DynastyError` raised in the `with` block."""
    try:
        yield
    except DynastyError as failure:
        failure.source = failure.source or str(path)
        raise


@contextmanager
def as_write_errors() -> Iterator[None]:
    """For code that reads a file in order to replace it: a failure to read is reported as a failure to write."""
    try:
        yield
    except DynastyError as failure:
        failure.problems = tuple(each._replace(id=_WRITE_ERRORS.get(each.id, each.id)) for each in failure.problems)
        failure.args = failure.problems
        raise


def translate_os_error(failure: OSError, path: Path, verb: Literal["read", "write"]) -> DynastyError:
    """The error to show a user for a failure to read or write the file."""
    if isinstance(failure, FileNotFoundError | NotADirectoryError) and verb == "read":
        return error("file_missing", path=path)
    if isinstance(failure, FileNotFoundError | NotADirectoryError | FileExistsError):
        return error("folder_not_made", path=path)
    if isinstance(failure, PermissionError) or failure.errno == errno.EROFS:
        return error(f"{verb}_denied", path=path)
    if failure.errno == errno.ENOSPC:
        return error("disk_full", path=path)
    if failure.errno == errno.ELOOP:
        return error("link_loop", path=path)
    if failure.errno in (errno.EINVAL, errno.ENAMETOOLONG):
        return error("bad_file_name", path=path)
    return error(f"{verb}_failed", path=path, reason=failure.strerror or type(failure).__name__)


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
