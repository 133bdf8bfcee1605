"""The one owner of the user's files: the agreement, boxes, saves, drafts, scores, progress and preferences.

Panels keep no copy of these. They ask the workspace each time, and `changes` tells them when to ask again.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from ..engine.edition import Edition, as_edition
from ..engine.errors import DynastyError
from ..engine.game import Game
from ..engine.hooks import Extra
from ..engine.rules import PathLike, Rules
from ..files.agreements import read_agreement
from ..files.edition_warnings import EditionWarning, find_edition_warnings
from ..files.editions import EDITION_SUFFIXES, read_edition, serialize_edition
from ..files.paths import as_path, exists, locate_file, read_raw_bytes, real_path
from ..files.saves import LoadedGame, read_game, read_save, write_game
from ..files.website import Website, current_website
from ..files.writing import check_writable
from . import file_watcher
from .agreement import AGREEMENT_NAME, AgreementFile
from .autosaves import Autosaves
from .backups import keep_backup, warn_about_backup, write_user_file
from .edition_file import EditionFile
from .file_list import FileList
from .home import home_folder
from .preferences import Preferences
from .progress import Progress
from .quiz_results import QuizResults
from .recent_editions import RecentEditions

EditionSource = Edition | PathLike | None  # None is the default edition
IN_MEMORY_EDITION = "<given>"  # stands in a record for a box that was made in a cell, and has no file


@dataclass(frozen=True)
class Workspace:
    """Where one user's files are.

    `folder` has the files that the user names, and `home` our own records. `site` is set in a visitor's browser.
    """

    folder: Path
    home: Path
    site: Website | None = field(default=None, compare=False)

    @staticmethod
    def current() -> Workspace:
        """That of the working folder, with its home in DYNASTY_HOME or else in the user's data folder."""
        site = current_website()
        return Workspace(site.folder if site else real_path("."), home_folder(), site)

    def locate(self, path: PathLike) -> Path:
        """Where a file that the user names is, or will be."""
        return locate_file(path, self.folder)

    def agreement(self, path: PathLike | None = None) -> AgreementFile:
        """The family's agreement, or the one in another file."""
        if path is None or as_path(path) == Path(AGREEMENT_NAME):
            return AgreementFile.from_path(self.folder / AGREEMENT_NAME)
        return AgreementFile.from_path(self.locate(path))

    def edition(self, source: EditionSource) -> Edition:
        """The edition itself, or the one now in a file."""
        return read_edition(self.locate(source)) if isinstance(source, str | os.PathLike) else as_edition(source)

    @property
    def club_edition(self) -> str | None:
        """The box that a club has built into its website. Forms start from it."""
        return self.site.edition_file if self.site else None

    def sources_to_watch(self, source: EditionSource) -> list[file_watcher.Watchable]:
        """What to follow so as to notice a change of that edition."""
        return [self.edition_file(source)] if isinstance(source, str | os.PathLike) else []

    def edition_file(self, path: PathLike) -> EditionFile:
        return EditionFile(real_path(self.locate(path)))

    @property
    def editions(self) -> FileList:
        return FileList(self.folder, "edition", EDITION_SUFFIXES, self.recent_editions)

    @property
    def recent_editions(self) -> RecentEditions:
        return RecentEditions(self.home / "last-box.json", self.folder)

    @property
    def other_agreements(self) -> FileList:
        """Those that the user has saved under names of their own."""
        return FileList(self.folder, "agreement", (".toml",))

    @property
    def saves(self) -> FileList:
        """The games that the user has saved under names of their own."""
        return FileList(self.folder, "save", (".json",))

    @property
    def autosaves(self) -> Autosaves:
        return Autosaves(self.home / "games")

    @property
    def progress(self) -> Progress:
        return Progress(self.home / "progress.json")

    @property
    def quiz_results(self) -> QuizResults:
        return QuizResults(self.home / "quiz.json")

    @property
    def preferences(self) -> Preferences:
        return Preferences(self.home / "preferences.json")


# What `save` and `load` do on rules, editions and games. Open panels hear of a save at once.


def load_rules(path: PathLike, extras: Sequence[Extra]) -> Rules:
    return read_agreement(locate_file(path), extras)


def save_rules(rules: Rules, path: PathLike) -> None:
    warn_about_backup(AgreementFile.from_path(as_path(path)).save(rules), calls_below_save=1)


def load_edition(path: PathLike) -> Edition:
    edition = read_edition(locate_file(path))
    for warning in find_edition_warnings(edition):
        warnings.warn(EditionWarning(DynastyError(warning, source=str(path))), stacklevel=3)
    return edition


def save_edition(edition: Edition, path: PathLike) -> None:
    backup = write_user_file(path, serialize_edition(edition, as_path(path)))
    workspace = Workspace.current()
    file = real_path(path)
    if file.is_relative_to(workspace.folder) and file not in workspace.editions.scan_folders():
        workspace.recent_editions.add(file, is_last=False)
    file_watcher.notify_listeners()
    warn_about_backup(backup, calls_below_save=1)


def load_game(path: PathLike, extras: Sequence[Extra] = ()) -> LoadedGame:
    return read_game(locate_file(path), extras)


def _content_to_back_up(file: Path) -> bytes:
    """What the file holds, if that is not a save as we wrote it. Its checksum tells, so this needs no record."""
    try:
        read_save(file)
    except DynastyError:
        return read_raw_bytes(file) if exists(file) else b""
    return b""


def save_game(game: Game, path: PathLike) -> None:
    check_writable(file := real_path(path))
    with keep_backup(file, earlier) if (earlier := _content_to_back_up(file)) else nullcontext() as backup:
        write_game(game, as_path(path))
    file_watcher.notify_listeners()
    warn_about_backup(backup, calls_below_save=1)
