"""The referee's record of a game on cardboard: each state of the table, so that any can be gone back to.

Format 2 has an entry for each thing said within a trick, and keeps the entries that were undone.
"""

from __future__ import annotations

import ast
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..files.paths import error_source, exists, file_stamp
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from ..workspace import IN_MEMORY_EDITION, EditionSource, Workspace
from ..workspace.backups import replace_with_backup
from ..workspace.home import lock_home
from .scorekeeper import START_ACTION, BoardState, TrickInput

FORMAT = 2
MAX_ENTRIES = 300
_MAX_MEMORY_LENGTH = 100_000
Count = Annotated[StrictInt, Field(ge=0, le=10**15)]
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_PLAYERS)]


class ScoreEntry(NamedTuple):
    """The players' `names` as typed, the key of the `edition_key`, the `score`, and what led to it, `told` in each
    language.

    The `deed` is the next trick as far as it has been told. It has no `action` while only the winner has been named.
    """

    names: tuple[str, ...]
    edition_key: str
    score: BoardState = BoardState()
    log_lines: Mapping[str, list[str]] = {}
    pending_trick: TrickInput | None = None

    @property
    def is_partial(self) -> bool:
        """Whether it only adds to the `deed`."""
        return self.pending_trick is not None and not self.log_lines


class _StoredModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredTrick(_StoredModel):
    winner: Seat
    action: str
    raises: tuple[Count, ...]
    said: tuple[StrictStr | Annotated[StrictInt, Field(ge=1, le=6)], ...]


class _StoredEntry(_StoredModel):
    names: Annotated[
        tuple[Annotated[str, Field(max_length=MAX_NAME_LENGTH)], ...],
        Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS),
    ]
    box: Annotated[str, Field(min_length=1)]
    told: dict[str, list[str]]
    coins: tuple[Count, ...]
    tax: tuple[Count, ...]
    owners: dict[str, Seat]
    yarlyk: Seat | None
    time: Count
    won: tuple[str, ...]
    tricks: Count
    is_set_up: StrictBool
    is_over: StrictBool
    memory: Annotated[str, Field(max_length=_MAX_MEMORY_LENGTH)]  # a Python literal: its keys and sets are no JSON
    deed: _StoredTrick | None = None


class _StoredSheet(_StoredModel):
    format: int
    entries: Annotated[list[_StoredEntry], Field(min_length=1)]
    undone: list[_StoredEntry] = []
    deed: _StoredTrick | None = None  # in format 1


def _parse_memory(literal: str) -> dict[str, Any] | None:
    try:
        memory = ast.literal_eval(literal)
    except (SyntaxError, TypeError, MemoryError, RecursionError):
        raise ValueError(literal) from None
    if not isinstance(memory, dict | None):
        raise ValueError(literal)
    return memory


def _format_memory(memory: dict[str, Any] | None) -> str | None:
    """None if the memory would not come back from it."""
    literal = repr(memory)
    try:
        return literal if len(literal) <= _MAX_MEMORY_LENGTH and _parse_memory(literal) == memory else None
    except ValueError:
        return None


def _entry_from_stored(stored: _StoredEntry) -> ScoreEntry:
    score = BoardState(**stored.model_dump(include=set(BoardState._fields)))._replace(
        memory=_parse_memory(stored.memory)
    )
    return ScoreEntry(
        stored.names, stored.box, score, stored.told, TrickInput(**stored.deed.model_dump()) if stored.deed else None
    )


def _entry_to_data(entry: ScoreEntry) -> dict[str, Any]:
    names, box, score, told, deed = entry
    facts = score._asdict() | {"memory": _format_memory(score.memory) or "None"}
    return {"names": names, "box": box, "told": told, **facts, "deed": deed and deed._asdict()}


def _partial_tricks(deed: TrickInput) -> list[TrickInput]:
    """The deed as it stood after each thing that was said."""
    steps = [deed._replace(said=deed.said[:count]) for count in range(min(len(deed.said), MAX_ENTRIES) + 1)]
    return steps[1:] if deed.action == START_ACTION else [deed._replace(action="", said=()), *steps]


def read_score_sheet(path: Path) -> tuple[list[ScoreEntry], list[ScoreEntry]]:
    """The entries, and those that were undone, the next to redo last."""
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
    steps = _partial_tricks(TrickInput(**sheet.deed.model_dump())) if sheet.deed else []
    return entries + [entries[-1]._replace(log_lines={}, pending_trick=step) for step in steps], undone


class ScoreSheet:
    """Its last entry is the table `current`. It can do without its file."""

    def __init__(self, home: Path, name: str, first: ScoreEntry) -> None:
        self.path = home / "scores" / name
        self._home = home
        self.entries = [first]
        self.undone: list[ScoreEntry] = []
        self._last_stamp: object = None  # the stamp of the file as it was last read or written here
        self._is_unreadable = False

    def stamp(self) -> object:
        return file_stamp(self.path)

    @property
    def current(self) -> ScoreEntry:
        return self.entries[-1]

    def reload_if_changed(self) -> bool:
        """Takes over what another referee has written, and says whether there was any."""
        if (stamp := self.stamp()) in (self._last_stamp, ()):  # a file that is out of reach is told of on writing
            return False
        self._last_stamp = stamp
        self._is_unreadable = True
        earlier = (self.entries, self.undone)
        self.entries, self.undone = read_score_sheet(self.path)
        self._is_unreadable = False
        return (self.entries, self.undone) != earlier

    def append(self, entry: ScoreEntry) -> None:
        self._commit([*self.entries, entry], [])

    def update_trick(self, deed: TrickInput) -> None:
        """One more thing has been said of the trick under way."""
        if deed != self.current.pending_trick:
            self.append(self.current._replace(log_lines={}, pending_trick=deed))

    def finish_trick(self, score: BoardState, told: Mapping[str, list[str]]) -> None:
        """The trick under way is complete. It becomes one entry, in place of its parts."""
        kept = len(self.entries)
        while kept > 1 and self.entries[kept - 1].is_partial:
            kept -= 1
        self._commit([*self.entries[:kept], self.current._replace(score=score, log_lines=told, pending_trick=None)], [])

    def undo(self) -> None:
        if len(self.entries) > 1:
            self._commit(self.entries[:-1], [*self.undone, self.current])

    def redo(self) -> None:
        if self.undone:
            self._commit([*self.entries, self.undone[-1]], self.undone[:-1])

    def _commit(self, entries: list[ScoreEntry], undone: list[ScoreEntry]) -> None:
        with lock_home(self._home):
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
                if self._is_unreadable and exists(self.path):
                    replace_with_backup(self.path, self.path.read_bytes(), content)
                else:
                    write_data(self.path, content)
            except (DynastyError, OSError) as failure:
                raise error("score_not_kept", reason=failure) from None
            self._last_stamp = self.stamp()
            self._is_unreadable = False
        if _format_memory(self.current.score.memory) is None:
            raise error("memory_not_kept")


def open_score_sheet(workspace: Workspace, first: ScoreEntry, edition: EditionSource) -> ScoreSheet:
    """Referees that were opened for the same names and the same edition share one score sheet."""
    box = (
        edition.to_data()
        if isinstance(edition, Edition) and first.edition_key == IN_MEMORY_EDITION
        else first.edition_key
    )
    key = repr((first.names, box))
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
    return ScoreSheet(workspace.home, f"{digest}.json", first)
