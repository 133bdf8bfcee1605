"""The table's own saves. Each table writes a file of its own, so two never overwrite each other."""

from __future__ import annotations

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import DynastyError
from ..engine.files import naming
from ..engine.record import Record, read_record, save_game
from ..teach.storage import home
from ..text import say
from .sitting import Sitting

MOST_LISTED = 30


def folder() -> Path:
    return home() / "games"


class Saved(NamedTuple):
    path: Path
    written: datetime
    record: Record | DynastyError

    @property
    def unfinished(self) -> bool:
        return isinstance(self.record, Record) and not self.record.table.over

    def describe(self, lang: str) -> str:
        when = f"{self.written:%d.%m.%Y %H:%M}" if lang == "ru" else f"{self.written:%Y-%m-%d %H:%M}"
        if isinstance(self.record, DynastyError):
            return say("ui.saved_damaged", lang, when=when)
        return say("ui.saved_game", lang, when=when, names=self.record.players, moves=len(self.record.moves))


def recent_saves() -> list[Saved]:
    """The newest first."""
    dated, saves = [], []
    with suppress(OSError):  # a folder that cannot be read is reported when the table tries to write to it
        for path in folder().glob("*.json"):
            with suppress(FileNotFoundError):  # another table has just resumed it
                dated.append((path.stat().st_mtime, path))
    for moment, path in sorted(dated, reverse=True)[:MOST_LISTED]:
        try:
            with naming(path):
                record: Record | DynastyError = read_record(path)
        except DynastyError as failure:
            record = failure
        saves.append(Saved(path, datetime.fromtimestamp(moment), record))
    return saves


class Autosave:
    def __init__(self, resumed: Path | None = None) -> None:
        self.path = folder() / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.json"
        self._resumed = resumed if resumed and resumed.parent == folder() else None

    def write(self, sitting: Sitting) -> None:
        save_game(sitting.game, self.path, sitting.notes)
        if self._resumed:
            # The new file holds all that the old one did. A table still playing the old one will write it again.
            with suppress(OSError):
                self._resumed.unlink()
            self._resumed = None
