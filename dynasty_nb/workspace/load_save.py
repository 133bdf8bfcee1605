"""What `load` and `save` do on `Rules`, `Edition` and `Game`. They use the current workspace, and notify panels."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ..engine import DynastyError, Edition, Extra, Game, PathLike, Rules, error
from ..files.agreements import read_agreement, read_rules_spec
from ..files.edition_warnings import EditionWarning, find_edition_warnings
from ..files.editions import read_edition, serialize_edition
from ..files.paths import as_path, as_write_errors, error_source, exists, locate_file, read_raw_bytes, real_path
from ..files.saves import LoadedGame, read_game, read_save, write_game
from ..files.variants.runner import is_python_file
from . import file_watcher
from .agreement import AgreementFile
from .backups import keep_backup, warn_about_backup, write_user_file
from .home import Home
from .workspace import Workspace

_READERS: dict[str, Callable[[Path], object]] = {
    "agreement": read_rules_spec,
    "edition": read_edition,
    "save": read_save,
}


def _can_read(file: Path, kind: str) -> bool:
    try:
        _READERS[kind](file)
    except DynastyError:
        return False
    return True


@contextmanager
def _expecting(kind: str, path: PathLike) -> Iterator[Path]:
    """Gives the file to load. If it is a sound one of another kind, the error says that, and lists no mistakes."""
    file = locate_file(path)
    try:
        yield file
    except DynastyError as failure:
        if failure.problems[0].id == "read_denied":
            raise  # each reader would wait for the lock again
        if found := next((other for other in _READERS if other != kind and _can_read(file, other)), None):
            with error_source(file):
                raise error(f"file_holds_{found}") from None
        raise


def load_rules(path: PathLike, extras: Sequence[Extra]) -> Rules:
    """Does the work of `Rules.load`. `extras` are the users' rules that the file names."""
    with _expecting("agreement", path) as file:
        return read_agreement(file, extras)


def save_rules(rules: Rules, path: PathLike) -> None:
    """Does the work of `Rules.save`, and warns if the file that it replaces was backed up."""
    warn_about_backup(AgreementFile.from_path(as_path(path), Home.current()).save(rules), calls_below_save=1)


def export_rules(rules: Rules, path: PathLike) -> None:
    """Does the work of `Rules.export`, and warns if the file that it replaces was backed up."""
    from ..files.variants.writer import format_variant  # only now, as playing does not need it

    if not is_python_file(file := as_path(path)):
        raise error("export_ending", suggestion=f"{file.stem or 'variant'}.py")
    warn_about_backup(write_user_file(file, format_variant(rules)), calls_below_save=1)


def load_edition(path: PathLike) -> Edition:
    """Does the work of `Edition.load`, and issues an `EditionWarning` for each likely mistake in the file."""
    with _expecting("edition", path) as file:
        edition = read_edition(file)
    for warning in find_edition_warnings(edition):
        warnings.warn(EditionWarning(DynastyError(warning, source=str(as_path(path)))), stacklevel=3)
    return edition


def save_edition(edition: Edition, path: PathLike) -> None:
    """Does the work of `Edition.save`. A file in the workspace that no scan would find joins the recent editions."""
    backup = write_user_file(path, serialize_edition(edition, as_path(path)))
    workspace = Workspace.current()
    file = real_path(path)
    if file.is_relative_to(workspace.folder) and file not in workspace.editions.scan_folders():
        workspace.recent_editions.add(file, is_last=False)
    file_watcher.notify_listeners()
    warn_about_backup(backup, calls_below_save=1)


def load_game(path: PathLike, extras: Sequence[Extra] = ()) -> LoadedGame:
    """Does the work of `Game.load`, and returns the save's metadata along with the replayed game."""
    with _expecting("save", path) as file:
        return read_game(file, extras)


@as_write_errors()
def _content_to_back_up(file: Path) -> bytes:
    """The file's content, unless it is an unedited save. A save has its own checksum, so no write log is needed."""
    try:
        read_save(file)
    except DynastyError:
        return read_raw_bytes(file) if exists(file) else b""
    return b""


def save_game(game: Game, path: PathLike) -> None:
    """Does the work of `Game.save`. An existing file is backed up, unless it is empty or an unedited save."""
    Home.current().check_writable(file := real_path(path))
    with keep_backup(file, earlier) if (earlier := _content_to_back_up(file)) else nullcontext() as backup:
        write_game(game, as_path(path))
    file_watcher.notify_listeners()
    warn_about_backup(backup, calls_below_save=1)
