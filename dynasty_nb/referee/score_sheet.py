"""The referee's stored record of a physical game, with undo and redo.

It stores states of the board and not moves, as the players may change the rules during a game. While a trick is being
entered, each input has its own entry; they become one entry when the trick is scored. Undone entries are stored too.

Format 3 adds the rules' marks and secrets, and the notes from which a finished game is measured.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ..engine import DynastyError, Edition, error
from ..engine.game import MAX_PLAYERS
from ..engine.hooks.labels import MAX_MARK_LENGTH, Label
from ..engine.hooks.secrets import SecretValue
from ..files.literals import MAX_LITERAL_LENGTH, format_literal, parse_literal
from ..files.paths import as_write_errors, error_source, exists, file_stamp, read_raw_bytes
from ..files.reading import check_format, read_json
from ..files.writing import delete_file, write_data
from ..workspace import IN_MEMORY_EDITION, EditionSource, Workspace
from ..workspace.backups import replace_with_backup
from .board import BoardState, Ending, GameNotes, TrickNotes
from .finished_games import (
    Count,
    FinishedGame,
    GameId,
    Names,
    Number,
    StoredTrickNotes,
    finished_game_path,
    summarize_game,
    write_finished_game,
)
from .scorekeeper import START_ACTION, TrickInput
from .secrets import PhysicalSecret, ToldSecret

FORMAT = 3
MAX_ENTRIES = 300
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_PLAYERS)]
MarkText = Annotated[StrictStr, Field(max_length=MAX_MARK_LENGTH)]
StoredValue = StrictStr | StrictInt


class ScoreEntry(NamedTuple):
    """One state of the game. `log_lines` describe, in each language, what led to its `score`.

    `pending_trick` is what has been entered of the next trick. Its `action` is empty while only the winner is known.
    """

    names: tuple[str, ...]
    edition_key: str
    score: BoardState = BoardState()
    log_lines: Mapping[str, list[str]] = {}
    pending_trick: TrickInput | None = None

    @property
    def is_partial(self) -> bool:
        """Whether the entry only records one more input of an unfinished trick."""
        return self.pending_trick is not None and not self.log_lines

    def without_seat(self, gone: int) -> ScoreEntry:
        """The entry after a player has left."""
        names = (*self.names[:gone], *self.names[gone + 1 :])
        return ScoreEntry(names, self.edition_key, self.score.without_seat(gone))


class _StoredModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredTrick(_StoredModel):
    winner: Seat
    action: str
    raises: tuple[Count, ...]
    said: tuple[StrictStr | Annotated[StrictInt, Field(ge=1, le=6)] | tuple[Count, StoredValue | None], ...]

    def to_input(self) -> TrickInput:
        said = tuple(ToldSecret(*each) if isinstance(each, tuple) else each for each in self.said)
        return TrickInput(self.winner, self.action, self.raises, said)


class _StoredSecret(_StoredModel):
    number: Count
    seat: Seat
    name: str
    rule: str
    options: tuple[StoredValue | tuple[StrictStr, StrictStr], ...] = Field(min_length=1)  # a pair has the Russian
    draw: Count
    value: StoredValue | None

    def to_secret(self) -> PhysicalSecret:
        options = tuple(Label(*each) if isinstance(each, tuple) else each for each in self.options)
        return PhysicalSecret(self.number, self.seat, self.name, self.rule, options, self.draw).with_value(self.value)


class _StoredNotes(_StoredModel):
    id: GameId
    rules: str
    setting: Count
    starts: tuple[str, ...] | None
    is_mixed: StrictBool
    last_trick: StoredTrickNotes | None
    ending: tuple[str, tuple[Number, ...] | None] | None

    def to_notes(self) -> GameNotes:
        last_trick = TrickNotes(*self.last_trick) if self.last_trick else None
        ending = Ending(*self.ending) if self.ending else None
        return GameNotes(self.id, self.rules, self.setting, self.starts, self.is_mixed, last_trick, ending)


class _StoredEntry(_StoredModel):
    names: Names
    edition_key: str = Field(min_length=1, alias="box")
    log_lines: dict[str, list[str]] = Field(alias="told")
    coins: tuple[Count, ...]
    tax: tuple[Count, ...]
    owners: dict[str, Seat]
    yarlyk: Seat | None
    time: Count
    won: tuple[str, ...]
    tricks: Count
    is_set_up: StrictBool
    is_over: StrictBool
    memory: str = Field(max_length=MAX_LITERAL_LENGTH)
    marks: tuple[tuple[StrictStr | Seat | None, MarkText, MarkText, StrictStr], ...] = ()  # place, texts and rule
    secrets: tuple[_StoredSecret, ...] = ()
    setup_rules_run: tuple[str, ...] | None = None
    has_manual_rules: StrictBool = False
    notes: _StoredNotes | None = None
    pending_trick: _StoredTrick | None = Field(None, alias="deed")


class _StoredSheet(_StoredModel):
    format: int
    entries: list[_StoredEntry] = Field(min_length=1)
    undone: list[_StoredEntry] = []
    pending_trick: _StoredTrick | None = Field(None, alias="deed")  # only in format 1


def _entry_from_stored(stored: _StoredEntry) -> ScoreEntry:
    score = BoardState(**stored.model_dump(include=set(BoardState._fields)))._replace(
        memory=parse_literal(stored.memory),
        marks={place: Label(*label) for place, *label in stored.marks},
        secrets=tuple(secret.to_secret() for secret in stored.secrets),
        notes=stored.notes.to_notes() if stored.notes else None,
    )
    trick = stored.pending_trick.to_input() if stored.pending_trick else None
    return ScoreEntry(stored.names, stored.edition_key, score, stored.log_lines, trick)


def _secret_to_data(secret: PhysicalSecret) -> dict[str, object]:
    def with_russian(option: SecretValue) -> object:
        return (option, option.ru) if isinstance(option, Label) else option

    return secret._asdict() | {"options": [*map(with_russian, secret.options)]}


def _entry_to_data(entry: ScoreEntry) -> dict[str, object]:
    names, edition_key, score, log_lines, trick = entry
    board = score._asdict() | {
        "memory": format_literal(score.memory) or "None",
        "marks": [(place, label, label.ru, label.rule) for place, label in score.marks.items()],
        "secrets": [*map(_secret_to_data, score.secrets)],
        "notes": score.notes and score.notes._asdict(),
    }
    return {"names": names, "box": edition_key, "told": log_lines, **board, "deed": trick and trick._asdict()}


def _partial_tricks(trick: TrickInput) -> list[TrickInput]:
    """The trick as it was after each input."""
    steps = [trick._replace(said=trick.said[:count]) for count in range(min(len(trick.said), MAX_ENTRIES) + 1)]
    return steps[1:] if trick.action == START_ACTION else [trick._replace(action="", said=()), *steps]


def read_score_sheet(path: Path) -> tuple[list[ScoreEntry], list[ScoreEntry]]:
    """Reads a file's entries and its undone entries. The last undone entry is the next to redo."""
    with error_source(path):
        try:
            data = read_json(path)
            check_format(data, FORMAT)
            sheet = _StoredSheet.model_validate(data)
            entries = [*map(_entry_from_stored, sheet.entries)]
            undone = [*map(_entry_from_stored, sheet.undone)]
        except ValueError as failure:
            if isinstance(failure, DynastyError) and failure.problems[0].id in ("format_newer", "read_denied"):
                raise
            raise error("score_damaged") from None
    steps = _partial_tricks(sheet.pending_trick.to_input()) if sheet.pending_trick else []
    return entries + [entries[-1]._replace(log_lines={}, pending_trick=step) for step in steps], undone


def _summarize(entries: list[ScoreEntry]) -> FinishedGame | None:
    return summarize_game(entries[-1].names, [entry.score for entry in entries]) if entries[-1].score.is_over else None


def find_finished_games(entries: list[ScoreEntry]) -> list[FinishedGame]:
    """The finished games among a sheet's entries, each as it was last corrected."""
    found: dict[str, FinishedGame] = {}
    for count, entry in enumerate(entries, 1):
        if game := _summarize(entries[:count]):
            found[game.id] = game
        elif entry.score.notes and not entry.score.is_over:
            found.pop(entry.score.notes.id, None)
    return list(found.values())


class ScoreSheet:
    """The entries of one game. Each change is written to its file, and is kept in memory even if the write fails.

    A game that ends also gets a file of its own, which follows corrections, and goes if the end is undone.
    """

    def __init__(self, workspace: Workspace, path: Path, first: ScoreEntry) -> None:
        self._workspace = workspace
        self.path = path
        self.entries = [first]
        self.undone: list[ScoreEntry] = []
        self._last_stamp: object = None  # the stamp of the file as it was last read or written here
        self._is_unreadable = False
        self._unwritten_games: dict[str, FinishedGame | None] = {}  # by id; None is to be deleted

    def stamp(self) -> object:
        """A value that changes when the file does."""
        return file_stamp(self.path)

    @property
    def current(self) -> ScoreEntry:
        """The latest entry, which is the state of the game now."""
        return self.entries[-1]

    def reload_if_changed(self) -> bool:
        """Loads what another referee panel has written to the file. Returns whether that changed the entries."""
        if (stamp := self.stamp()) in (self._last_stamp, ()):  # an inaccessible file is reported by the next write
            return False
        self._last_stamp = stamp
        self._is_unreadable = True
        earlier = (self.entries, self.undone)
        self.entries, self.undone = read_score_sheet(self.path)
        self._is_unreadable = False
        return (self.entries, self.undone) != earlier

    def append(self, entry: ScoreEntry) -> None:
        """Adds an entry, and forgets the undone ones."""
        self._commit([*self.entries, entry], [])

    def update_trick(self, trick: TrickInput) -> None:
        """Records one more input of the unfinished trick."""
        if trick != self.current.pending_trick:
            self.append(self.current._replace(log_lines={}, pending_trick=trick))

    def finish_trick(self, score: BoardState, log_lines: Mapping[str, list[str]]) -> None:
        """Replaces the partial entries of the trick with one entry that has its result."""
        kept = len(self.entries)
        while kept > 1 and self.entries[kept - 1].is_partial:
            kept -= 1
        finished = self.current._replace(score=score, log_lines=log_lines, pending_trick=None)
        self._commit([*self.entries[:kept], finished], [])

    def undo(self) -> None:
        """Takes back the latest entry, unless it is the only one."""
        if len(self.entries) > 1:
            self._commit(self.entries[:-1], [*self.undone, self.current])

    def redo(self) -> None:
        """Restores the entry that was undone last, if there is one."""
        if self.undone:
            self._commit([*self.entries, self.undone[-1]], self.undone[:-1])

    def _note_finished_game(self, entries: list[ScoreEntry]) -> None:
        before = self.current.score
        after = entries[-1].score
        if game := _summarize(entries):
            self._unwritten_games[game.id] = game
        elif before.is_over and before.notes and not after.is_over and after != BoardState():
            self._unwritten_games[before.notes.id] = None

    def _write_finished_games(self) -> None:
        """What cannot be written is tried again with the next change, even if a new game has begun by then."""
        for id, game in list(self._unwritten_games.items()):
            path = finished_game_path(self._workspace, id)
            if game:
                try:
                    write_finished_game(path, game)
                except DynastyError as failure:
                    raise error("refereed_game_not_kept", reason=failure) from None
            else:
                delete_file(path)
            del self._unwritten_games[id]

    def _commit(self, entries: list[ScoreEntry], undone: list[ScoreEntry]) -> None:
        with self._workspace.lock():
            if self.reload_if_changed():
                raise error("score_changed_elsewhere")
            self._note_finished_game(entries)
            self.entries = entries[-MAX_ENTRIES:]
            self.undone = undone
            data = {
                "format": FORMAT,
                "entries": [*map(_entry_to_data, self.entries)],
                "undone": [*map(_entry_to_data, undone)],
            }
            content = json.dumps(data).encode()
            try:
                with as_write_errors():
                    if self._is_unreadable and exists(self.path):
                        replace_with_backup(self.path, read_raw_bytes(self.path), content)
                    else:
                        write_data(self.path, content)
            except DynastyError as failure:
                raise error("score_not_kept", reason=failure) from None
            self._last_stamp = self.stamp()
            self._is_unreadable = False
            self._write_finished_games()
        if format_literal(self.current.score.memory) is None:
            raise error("memory_not_kept")


def scores_folder(workspace: Workspace) -> Path:
    """Where every score sheet's file is."""
    return workspace.home / "scores"


def open_score_sheet(workspace: Workspace, first: ScoreEntry, edition: EditionSource) -> ScoreSheet:
    """The score sheet for these names and this edition. Referee panels that have the same ones share its file."""
    has_no_file = first.edition_key == IN_MEMORY_EDITION
    key = repr((first.names, edition.to_data() if has_no_file and isinstance(edition, Edition) else first.edition_key))
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
    return ScoreSheet(workspace, scores_folder(workspace) / f"{digest}.json", first)
