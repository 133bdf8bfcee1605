"""The table's own saves. Each table writes a file of its own, so two never overwrite each other."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..engine.game import Game
from ..engine.hooks import Extra
from ..engine.names import Name
from ..files.agreements import Terms, terms_in
from ..files.paths import exists, files_in, stamp_of
from ..files.saves import Save, TableNotes, edition_of, goes_on_from, read_game, read_save, rules_data, write_game
from ..shelf.registry import PREFIX
from ..text import moment, say
from ..text.narrator import shown_names
from .rules_summary import terms_text

MOST_REMEMBERED = 2000  # saves, so that listing them again reads only what has changed


class Variant(NamedTuple):
    """What a saved game is played by. `box` is one of our lengths or another box's name; `needs` are a cell's rules."""

    box: str | Name
    terms: Terms
    needs: tuple[str, ...]


class Saved(NamedTuple):
    """A save that is damaged has no `variant`."""

    path: Path
    written: datetime
    save: Save | DynastyError
    stamp: object
    variant: Variant | None = None

    @property
    def notes(self) -> TableNotes:
        return self.save.table if isinstance(self.save, Save) else TableNotes()

    @property
    def moves(self) -> int:
        return len(self.save.moves) if isinstance(self.save, Save) else 0

    @property
    def unfinished(self) -> bool:
        return isinstance(self.save, Save) and not self.save.table.over

    @property
    def is_damaged(self) -> bool:
        return isinstance(self.save, DynastyError)

    def needs_only(self, extras: Sequence[Extra]) -> bool:
        """Whether each rule that it needs from a cell has a namesake among these."""
        return self.variant is not None and {extra.id for extra in extras}.issuperset(self.variant.needs)

    def opens_with(self, extras: Sequence[Extra]) -> bool:
        """A cell's rule may have been rewritten since, so a game that needs one is played through."""
        if not self.needs_only(extras):
            return False
        try:
            if self.variant and self.variant.needs:
                read_game(self.path, extras)
        except DynastyError:
            return False
        return True

    def is_like(self, game: Game) -> bool:
        """Whether it has the same players, in whichever language, and the same rules and box."""
        return (
            isinstance(self.save, Save)
            and self.variant is not None
            and shown_names(self.save.players, "en") == shown_names(game.names, "en")
            and self.save.rules == rules_data(game.rules)
            and self.variant.box == _box(game.edition)
        )

    def continues(self, game: Game) -> bool:
        """Whether it is that very game, as it stands or played further."""
        return isinstance(self.save, Save) and goes_on_from(self.save, game) and self.is_like(game)

    def describe(self, lang: str) -> str:
        when = moment(self.written, lang)
        if isinstance(self.save, DynastyError) or self.variant is None:
            return say("ui.saved_damaged", lang, when=when)
        box, terms, needs = self.variant
        key = "ui.saved_game" if self.unfinished else "ui.saved_finished"
        game = say(key, lang, when=when, names=shown_names(self.save.players, lang), moves=self.moves)
        if self.notes.practice:
            game = say("ui.saved_copy" if self.notes.is_copy else "ui.saved_practice", lang, game=game)
        box_name = say("ui.saved_box", lang, name=box) if isinstance(box, Name) else say(f"ui.saved_{box}", lang)
        parts = [game, box_name, terms_text(terms, lang)]
        if needs:
            parts.append(say("ui.saved_needs", lang, names=needs))
        return ". ".join(parts)


def _box(edition: Edition) -> str | Name:
    ours = {"short": Edition.short, "full": Edition.default, "long": Edition.long}
    return next((length for length, box in ours.items() if box() == edition), edition.name)


@lru_cache(maxsize=MOST_REMEMBERED)
def _read(path: Path, _stamp: object) -> tuple[Save, Variant]:
    save = read_save(path)
    terms = [terms_in(part.rules) for part in (*save.earlier, save)]
    needs = dict.fromkeys(named.id for each in terms for named in each.extras if not named.id.startswith(PREFIX))
    return save, Variant(_box(edition_of(save)), terms[-1], tuple(needs))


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
            stamp, when = stamp_of(path), datetime.fromtimestamp(written)
            try:
                save, variant = _read(path, stamp)
                saves.append(Saved(path, when, save, stamp, variant))
            except DynastyError as failure:
                saves.append(Saved(path, when, failure, stamp))
        return saves

    def real_first(self) -> list[Saved]:
        """The real games, the newest first, and then the practice copies."""
        return sorted(self.recent(), key=lambda saved: saved.notes.may_be_copy)

    def worth_resuming(self, game: Game) -> Saved | None:
        """The latest unfinished game that opens at this game's table: a real one if any, and one like it if any."""
        saves = [saved for saved in self.recent() if saved.unfinished]
        saves.sort(key=lambda saved: (saved.notes.may_be_copy, not saved.is_like(game)))
        return next((saved for saved in saves if saved.opens_with(game.rules.extras)), None)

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
