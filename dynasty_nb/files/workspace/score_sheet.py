"""The referee's record of a game on cardboard: each state of the table, so that any can be gone back to."""

from __future__ import annotations

import ast
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ...engine.errors import DynastyError, error
from ...engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from ...engine.history.cardboard import Deed, Score
from ..paths import exists, naming, stamp_of
from ..reading import check_format, read_json
from ..writing import write_data
from .backups import replace_keeping_a_copy

FORMAT = 1
MOST_ENTRIES = 300
_LONGEST_MEMORY = 100_000
Count = Annotated[StrictInt, Field(ge=0, le=10**15)]
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_PLAYERS)]


class Entry(NamedTuple):
    """The players' `names` as typed, the key of the `box`, the `score`, and what led to it, `told` in each language."""

    names: tuple[str, ...]
    box: str
    score: Score = Score()
    told: Mapping[str, list[str]] = {}


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredEntry(_Stored):
    names: Annotated[
        tuple[Annotated[str, Field(max_length=MAX_NAME)], ...], Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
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
    memory: Annotated[str, Field(max_length=_LONGEST_MEMORY)]  # a Python literal: its keys and sets are no JSON


class _StoredDeed(_Stored):
    winner: Seat
    action: str
    raises: tuple[Count, ...]
    said: tuple[StrictStr | Annotated[StrictInt, Field(ge=1, le=6)], ...]


class _StoredSheet(_Stored):
    format: int
    entries: Annotated[list[_StoredEntry], Field(min_length=1)]
    deed: _StoredDeed | None


def _memory_from(literal: str) -> dict[str, Any] | None:
    try:
        memory = ast.literal_eval(literal)
    except (SyntaxError, TypeError, MemoryError, RecursionError):
        raise ValueError(literal) from None
    if not isinstance(memory, dict | None):
        raise ValueError(literal)
    return memory


def _literal(memory: dict[str, Any] | None) -> str | None:
    """None if the memory would not come back from it."""
    literal = repr(memory)
    try:
        return literal if len(literal) <= _LONGEST_MEMORY and _memory_from(literal) == memory else None
    except ValueError:
        return None


def read_sheet(path: Path) -> tuple[list[Entry], Deed | None]:
    with naming(path):
        try:
            data = read_json(path)
            check_format(data, FORMAT)
            sheet, entries = _StoredSheet.model_validate(data), []
            for entry in sheet.entries:
                score = Score(**entry.model_dump(include=set(Score._fields)))._replace(
                    memory=_memory_from(entry.memory)
                )
                entries.append(Entry(entry.names, entry.box, score, entry.told))
        except ValueError as failure:
            if isinstance(failure, DynastyError) and failure.problems[0].id in ("format_newer", "read_denied"):
                raise
            raise error("score_damaged") from None
    return entries, Deed(**sheet.deed.model_dump()) if sheet.deed else None


class ScoreSheet:
    """Its last entry is the table `now`, and the `deed` is the trick that is being told. It can do without its file."""

    def __init__(self, path: Path, first: Entry) -> None:
        self.path, self.entries = path, [first]
        self.deed: Deed | None = None
        self._seen: object = None  # the stamp of the file as it was last read or written here
        self._is_unreadable = False

    def stamp(self) -> object:
        return stamp_of(self.path)

    @property
    def now(self) -> Entry:
        return self.entries[-1]

    def catch_up(self) -> bool:
        """Takes over what another referee has written, and says whether there was any."""
        if (stamp := self.stamp()) in (self._seen, ()):  # a file that is out of reach is told of on writing
            return False
        self._seen, self._is_unreadable, earlier = stamp, True, (self.entries, self.deed)
        self.entries, self.deed = read_sheet(self.path)
        self._is_unreadable = False
        return (self.entries, self.deed) != earlier

    def write_down(self, entry: Entry) -> None:
        self._become([*self.entries, entry][-MOST_ENTRIES:], None)

    def note(self, deed: Deed | None) -> None:
        self._become(self.entries, deed)

    @property
    def can_undo(self) -> bool:
        return self.deed is not None or len(self.entries) > 1

    def undo(self) -> None:
        """Takes back the last thing said of a trick that is being told, or else the last entry."""
        if deed := self.deed:
            self.note(deed._replace(said=deed.said[:-1]) if deed.said else None)
        else:
            self._become(self.entries[:-1] or self.entries, None)

    def _become(self, entries: list[Entry], deed: Deed | None) -> None:
        if self.catch_up():
            raise error("score_changed_elsewhere")
        self.entries, self.deed = entries, deed
        stored = [
            {"names": names, "box": box, "told": told} | score._asdict() | {"memory": _literal(score.memory) or "None"}
            for names, box, score, told in entries
        ]
        content = json.dumps({"format": FORMAT, "entries": stored, "deed": deed and deed._asdict()}).encode()
        try:
            if self._is_unreadable and exists(self.path):
                replace_keeping_a_copy(self.path, self.path.read_bytes(), content)
            else:
                write_data(self.path, content)
        except (DynastyError, OSError) as failure:
            raise error("score_not_kept", reason=failure) from None
        self._seen, self._is_unreadable = self.stamp(), False
        if _literal(self.now.score.memory) is None:
            raise error("memory_not_kept")
