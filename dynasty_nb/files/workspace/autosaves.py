"""The table's own saves. Each table writes a file of its own, so two never overwrite each other."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import DynastyError, error
from ...engine.game import Game
from ...text import moment, say
from ...text.log import shown_names
from ..paths import exists, files_in, stamp_of
from ..saves import Save, TableNotes, read_save, rules_data, write_game

MOST_REMEMBERED = 2000  # saves, so that listing them again reads only what has changed


class Saved(NamedTuple):
    path: Path
    written: datetime
    save: Save | DynastyError
    stamp: object

    @property
    def unfinished(self) -> bool:
        return isinstance(self.save, Save) and not self.save.table.over

    @property
    def is_damaged(self) -> bool:
        return isinstance(self.save, DynastyError)

    def is_like(self, game: Game) -> bool:
        """Whether it has the same players and rules."""
        rules = rules_data(game.rules)
        return isinstance(self.save, Save) and tuple(self.save.players) == game.names and self.save.rules == rules

    def describe(self, lang: str) -> str:
        when = moment(self.written, lang)
        if isinstance(self.save, DynastyError):
            return say("ui.saved_damaged", lang, when=when)
        return say(
            "ui.saved_game" if self.unfinished else "ui.saved_finished",
            lang,
            when=when,
            names=shown_names(self.save.players, lang),
            moves=len(self.save.moves),
        )


@lru_cache(maxsize=MOST_REMEMBERED)
def _read(path: Path, _stamp: object) -> Save:
    return read_save(path)


@dataclass(frozen=True)
class Autosaves:
    folder: Path

    def stamp(self) -> object:
        return {path: stamp_of(path) for path in files_in(self.folder, ".json")}

    def recent(self) -> list[Saved]:
        """All of them, the newest first. A folder that cannot be read is reported when a table tries to write to it."""
        dated, saves = [], []
        for path in files_in(self.folder, ".json"):
            with suppress(OSError):  # another table has just resumed it
                dated.append((path.stat().st_mtime, path))
        for written, path in sorted(dated, reverse=True):
            stamp = stamp_of(path)
            try:
                save: Save | DynastyError = _read(path, stamp)
            except DynastyError as failure:
                save = failure
            saves.append(Saved(path, datetime.fromtimestamp(written), save, stamp))
        return saves

    def worth_resuming(self, game: Game) -> Saved | None:
        """The latest unfinished game, or better, the latest of those with the same players and rules."""
        saves = [saved for saved in self.recent() if saved.unfinished]
        return next((saved for saved in saves if saved.is_like(game)), saves[0] if saves else None)

    def delete(self, saved: Saved) -> None:
        """Refuses if a table has played on in the game since it was listed."""
        if exists(saved.path) and stamp_of(saved.path) != saved.stamp:
            raise error("save_moved_on")
        try:
            saved.path.unlink(missing_ok=True)
        except OSError as cause:
            raise error("not_deleted", path=saved.path, reason=cause.strerror) from cause

    def new(self, resumed: Path | None = None) -> Autosave:
        path = self.folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.json"
        return Autosave(path, resumed if resumed and resumed.parent == self.folder else None)


class Autosave:
    """One table's file, which takes over from the autosave that it `resumed`."""

    def __init__(self, path: Path, resumed: Path | None) -> None:
        self.path, self._resumed = path, resumed
        self._resumed_stamp = stamp_of(resumed) if resumed else None

    def write(self, game: Game, notes: TableNotes) -> None:
        write_game(game, self.path, notes)
        # The new file holds all that the old one did, unless another table has played on in that one.
        if self._resumed and stamp_of(self._resumed) == self._resumed_stamp:
            with suppress(OSError):
                self._resumed.unlink()
        self._resumed = None
