"""The table's own saves. Each table writes a file of its own, so two never overwrite each other."""

from __future__ import annotations

import json
import secrets
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from textwrap import shorten
from typing import ClassVar, NamedTuple
from weakref import WeakValueDictionary

from ..engine import DynastyError, Edition, Extra, Game, Name, error
from ..engine.game import check_player_names
from ..engine.lookahead.guesses import known_scores
from ..files.agreements import RulesSpec, parse_rules_spec
from ..files.paths import FileStamp, exists, file_stamp, stamp_files
from ..files.saves import (
    SaveData,
    SaveMetadata,
    edition_from_save,
    has_same_rules,
    is_continuation_of,
    read_game,
    read_save,
    replay_save,
    write_game,
)
from ..files.writing import delete_file
from ..text import format_datetime, say
from ..text.narrator import display_names
from ..text.variant_changes import built_in_length
from .rules_summary import describe_rules_spec

RESCAN_SECONDS = 10
TIMESTAMP_STEP_SECONDS = 3  # two changes this close together may give a folder the same time, as on FAT
# A larger game would take too long to replay and draw for a list.
MAX_PREVIEW_MOVES = 2_000
MAX_PREVIEW_CITIES = 250
MAX_VARIANT_LENGTH = 1_500  # in characters; a file may name any number of rules


class _Scan(NamedTuple):
    started: float
    folder_stamp: FileStamp
    files: dict[str, FileStamp]


class SavedVariant(NamedTuple):
    """The edition and rules of a saved game.

    `edition` is "short", "full", "long" or another edition's name. `required_extras` are the ids of users' own rules.
    """

    edition: str | Name
    spec: RulesSpec
    required_extras: tuple[str, ...]


class SavePreview(NamedTuple):
    """What every player may know of a saved position. If it was not replayed, it has no `edition` and no `owners`."""

    names: Sequence[str]
    coins: tuple[int, ...]
    scores: tuple[float, ...]
    edition: Edition | None
    owners: Mapping[str, int]


@dataclass(frozen=True)
class SavedGame:
    """One autosave. If it is damaged, `save` is the error and there is no `variant`.

    `known_extras` are the users' rules whose code the workspace has.
    """

    path: Path
    modified: datetime
    save: SaveData | DynastyError
    stamp: FileStamp
    variant: SavedVariant | None = None
    known_extras: tuple[Extra, ...] = ()
    _descriptions: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # by language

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

    @property
    def could_not_be_read(self) -> bool:
        """Whether the system refused to open it. That may pass with no change to the file, so it is tried again."""
        return isinstance(self.save, DynastyError) and self.save.problems[0].id in ("read_denied", "read_failed")

    @cached_property
    def preview(self) -> SavePreview | None:
        """The position, for which the game is replayed once. None if the save turns out to be damaged."""
        save = self.save
        if isinstance(save, DynastyError) or self.variant is None:
            return None
        moves = sum(len(part.moves) + len(part.deals) for part in (*save.earlier, save))
        is_large = moves > MAX_PREVIEW_MOVES or len(save.edition["cities"]) > MAX_PREVIEW_CITIES
        coins_only = SavePreview(save.players, tuple(save.coins), tuple(save.coins), None, {})
        if is_large or not self.has_required_extras(()):
            return coins_only
        try:
            view = replay_save(save, self.known_extras).public_view()
            scores = view.coins if None in known_scores(view) else view.scores
            return SavePreview(save.players, tuple(view.coins), scores, view.edition, dict(view.owners))
        except DynastyError:
            return coins_only if self.variant.required_extras else None  # a user's rule may have changed

    @property
    def scores(self) -> Sequence[float] | None:
        """The players' scores. None if it has house rules, which may change them, and cannot be replayed."""
        if isinstance(self.save, SaveData) and self.variant and not self.variant.spec.extras:
            return self.save.coins
        return self.preview.scores if self.preview and self.preview.edition else None

    def has_required_extras(self, extras: Sequence[Extra]) -> bool:
        """Whether these extras and the known ones include, by id, every user's rule that the game needs."""
        ids = {extra.id for extra in (*self.known_extras, *extras)}
        return self.variant is not None and ids.issuperset(self.variant.required_extras)

    def can_open_with(self, extras: Sequence[Extra]) -> bool:
        """Whether it opens with these extras. A user's rule may have changed, so a game that has one is replayed."""
        if not self.has_required_extras(extras):
            return False
        try:
            if self.variant and self.variant.required_extras:
                read_game(self.path, (*self.known_extras, *extras))
        except DynastyError:
            return False
        return True

    def has_same_config(self, game: Game) -> bool:
        """Whether it has the same players, in whichever language, and the same rules and edition."""
        return (
            isinstance(self.save, SaveData)
            and self.variant is not None
            and has_same_rules(self.save, game.rules)
            and display_names(self.save.players, "en") == display_names(game.names, "en")
            and self.variant.edition == _edition_key(game.edition)
        )

    def is_continuation_of(self, game: Game) -> bool:
        """Whether it is a save of this game, at the same move or a later one."""
        return isinstance(self.save, SaveData) and is_continuation_of(self.save, game) and self.has_same_config(game)

    def describe(self, lang: str) -> str:
        """One line for a list of saves: when, who, how far, and under which edition and rules."""
        if lang not in self._descriptions:
            self._descriptions[lang] = self._describe(lang)
        return self._descriptions[lang]

    def _describe(self, lang: str) -> str:
        when = format_datetime(self.modified, lang)
        if isinstance(self.save, DynastyError) or self.variant is None:
            return say("ui.saved_damaged", lang, when=when)
        key = "ui.saved_game" if self.is_unfinished else "ui.saved_finished"
        game = say(key, lang, when=when, names=display_names(self.save.players, lang), moves=self.move_count)
        return f"{self.mark_if_practice(game, lang)}. {self.describe_variant(lang)}"

    def mark_if_practice(self, words: str, lang: str) -> str:
        """The words, and then "a practice game" or "a practice copy" if it is one."""
        if not self.metadata.practice:
            return words
        return say("ui.saved_copy" if self.metadata.is_copy else "ui.saved_practice", lang, game=words)

    def describe_variant(self, lang: str) -> str:
        """Its edition and rules, and where it opens if it needs a user's own rules. Empty for a damaged save."""
        if self.variant is None:
            return ""
        edition, spec, required_extras = self.variant
        edition_message = "ui.saved_box" if isinstance(edition, Name) else f"ui.saved_{edition}"
        parts = [say(edition_message, lang, name=edition), describe_rules_spec(spec, lang, self.known_extras)]
        if not self.has_required_extras(()):
            parts.append(say("ui.saved_needs", lang, names=required_extras))
        return shorten(". ".join(parts), MAX_VARIANT_LENGTH, placeholder="…")


def copies_last(saves: Sequence[SavedGame]) -> list[SavedGame]:
    """The real games and then the practice copies, each in their given order."""
    return sorted(saves, key=lambda saved: saved.metadata.may_be_copy)


def _edition_key(edition: Edition) -> str | Name:
    return built_in_length(edition) or edition.name


class Autosaves:
    """A folder of autosaves. Each file is read once, and again only when it changes, however many there are."""

    _open: ClassVar[WeakValueDictionary[tuple[Path, tuple[Extra, ...]], Autosaves]] = WeakValueDictionary()
    _kept_alive: ClassVar[deque[Autosaves]] = deque(maxlen=4)  # so that running a cell again does not reread them all

    def __init__(self, folder: Path, extras: tuple[Extra, ...] = ()) -> None:
        self.folder = folder
        self._extras = extras
        self._games: dict[str, SavedGame] = {}  # by file name
        self._editions: dict[str, tuple[SaveData, str | Name]] = {}  # by its JSON: a save that has it, and its key
        self._last_scan: _Scan | None = None

    @classmethod
    def in_folder(cls, folder: Path, extras: tuple[Extra, ...] = ()) -> Autosaves:
        """The same object for everyone who uses that folder and `extras`, so that they share what has been read."""
        autosaves = cls._open.setdefault((folder, extras), cls(folder, extras))
        cls._kept_alive.append(autosaves)
        return autosaves

    def _scan(self) -> _Scan:
        self._last_scan = _Scan(time.time(), file_stamp(self.folder), stamp_files(self.folder, ".json"))
        return self._last_scan

    def stamp(self) -> object:
        """A value that changes when a save does. While no game is being saved, it costs one system call.

        Our writes all change the folder's own stamp. A file that another program edits in place does not, so that is
        noticed within `RESCAN_SECONDS`.
        """
        scan = self._last_scan
        if scan and scan.folder_stamp and scan.folder_stamp == file_stamp(self.folder):
            was_settled = scan.started - scan.folder_stamp[0] / 1e9 > TIMESTAMP_STEP_SECONDS
            if was_settled and 0 <= time.time() - scan.started < RESCAN_SECONDS:
                return scan.files
        return self._scan().files

    def _read(self, path: Path, stamp: FileStamp) -> SavedGame:
        modified = datetime.fromtimestamp(stamp[0] / 1e9)
        try:
            save = read_save(path)
            if len(check_player_names(save.players)) != len(save.coins):
                raise error("save_damaged", place="coins")
            specs = [parse_rules_spec(part.rules) for part in (*save.earlier, save)]
            # Most saves have the same few editions, which are most of their size and of the time to check them.
            if (source := json.dumps(save.edition)) not in self._editions:
                self._editions[source] = (save, _edition_key(edition_from_save(save)))
        except DynastyError as failure:
            return SavedGame(path, modified, DynastyError(*failure.problems, source=failure.source), stamp)
        first, edition = self._editions[source]
        own_extras = dict.fromkeys(ref.id for spec in specs for ref in spec.extras if not ref.is_from_shelf)
        variant = SavedVariant(edition, specs[-1], tuple(own_extras))
        return SavedGame(
            path, modified, save.model_copy(update={"edition": first.edition}), stamp, variant, self._extras
        )

    def recent(self) -> list[SavedGame]:
        """All of them, the newest first. A folder that cannot be read is reported when a table tries to write to it."""
        games = {}
        for name, stamp in self._scan().files.items():
            saved = self._games.get(name)
            is_current = saved is not None and saved.stamp == stamp and not saved.could_not_be_read
            games[name] = saved if saved and is_current else self._read(self.folder / name, stamp)
        self._games = games
        return [games[name] for name in sorted(games, key=lambda name: (games[name].stamp[0], name), reverse=True)]

    def find_resumable(self, game: Game) -> SavedGame | None:
        """The latest unfinished save that opens with this game's extras.

        Real games come before practice copies, and then those with this game's players, rules and edition.
        """
        saves = [saved for saved in self.recent() if saved.is_unfinished]
        saves.sort(key=lambda saved: (saved.metadata.may_be_copy, not saved.has_same_config(game)))
        return next((saved for saved in saves if saved.can_open_with(game.rules.extras)), None)

    def delete(self, saved: SavedGame) -> None:
        """Deletes a save, unless it has changed since it was listed."""
        if exists(saved.path) and file_stamp(saved.path) != saved.stamp:
            raise error("save_moved_on")
        delete_file(saved.path)

    def create(self, resumed: Path | None = None) -> Autosave:
        """A new file for a table, which will replace the autosave that the table `resumed`."""
        path = self.folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.json"
        return Autosave(path, resumed if resumed and resumed.parent == self.folder else None)


class Autosave:
    """The file of one table. After the first write, the autosave that it `resumed` is deleted."""

    def __init__(self, path: Path, resumed: Path | None) -> None:
        self.path = path
        self._resumed = resumed
        self._resumed_stamp = file_stamp(resumed) if resumed else None

    def write(self, game: Game, metadata: SaveMetadata) -> None:
        write_game(game, self.path, metadata)
        # The new file holds all that the old one did, unless another table has played on in that one.
        if self._resumed and file_stamp(self._resumed) == self._resumed_stamp:
            with suppress(DynastyError):
                delete_file(self._resumed)
        self._resumed = None
