"""Copies of files that were replaced, kept beside them (my-box.backup-1.toml), and the rule for when to keep one."""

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

from ..engine.errors import DynastyError, error
from ..engine.rules import PathLike
from ..files.paths import exists, read_raw_bytes, real_path
from ..files.reading import check_format, read_json
from ..files.website import current_website
from ..files.writing import check_writable, to_bytes, write_atomically, write_data
from .home import home_folder, lock_home

WRITE_LOG_NAME = "written.json"  # in the home folder: for each file, who wrote it last, and its checksum then
FORMAT = 1
MAX_LOG_ENTRIES = 500


class BackupWarning(UserWarning):
    """A file that had been edited was replaced, and a copy of it was kept."""


def is_backup(path: Path) -> bool:
    return re.search(r"\.backup-\d+$", path.stem) is not None


@contextmanager
def keep_backup(path: Path, earlier: bytes) -> Iterator[Path]:
    """Keeps the `earlier` content, unless the write within fails. A backup that holds it already is used again."""
    check_writable(path)
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in itertools.count(1))
    backup = next(name for name in names if not exists(name) or (name.is_file() and read_raw_bytes(name) == earlier))
    if is_new := not exists(backup):
        write_atomically(backup, earlier)
        with suppress(OSError):  # memory sticks and network drives may keep no modes
            shutil.copymode(path, backup)
    try:
        yield backup
    except DynastyError:
        if is_new:
            backup.unlink()
        raise


def replace_with_backup(
    path: Path, earlier: bytes, content: bytes, write: Callable[[Path, bytes], None] = write_data
) -> Path:
    """Returns where the `earlier` content was put."""
    with keep_backup(path, earlier) as backup:
        write(path, content)
    return backup


def _log_entry(content: bytes, by_person: bool) -> dict[str, str]:
    return {"by": "person" if by_person else "code", "checksum": hashlib.sha256(content).hexdigest()}


def _read_write_log(record: Path) -> dict[str, object]:
    """Without the record every file counts as edited, which loses nothing."""
    with suppress(DynastyError):
        check_format(data := read_json(record), FORMAT)
        if isinstance(files := data.get("files"), dict):
            return files
    return {}


def _is_edited(file: Path, content: bytes, entry: object, by_person: bool) -> bool:
    is_built_in = (site := current_website()) is not None and site.bundled_files.get(file.name) == content
    return (
        bool(content) and not is_built_in and entry not in (_log_entry(content, False), _log_entry(content, by_person))
    )


def write_user_file(
    path: PathLike, content: str | bytes, *, by_person: bool = False, always_back_up: bool = False
) -> Path | None:
    """Writes a file that the user has named. Returns the backup, if that has replaced a person's work.

    A file is a person's work unless it is exactly as code last wrote it. So is one that is saved `by_person`, in a
    form: code keeps a backup of it, and a form, which has shown it, does not.
    """
    check_writable(file := real_path(path))
    data = to_bytes(content)
    backup = None
    with lock_home(home := home_folder()):
        files = _read_write_log(home / WRITE_LOG_NAME)
        earlier = read_raw_bytes(file) if exists(file) else b""
        is_edited = _is_edited(file, earlier, files.pop(str(file), None), by_person)
        if is_edited and data == earlier:
            return None  # unrecorded, so that it still counts as edited
        if is_edited or always_back_up:
            backup = replace_with_backup(file, earlier, data, write_atomically)
        else:
            write_atomically(path, data)
        latest = [*files.items(), (str(file), _log_entry(data, by_person))][-MAX_LOG_ENTRIES:]
        with suppress(DynastyError):
            write_data(home / WRITE_LOG_NAME, json.dumps({"format": FORMAT, "files": dict(latest)}, indent=1))
    return backup


def warn_about_backup(backup: Path | None, calls_below_save: int = 0) -> None:
    """Tells the caller of a `save` method."""
    if backup:
        warnings.warn(BackupWarning(error("backup_kept", name=backup.name)), stacklevel=3 + calls_below_save)
