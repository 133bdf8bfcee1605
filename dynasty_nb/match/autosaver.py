"""Decides when a match is written to its autosave, and to which file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..engine import DynastyError, Game
from ..files.paths import file_stamp
from ..files.saves import SaveMetadata
from ..workspace.autosaves import Autosave, Autosaves


@dataclass
class Autosaver:
    """Keeps one match's autosave up to date. The first write replaces the file that the match was `resumed` from."""

    resumed: Path | None
    is_needed: bool  # False before any move, or while another file has this position
    failure: DynastyError | None = None  # why the last write failed
    _folder: Autosaves | None = None
    _file: Autosave | None = None
    _written: object = None  # the moves and metadata that the file holds
    _stamp: object = None  # of the file, just after that write

    def open(self, folder: Autosaves | None) -> None:
        """Chooses a file in `folder`, unless the match already has one."""
        self._folder = folder
        if folder and not self._file:
            self._file = folder.create(self.resumed)

    def switch_to_new_file(self) -> None:
        """Leaves the present file as it is. Later moves go to a new one."""
        self.resumed = None
        self.is_needed = False
        self._file = None
        self._written = None
        self.open(self._folder)

    def has_written(self, path: Path) -> bool:
        """Whether this is the match's file, and nothing else has changed it since."""
        return self._file is not None and self._file.path == path and self._stamp == file_stamp(path)

    def save(self, game: Game, metadata: SaveMetadata) -> None:
        """Writes the game, unless the file already holds it."""
        if self._file and self.is_needed and (self.failure or (game.moves, metadata) != self._written):
            try:
                self._file.write(game, metadata)
                self._written = (game.moves, metadata)
                self._stamp = file_stamp(self._file.path)
                self.failure = None
            except DynastyError as failure:
                self.failure = failure
