"""Decides when to back up a file before replacing it. A backup is kept beside it, as my-box.backup-1.toml."""

from __future__ import annotations

import hashlib
import itertools
import json
import re
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..engine import DynastyError, PathLike, error
from ..files.paths import as_write_errors, exists, read_raw_bytes, real_path
from ..files.reading import check_format, read_json
from ..files.writing import check_writable, delete_file, to_bytes, write_atomically, write_data
from .home import Home

WRITE_LOG_NAME = "written.json"  # in the home folder: for each file, who wrote it last, and its checksum then
FORMAT = 1
MAX_LOG_ENTRIES = 500


class BackupWarning(UserWarning):
    """A file that had been edited was replaced, and a copy of it was kept."""


def is_backup(path: Path) -> bool:
    """Whether the file is named like one of our backups."""
    return re.search(r"\.backup-\d+$", path.stem) is not None


@as_write_errors()
def find_backup(path: Path, content: bytes) -> Path:
    """The file's backup that has this content, or else the name for a new one."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in itertools.count(1))
    return next(name for name in names if not exists(name) or (name.is_file() and read_raw_bytes(name) == content))


@contextmanager
def keep_backup(path: Path, earlier: bytes) -> Iterator[Path]:
    """Backs up the `earlier` content, and undoes that if the `with` block fails. An identical backup is reused."""
    check_writable(path)
    backup = find_backup(path, earlier)
    if is_new := not exists(backup):
        write_atomically(backup, earlier)
        with suppress(OSError):  # memory sticks and network drives may keep no modes
            shutil.copymode(path, backup)
    try:
        yield backup
    except DynastyError:
        if is_new:
            with suppress(DynastyError):  # the failure to report is the one that led here
                delete_file(backup)
        raise


def replace_with_backup(
    path: Path, earlier: bytes, content: bytes, write: Callable[[Path, bytes], None] = write_data
) -> Path:
    """Backs up the `earlier` content, writes the new, and returns the backup's path."""
    with keep_backup(path, earlier) as backup:
        write(path, content)
    return backup


def _log_entry(content: bytes, by_person: bool) -> dict[str, str]:
    return {"by": "person" if by_person else "code", "checksum": hashlib.sha256(content).hexdigest()}


def _read_write_log(record: Path) -> dict[str, object]:
    """Empty if the log cannot be read. Every file then counts as edited, so nothing is lost."""
    with suppress(DynastyError):
        check_format(data := read_json(record), FORMAT)
        if isinstance(files := data.get("files"), dict):
            return files
    return {}


@as_write_errors()
def write_user_file(
    path: PathLike,
    content: str | bytes,
    home: Home | None = None,
    *,
    by_person: bool = False,
    always_back_up: bool = False,
) -> Path | None:
    """Writes a file that the user has named. If that replaces a person's work, returns the path of its backup.

    A file counts as a person's work unless its checksum in the home's write log shows that code wrote it.
    A form saves `by_person`: code will back that file up later, but a form, which shows its content, will not.
    Without a `home` it uses `Home.current()`, as suits a call from a cell. Panels call `Workspace.write_file`.
    """
    home = home or Home.current()
    home.check_writable(file := real_path(path))
    data = to_bytes(content)
    backup = None
    with home.lock():
        files = _read_write_log(home.folder / WRITE_LOG_NAME)
        earlier = read_raw_bytes(file) if exists(file) else b""
        is_logged = files.pop(str(file), None) in (_log_entry(earlier, False), _log_entry(earlier, by_person))
        is_bundled = home.site is not None and home.site.bundled_files.get(file.name) == earlier
        is_edited = bool(earlier) and not is_logged and not is_bundled
        if is_edited and data == earlier:
            return None  # unrecorded, so that it still counts as edited
        if is_edited or always_back_up:
            backup = replace_with_backup(file, earlier, data, write_atomically)
        else:
            write_atomically(path, data)
        latest = [*files.items(), (str(file), _log_entry(data, by_person))][-MAX_LOG_ENTRIES:]
        with suppress(DynastyError):
            write_data(home.folder / WRITE_LOG_NAME, json.dumps({"format": FORMAT, "files": dict(latest)}, indent=1))
    return backup


def warn_about_backup(backup: Path | None, calls_below_save: int = 0) -> None:
    """Warns of a backup at the user's line. `calls_below_save` is how far below `save` the calling function is."""
    if backup:
        warnings.warn(BackupWarning(error("backup_kept", name=backup.name)), stacklevel=3 + calls_below_save)
