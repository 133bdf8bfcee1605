"""The referee's stored record of a physical game, with undo and redo.

It stores states of the board and not moves, as the players may change the rules during a game. While a trick is being
entered, each input has its own entry; they become one entry when the trick is scored. Undone entries are stored too.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ..engine import DynastyError, Edition, error
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..files.literals import MAX_LITERAL_LENGTH, format_literal, parse_literal
from ..files.paths import as_write_errors, error_source, exists, file_stamp, read_raw_bytes
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from ..workspace import IN_MEMORY_EDITION, EditionSource, Workspace
from ..workspace.backups import replace_with_backup
from .scorekeeper import START_ACTION, BoardState, TrickInput

FORMAT = 2
MAX_ENTRIES = 300
Count = Annotated[StrictInt, Field(ge=0, le=10**15)]
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_PLAYERS)]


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
        """The entry after a player has left. Their cities are freed, and the others keep what they have."""
        score = self.score
        moved = {seat: seat - (seat > gone) for seat in range(len(self.names)) if seat != gone}
        score = score._replace(
            coins=tuple(coins for seat, coins in enumerate(score.coins) if seat in moved),
            tax=tuple(rate for seat, rate in enumerate(score.tax) if seat in moved),
            owners={city: moved[seat] for city, seat in score.owners.items() if seat in moved},
            yarlyk=None if score.yarlyk is None else moved.get(score.yarlyk),
        )
        return ScoreEntry(tuple(self.names[seat] for seat in moved), self.edition_key, score)


class _StoredModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredTrick(_StoredModel):
    winner: Seat
    action: str
    raises: tuple[Count, ...]
    said: tuple[StrictStr | Annotated[StrictInt, Field(ge=1, le=6)], ...]


class _StoredEntry(_StoredModel):
    names: tuple[Annotated[str, Field(max_length=MAX_NAME_LENGTH)], ...] = Field(
        min_length=MIN_PLAYERS, max_length=MAX_PLAYERS
    )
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
    pending_trick: _StoredTrick | None = Field(None, alias="deed")


class _StoredSheet(_StoredModel):
    format: int
    entries: list[_StoredEntry] = Field(min_length=1)
    undone: list[_StoredEntry] = []
    pending_trick: _StoredTrick | None = Field(None, alias="deed")  # only in format 1


def _entry_from_stored(stored: _StoredEntry) -> ScoreEntry:
    board = BoardState(**stored.model_dump(include=set(BoardState._fields) - {"memory"}))
    score = board._replace(memory=parse_literal(stored.memory))
    trick = TrickInput(**stored.pending_trick.model_dump()) if stored.pending_trick else None
    return ScoreEntry(stored.names, stored.edition_key, score, stored.log_lines, trick)


def _entry_to_data(entry: ScoreEntry) -> dict[str, object]:
    names, edition_key, score, log_lines, trick = entry
    board = score._asdict() | {"memory": format_literal(score.memory) or "None"}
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
    steps = _partial_tricks(TrickInput(**sheet.pending_trick.model_dump())) if sheet.pending_trick else []
    return entries + [entries[-1]._replace(log_lines={}, pending_trick=step) for step in steps], undone


class ScoreSheet:
    """The entries of one game. Each change is written to its file, and is kept in memory even if the write fails."""

    def __init__(self, workspace: Workspace, path: Path, first: ScoreEntry) -> None:
        self._workspace = workspace
        self.path = path
        self.entries = [first]
        self.undone: list[ScoreEntry] = []
        self._last_stamp: object = None  # the stamp of the file as it was last read or written here
        self._is_unreadable = False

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

    def _commit(self, entries: list[ScoreEntry], undone: list[ScoreEntry]) -> None:
        with self._workspace.lock():
            if self.reload_if_changed():
                raise error("score_changed_elsewhere")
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
