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
from ..files.agreements import RulesSpec, parse_rules_spec
from ..files.paths import exists, file_stamp, list_files
from ..files.saves import (
    SaveData,
    SaveMetadata,
    edition_from_save,
    is_continuation_of,
    read_game,
    read_save,
    rules_to_data,
    write_game,
)
from ..shelf.registry import SHELF_PREFIX
from ..text import format_datetime, say
from ..text.narrator import display_names
from .rules_summary import describe_rules_spec

CACHE_SIZE = 2000  # saves, so that listing them again reads only what has changed


class SavedVariant(NamedTuple):
    """What a saved game is played by. `edition` is one of our lengths or another box's name; `required_extras` are a
    cell's rules.
    """

    edition: str | Name
    spec: RulesSpec
    required_extras: tuple[str, ...]


class SavedGame(NamedTuple):
    """A save that is damaged has no `variant`."""

    path: Path
    modified: datetime
    save: SaveData | DynastyError
    stamp: object
    variant: SavedVariant | None = None

    @property
    def metadata(self) -> SaveMetadata:
        return self.save.table if isinstance(self.save, SaveData) else SaveMetadata()

    @property
    def move_count(self) -> int:
        return len(self.save.moves) if isinstance(self.save, SaveData) else 0

    @property
    def is_unfinished(self) -> bool:
        return isinstance(self.save, SaveData) and not self.save.table.over

    @property
    def is_damaged(self) -> bool:
        return isinstance(self.save, DynastyError)

    def has_required_extras(self, extras: Sequence[Extra]) -> bool:
        """Whether each rule that it needs from a cell has a namesake among these."""
        return self.variant is not None and {extra.id for extra in extras}.issuperset(self.variant.required_extras)

    def can_open_with(self, extras: Sequence[Extra]) -> bool:
        """A cell's rule may have been rewritten since, so a game that needs one is played through."""
        if not self.has_required_extras(extras):
            return False
        try:
            if self.variant and self.variant.required_extras:
                read_game(self.path, extras)
        except DynastyError:
            return False
        return True

    def has_same_config(self, game: Game) -> bool:
        """Whether it has the same players, in whichever language, and the same rules and box."""
        return (
            isinstance(self.save, SaveData)
            and self.variant is not None
            and display_names(self.save.players, "en") == display_names(game.names, "en")
            and self.save.rules == rules_to_data(game.rules)
            and self.variant.edition == _edition_key(game.edition)
        )

    def is_continuation_of(self, game: Game) -> bool:
        """Whether it is that very game, as it stands or played further."""
        return isinstance(self.save, SaveData) and is_continuation_of(self.save, game) and self.has_same_config(game)

    def describe(self, lang: str) -> str:
        when = format_datetime(self.modified, lang)
        if isinstance(self.save, DynastyError) or self.variant is None:
            return say("ui.saved_damaged", lang, when=when)
        box, terms, needs = self.variant
        key = "ui.saved_game" if self.is_unfinished else "ui.saved_finished"
        game = say(key, lang, when=when, names=display_names(self.save.players, lang), moves=self.move_count)
        if self.metadata.practice:
            game = say("ui.saved_copy" if self.metadata.is_copy else "ui.saved_practice", lang, game=game)
        box_name = say("ui.saved_box", lang, name=box) if isinstance(box, Name) else say(f"ui.saved_{box}", lang)
        parts = [game, box_name, describe_rules_spec(terms, lang)]
        if needs:
            parts.append(say("ui.saved_needs", lang, names=needs))
        return ". ".join(parts)


def _edition_key(edition: Edition) -> str | Name:
    ours = {"short": Edition.short, "full": Edition.default, "long": Edition.long}
    return next((length for length, box in ours.items() if box() == edition), edition.name)


@lru_cache(maxsize=CACHE_SIZE)
def _read_cached(path: Path, _stamp: object) -> tuple[SaveData, SavedVariant]:
    save = read_save(path)
    terms = [parse_rules_spec(part.rules) for part in (*save.earlier, save)]
    needs = dict.fromkeys(named.id for each in terms for named in each.extras if not named.id.startswith(SHELF_PREFIX))
    return save, SavedVariant(_edition_key(edition_from_save(save)), terms[-1], tuple(needs))


@dataclass(frozen=True)
class Autosaves:
    folder: Path

    def stamp(self) -> object:
        return {path: file_stamp(path) for path in list_files(self.folder, ".json")}

    def recent(self) -> list[SavedGame]:
        """All of them, the newest first. A folder that cannot be read is reported when a table tries to write to it."""
        dated = []
        saves = []
        for path in list_files(self.folder, ".json"):
            with suppress(OSError):  # another table has just resumed it
                dated.append((path.stat().st_mtime, path))
        for written, path in sorted(dated, reverse=True):
            stamp = file_stamp(path)
            when = datetime.fromtimestamp(written)
            try:
                save, variant = _read_cached(path, stamp)
                saves.append(SavedGame(path, when, save, stamp, variant))
            except DynastyError as failure:
                saves.append(SavedGame(path, when, failure, stamp))
        return saves

    def recent_copies_last(self) -> list[SavedGame]:
        """The real games, the newest first, and then the practice copies."""
        return sorted(self.recent(), key=lambda saved: saved.metadata.may_be_copy)

    def find_resumable(self, game: Game) -> SavedGame | None:
        """The latest unfinished game that opens at this game's table: a real one if any, and one like it if any."""
        saves = [saved for saved in self.recent() if saved.is_unfinished]
        saves.sort(key=lambda saved: (saved.metadata.may_be_copy, not saved.has_same_config(game)))
        return next((saved for saved in saves if saved.can_open_with(game.rules.extras)), None)

    def delete(self, saved: SavedGame) -> None:
        """Refuses if a table has played on in the game since it was listed."""
        if exists(saved.path) and file_stamp(saved.path) != saved.stamp:
            raise error("save_moved_on")
        try:
            saved.path.unlink(missing_ok=True)
        except OSError as cause:
            raise error("not_deleted", path=saved.path, reason=cause.strerror) from cause

    def create(self, resumed: Path | None = None) -> Autosave:
        path = self.folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.json"
        return Autosave(path, resumed if resumed and resumed.parent == self.folder else None)


class Autosave:
    """One table's file, which takes over from the autosave that it `resumed`."""

    def __init__(self, path: Path, resumed: Path | None) -> None:
        self.path = path
        self._resumed = resumed
        self._resumed_stamp = file_stamp(resumed) if resumed else None

    def write(self, game: Game, notes: SaveMetadata) -> None:
        write_game(game, self.path, notes)
        # The new file holds all that the old one did, unless another table has played on in that one.
        if self._resumed and file_stamp(self._resumed) == self._resumed_stamp:
            with suppress(OSError):
                self._resumed.unlink()
        self._resumed = None
