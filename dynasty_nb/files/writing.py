"""The one way in which files are written, so that a crash or a locked file loses nothing.

The content goes to a locked temporary file, which then replaces the old one. If the writer is killed, a later write
to that folder removes the temporary file once it is half a minute old.
"""

from __future__ import annotations

import os
import re
import secrets
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..engine import PathLike, error
from .paths import as_path, real_path, retry_if_locked, translate_os_error
from .reading import MAX_FILE_BYTES

# A file must not be given one of these endings unless it has that format. Any other ending is allowed.
_KNOWN_SUFFIXES = (
    ".toml .json .csv .tsv .xlsx .xls .xlsm .xlsb .ods .numbers .html .htm .pdf .doc .docx .odt .rtf .xml .yaml .yml "
    ".png .jpg .jpeg .svg .zip .ipynb .py"
)
_TEMP_FILE_NAME = re.compile(r"\.dynasty-[0-9a-f]{12}\.tmp")
# A writer's file is unlocked for an instant as it is made, and on Windows as it is moved, so a new one is left alone.
_IN_USE_SECONDS = 30
_MAX_ATTEMPTS = 3


def has_known_suffix(path: Path) -> bool:
    """False for a name that merely has a dot in it, such as "Dynasty v1.2"."""
    return path.suffix.lower() in _KNOWN_SUFFIXES.split()


def check_suffix(path: PathLike, *endings: str) -> None:
    """Refuses a name that ends like a known format, unless that is one of the `endings` that can be written."""
    file = as_path(path)
    if has_known_suffix(file) and file.suffix.lower() not in endings:
        raise error("wrong_ending", value=file.suffix, choices=endings, suggestion=file.with_suffix(endings[0]).name)


def check_size(path: PathLike, content: bytes) -> None:
    """Refuses content that would be too large to read back."""
    if len(content) > MAX_FILE_BYTES:
        raise error("too_big_to_save", path=path, limit=MAX_FILE_BYTES // 1_000_000)


def _file_mode(file: Path) -> int | None:
    """The type and permissions of a file that is to be written. None if it does not exist."""
    try:
        return file.stat().st_mode
    except FileNotFoundError:
        return None
    except OSError as failure:
        raise translate_os_error(failure, file, "write") from None


def check_writable(path: PathLike) -> None:
    """Refuses a folder and a read-only file."""
    file = real_path(path)
    if (mode := _file_mode(file)) is None:
        return
    if not stat.S_ISREG(mode):
        raise error("not_a_file", path=file)
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(file, os.W_OK):
        raise error("read_only", path=file)


def write_data(path: PathLike, content: str | bytes) -> None:
    """Writes a file that Dynasty will read again, so it must be within the size limit."""
    check_size(path, data := to_bytes(content))
    write_atomically(path, data)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replaces the file whole or not at all. A read-only file is left alone."""
    file = real_path(path)
    data = to_bytes(content)
    check_writable(path)
    mode = _file_mode(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        for tries_left in reversed(range(_MAX_ATTEMPTS)):
            try:
                _replace_file(file, data, mode)
                break
            except FileNotFoundError:  # we were suspended while our file was unlocked, and another writer removed it
                if not tries_left:
                    raise
    except OSError as failure:
        raise translate_os_error(failure, file, "write") from None
    _remove_stale_temp_files(file.parent)


def delete_file(path: Path) -> None:
    """Deletes the file if it exists. It waits for a file that is locked."""
    try:
        retry_if_locked(lambda: path.unlink(missing_ok=True))
    except OSError as failure:
        raise error("not_deleted", path=path, reason=failure.strerror) from None


def to_bytes(content: str | bytes) -> bytes:
    """Encodes text as UTF-8, escaping any lone surrogate instead of failing. Bytes are returned as they are."""
    return content.encode("utf-8", errors="backslashreplace") if isinstance(content, str) else content


def _replace_file(file: Path, data: bytes, mode: int | None) -> None:
    unfinished = file.with_name(f".dynasty-{secrets.token_hex(6)}.tmp")
    try:
        with unfinished.open("xb") as handle:
            _try_lock(handle)
            handle.write(data)
            handle.flush()
            os.fsync(handle.fileno())
            if mode is not None:
                with suppress(OSError):  # memory sticks and network drives may keep no modes
                    unfinished.chmod(stat.S_IMODE(mode))
            if os.name != "nt":  # while it is still locked; Windows cannot move an open file
                retry_if_locked(lambda: unfinished.replace(file))
                return
        retry_if_locked(lambda: unfinished.replace(file))
    finally:
        with suppress(OSError):
            unfinished.unlink(missing_ok=True)


def _try_lock(handle: BinaryIO) -> bool:
    """Locks an open file for as long as this process holds it. False if another process has done so.

    Windows needs no lock, as it refuses to delete an open file; a browser has no other processes.
    """
    if sys.platform != "win32" and sys.platform != "emscripten":
        import fcntl

        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _remove_stale_temp_files(folder: Path) -> None:
    """Removes the temporary files of writers that were killed."""
    with suppress(OSError):
        for found in filter(None, map(_TEMP_FILE_NAME.fullmatch, os.listdir(folder))):  # noqa: PTH208 (quicker)
            with suppress(OSError):
                leftover = folder / found[0]
                if time.time() - leftover.stat().st_mtime < _IN_USE_SECONDS:
                    continue
                with leftover.open("rb") as handle:
                    is_free = _try_lock(handle)
                if is_free:
                    leftover.unlink()
