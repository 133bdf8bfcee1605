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
from ..engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from ..files.paths import exists, naming, stamp_of
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from ..workspace import GIVEN_BOX, BoxSource, Workspace
from ..workspace.backups import replace_keeping_a_copy
from ..workspace.home import home_folder, locked
from .scorekeeper import START, Deed, Score

FORMAT = 2
MOST_ENTRIES = 300
_LONGEST_MEMORY = 100_000
Count = Annotated[StrictInt, Field(ge=0, le=10**15)]
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_PLAYERS)]


class Entry(NamedTuple):
    """The players' `names` as typed, the key of the `box`, the `score`, and what led to it, `told` in each language.

    The `deed` is the next trick as far as it has been told. It has no `action` while only the winner has been named.
    """

    names: tuple[str, ...]
    box: str
    score: Score = Score()
    told: Mapping[str, list[str]] = {}
    deed: Deed | None = None

    @property
    def is_partial(self) -> bool:
        """Whether it only adds to the `deed`."""
        return self.deed is not None and not self.told


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredDeed(_Stored):
    winner: Seat
    action: str
    raises: tuple[Count, ...]
    said: tuple[StrictStr | Annotated[StrictInt, Field(ge=1, le=6)], ...]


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
    deed: _StoredDeed | None = None


class _StoredSheet(_Stored):
    format: int
    entries: Annotated[list[_StoredEntry], Field(min_length=1)]
    undone: list[_StoredEntry] = []
    deed: _StoredDeed | None = None  # in format 1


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


def _entry(stored: _StoredEntry) -> Entry:
    score = Score(**stored.model_dump(include=set(Score._fields)))._replace(memory=_memory_from(stored.memory))
    return Entry(
        stored.names, stored.box, score, stored.told, Deed(**stored.deed.model_dump()) if stored.deed else None
    )


def _stored(entry: Entry) -> dict[str, Any]:
    names, box, score, told, deed = entry
    facts = score._asdict() | {"memory": _literal(score.memory) or "None"}
    return {"names": names, "box": box, "told": told, **facts, "deed": deed and deed._asdict()}


def _steps_of(deed: Deed) -> list[Deed]:
    """The deed as it stood after each thing that was said."""
    steps = [deed._replace(said=deed.said[:count]) for count in range(min(len(deed.said), MOST_ENTRIES) + 1)]
    return steps[1:] if deed.action == START else [deed._replace(action="", said=()), *steps]


def read_sheet(path: Path) -> tuple[list[Entry], list[Entry]]:
    """The entries, and those that were undone, the next to redo last."""
    with naming(path):
        try:
            data = read_json(path)
            check_format(data, FORMAT)
            sheet = _StoredSheet.model_validate(data)
            entries, undone = [*map(_entry, sheet.entries)], [*map(_entry, sheet.undone)]
        except ValueError as failure:
            if isinstance(failure, DynastyError) and failure.problems[0].id in ("format_newer", "read_denied"):
                raise
            raise error("score_damaged") from None
    steps = _steps_of(Deed(**sheet.deed.model_dump())) if sheet.deed else []
    return entries + [entries[-1]._replace(told={}, deed=step) for step in steps], undone


class ScoreSheet:
    """Its last entry is the table `now`. It can do without its file."""

    def __init__(self, path: Path, first: Entry) -> None:
        self.path, self.entries = path, [first]
        self.undone: list[Entry] = []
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
        self._seen, self._is_unreadable, earlier = stamp, True, (self.entries, self.undone)
        self.entries, self.undone = read_sheet(self.path)
        self._is_unreadable = False
        return (self.entries, self.undone) != earlier

    def write_down(self, entry: Entry) -> None:
        self._become([*self.entries, entry], [])

    def note(self, deed: Deed) -> None:
        """One more thing has been said of the trick under way."""
        if deed != self.now.deed:
            self.write_down(self.now._replace(told={}, deed=deed))

    def settle(self, score: Score, told: Mapping[str, list[str]]) -> None:
        """The trick under way is complete. It becomes one entry, in place of its parts."""
        kept = len(self.entries)
        while kept > 1 and self.entries[kept - 1].is_partial:
            kept -= 1
        self._become([*self.entries[:kept], self.now._replace(score=score, told=told, deed=None)], [])

    def undo(self) -> None:
        if len(self.entries) > 1:
            self._become(self.entries[:-1], [*self.undone, self.now])

    def redo(self) -> None:
        if self.undone:
            self._become([*self.entries, self.undone[-1]], self.undone[:-1])

    def _become(self, entries: list[Entry], undone: list[Entry]) -> None:
        with locked(home_folder()):
            if self.catch_up():
                raise error("score_changed_elsewhere")
            self.entries, self.undone = entries[-MOST_ENTRIES:], undone
            data = {"format": FORMAT, "entries": [*map(_stored, self.entries)], "undone": [*map(_stored, undone)]}
            content = json.dumps(data).encode()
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


def open_score_sheet(workspace: Workspace, first: Entry, edition: BoxSource) -> ScoreSheet:
    """Referees that were opened for the same names and the same edition share one score sheet."""
    box = edition.to_data() if isinstance(edition, Edition) and first.box == GIVEN_BOX else first.box
    key = repr((first.names, box))
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
    return ScoreSheet(workspace.home / "scores" / f"{digest}.json", first)
