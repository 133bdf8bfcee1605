"""The `Workspace` class, from which every other object of this package is reached."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..engine import Edition, Extra, PathLike
from ..engine.edition import as_edition
from ..files.editions import EDITION_SUFFIXES, read_edition
from ..files.paths import as_path, locate_file, real_path
from ..files.variants.runner import Variant
from ..files.website import Website
from . import file_watcher
from .agreement import AGREEMENT_NAME, AgreementFile, variant_agreement_name
from .autosaves import Autosaves
from .backups import write_user_file
from .edition_file import EditionFile
from .file_list import FileList
from .home import Home
from .preferences import Preferences
from .progress import Progress
from .puzzle_progress import PuzzleProgress
from .quiz_results import QuizResults
from .recent_editions import RecentEditions

EditionSource = Edition | PathLike | None  # None is the default edition
IN_MEMORY_EDITION = "<given>"  # stored in place of a file name for an edition that was made in a cell


@dataclass(frozen=True)
class Workspace:
    """Where one user's files are.

    `folder` has the files that the user names, and `home` our own records. `site` is set in a visitor's browser.
    A `variant` from the command line takes the place of the family's agreement, and supplies the code of its rules.
    """

    folder: Path
    home: Path
    site: Website | None = field(default=None, compare=False)
    variant: Variant | None = field(default=None, compare=False)

    @staticmethod
    def current() -> Workspace:
        """The workspace of whoever runs this process: the working folder, and `Home.current()`."""
        home = Home.current()
        return Workspace(home.site.folder if home.site else real_path("."), home.folder, home.site)

    @property
    def _own_home(self) -> Home:
        return Home(self.home, self.site)

    def lock(self) -> AbstractContextManager[None]:
        """Hold this from reading one of the user's files until it has been rewritten."""
        return self._own_home.lock()

    def write_file(self, path: PathLike, content: str | bytes) -> Path | None:
        """Writes a file that the user has named. If a person had edited it, returns the path of its backup."""
        return write_user_file(self.folder / as_path(path), content, self._own_home)

    def locate(self, path: PathLike) -> Path:
        """Where a file that the user names is, or will be."""
        return locate_file(path, self.folder)

    def agreement(self, path: PathLike | None = None) -> AgreementFile:
        """The agreement in force, or the one in a file."""
        if path is None and self.variant:
            file = self.locate(variant_agreement_name(self.variant))
            return AgreementFile(file, (), self._own_home, self.extras, self.variant)
        if path is None or as_path(path) == Path(AGREEMENT_NAME):
            return AgreementFile.from_path(self.folder / AGREEMENT_NAME, self._own_home, self.extras)
        return AgreementFile.from_path(self.locate(path), self._own_home, self.extras)

    @property
    def extras(self) -> tuple[Extra, ...]:
        """The rules written in code that this user's agreements and saves may name."""
        return tuple(extra for extra in self.variant.rules.extras if not extra.is_from_shelf) if self.variant else ()

    def edition(self, source: EditionSource) -> Edition:
        """The edition itself, or the one now in a file."""
        return read_edition(self.locate(source)) if isinstance(source, str | os.PathLike) else as_edition(source)

    @property
    def club_edition(self) -> str | None:
        """The name of the edition file that a club has built into its website. Forms select it by default."""
        return self.site.edition_file if self.site else None

    def sources_to_watch(self, source: EditionSource) -> list[file_watcher.Watchable]:
        """What to give `file_watcher.watch` to notice changes to that edition."""
        return [self.edition_file(source)] if isinstance(source, str | os.PathLike) else []

    def edition_file(self, path: PathLike) -> EditionFile:
        """An edition file for the editor to open and save."""
        return EditionFile(real_path(self.locate(path)), self._own_home)

    @property
    def editions(self) -> FileList:
        """The user's edition files."""
        return FileList(self.folder, "edition", EDITION_SUFFIXES, self.recent_editions)

    @property
    def recent_editions(self) -> RecentEditions:
        return RecentEditions(self.home / "last-box.json", self.folder, site=self.site)

    @property
    def other_agreements(self) -> FileList:
        """The agreements that the user has saved under other names than agreement.toml."""
        return FileList(self.folder, "agreement", (".toml",))

    @property
    def saves(self) -> FileList:
        """The games that the user has saved under names of their own."""
        return FileList(self.folder, "save", (".json",))

    @cached_property
    def autosaves(self) -> Autosaves:
        """The games that tables have saved by themselves."""
        return Autosaves.in_folder(self.home / "games", self.extras)

    @property
    def progress(self) -> Progress:
        return Progress(self.home / "progress.json", site=self.site)

    @property
    def puzzle_progress(self) -> PuzzleProgress:
        return PuzzleProgress(self.home / "puzzles.json", site=self.site)

    @property
    def quiz_results(self) -> QuizResults:
        return QuizResults(self.home / "quiz.json", site=self.site)

    @property
    def preferences(self) -> Preferences:
        return Preferences(self.home / "preferences.json", site=self.site)
