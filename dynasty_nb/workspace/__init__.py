"""The one owner of the user's files: the agreement, boxes, saves, drafts, scores, progress and preferences.

Panels keep no copy of these. They ask the workspace each time, and `changes` tells them when to ask again.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from ..engine.edition import Edition, as_edition
from ..engine.errors import DynastyError
from ..engine.game import Game
from ..engine.hooks import Extra
from ..engine.rules import PathLike, Rules
from ..files.agreements import read_agreement
from ..files.edition_warnings import BoxWarning, doubts_about
from ..files.editions import ENDINGS, content_for, read_edition
from ..files.paths import as_path, content_of, exists, located, real_path
from ..files.saves import Loaded, read_game, read_save, write_game
from ..files.website import website
from ..files.writing import check_writable
from . import file_watcher
from .agreement import AGREEMENT_NAME, Agreement
from .autosaves import Autosaves
from .backups import backed_up, warn_of, write_keeping_edits
from .edition_file import BoxFile
from .file_list import Listing
from .home import home_folder
from .preferences import Preferences
from .progress import Progress
from .quiz_results import QuizMarks
from .recent_editions import LastBox

BoxSource = Edition | PathLike | None  # None is the default edition
GIVEN_BOX = "<given>"  # stands in a record for a box that was made in a cell, and has no file


@dataclass(frozen=True)
class Workspace:
    """`folder` has what users name themselves, shared with the other language's folder; `home` has what we keep."""

    folder: Path
    home: Path

    @staticmethod
    def here() -> Workspace:
        """That of the working folder, with its home in DYNASTY_HOME or else in the user's data folder."""
        return Workspace(site.folder if (site := website()) else real_path("."), home_folder())

    def locate(self, path: PathLike) -> Path:
        """Where a file that the user names is, or will be."""
        return located(path, self.folder)

    def agreement(self, path: PathLike | None = None) -> Agreement:
        """The family's agreement, or the one in another file."""
        if path is None or as_path(path) == Path(AGREEMENT_NAME):
            return Agreement.at(self.folder / AGREEMENT_NAME)
        return Agreement.at(self.locate(path))

    def edition(self, source: BoxSource) -> Edition:
        """The edition itself, or the one now in a file."""
        return read_edition(self.locate(source)) if isinstance(source, str | os.PathLike) else as_edition(source)

    @property
    def clubs_box(self) -> str | None:
        """The box that a club has built into its website. Forms start from it."""
        return site.box if (site := website()) else None

    def files_behind(self, source: BoxSource) -> list[file_watcher.Source]:
        """What to follow so as to notice a change of that edition."""
        return [self.box_file(source)] if isinstance(source, str | os.PathLike) else []

    def box_file(self, path: PathLike) -> BoxFile:
        return BoxFile(real_path(self.locate(path)))

    @property
    def boxes(self) -> Listing:
        return Listing(self.folder, "edition", ENDINGS, self.last_box)

    @property
    def last_box(self) -> LastBox:
        return LastBox(self.home / "last-box.json", self.folder)

    @property
    def other_agreements(self) -> Listing:
        """Those that the user has saved under names of their own."""
        return Listing(self.folder, "agreement", (".toml",))

    @property
    def saves(self) -> Listing:
        """The games that the user has saved under names of their own."""
        return Listing(self.folder, "save", (".json",))

    @property
    def autosaves(self) -> Autosaves:
        return Autosaves(self.home / "games")

    @property
    def progress(self) -> Progress:
        return Progress(self.home / "progress.json")

    @property
    def quiz_marks(self) -> QuizMarks:
        return QuizMarks(self.home / "quiz.json")

    @property
    def preferences(self) -> Preferences:
        return Preferences(self.home / "preferences.json")


# What `save` and `load` do on rules, editions and games. Open panels hear of a save at once.


def load_rules(path: PathLike, extras: Sequence[Extra]) -> Rules:
    return read_agreement(located(path), extras)


def save_rules(rules: Rules, path: PathLike) -> None:
    warn_of(Agreement.at(as_path(path)).save(rules), calls_below_save=1)


def load_edition(path: PathLike) -> Edition:
    edition = read_edition(located(path))
    for doubt in doubts_about(edition):
        warnings.warn(BoxWarning(DynastyError(doubt, source=str(path))), stacklevel=3)
    return edition


def save_edition(edition: Edition, path: PathLike) -> None:
    backup = write_keeping_edits(path, content_for(edition, as_path(path)))
    workspace, file = Workspace.here(), real_path(path)
    if file.is_relative_to(workspace.folder) and file not in workspace.boxes.found_by_name():
        workspace.last_box.keep(file, is_last=False)
    file_watcher.announce()
    warn_of(backup, calls_below_save=1)


def load_game(path: PathLike, extras: Sequence[Extra] = ()) -> Loaded:
    return read_game(located(path), extras)


def _unless_a_save(file: Path) -> bytes:
    """What the file holds, if that is not a save as we wrote it. Its checksum tells, so this needs no record."""
    try:
        read_save(file)
    except DynastyError:
        return content_of(file) if exists(file) else b""
    return b""


def save_game(game: Game, path: PathLike) -> None:
    check_writable(file := real_path(path))
    with backed_up(file, earlier) if (earlier := _unless_a_save(file)) else nullcontext() as backup:
        write_game(game, as_path(path))
    file_watcher.announce()
    warn_of(backup, calls_below_save=1)
