"""A room's files: `rooms/PORT.json` with its link and people, and in `rooms/PORT/` the autosave of its game.

That autosave has every hand and the seed. So it joins the host's saved games, which the host's panels show, only when
the game has ended or has been left.
"""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from ..engine import Extra
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..files.paths import exists, file_stamp, list_files, read_raw_bytes
from ..files.saves import LoadedGame, read_game
from ..files.writing import delete_file, write_data
from ..text import LANGUAGES
from ..workspace import Workspace
from ..workspace.autosaves import Autosaves
from ..workspace.home import HomeRecord
from .people import Signal

KEPT_SECONDS = 12 * 3600  # after its last change, a room opens at the same link for this long
KEPT_SECONDS_WITH_GAME = 30 * 24 * 3600  # or for this long, if its game is unfinished
MAX_PORT = 65535
TOKEN_PATTERN = r"^[A-Za-z0-9_-]{16,64}$"


class _StrictModel(BaseModel, strict=True, extra="forbid"):
    pass


class PersonRecord(_StrictModel):
    """A `Person`."""

    token: str = Field(pattern=TOKEN_PATTERN)
    lang: Literal[LANGUAGES]  # type: ignore[valid-type]
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    signal: Signal
    is_removed: bool
    played_seat: int | None


class SeatRecord(_StrictModel):
    """A `Seat`. `person` is an index into the room's people; beside a `bot`, that of its absent owner."""

    label: str
    bot: str | None
    is_own_bot: bool
    person: int | None = Field(ge=0)


class RoomRecord(_StrictModel):
    """A `Room`. The first of its `people` is the host. `players` and `given_length` are those of its setup."""

    secret: str = Field(pattern=TOKEN_PATTERN)
    people: list[PersonRecord] = Field(min_length=1)
    seats: list[SeatRecord] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    players: list[str] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    given_length: Literal["short", "full", "long"] | None
    chosen_length: Literal["short", "full", "long"] | None
    is_locked: bool
    allows_hints: bool

    @model_validator(mode="after")
    def _check_seated_people(self) -> Self:
        if any(seat.person is not None and seat.person >= len(self.people) for seat in self.seats):
            raise ValueError("a seat's person is missing")
        return self


class _RoomFile(HomeRecord):
    def read(self) -> RoomRecord | None:
        return self._read(RoomRecord, "room_damaged")

    def write(self, record: RoomRecord) -> None:
        self._write_private_data(record.model_dump())


class RoomStore:
    """The files of the room on one port. Only the process that listens on that port uses them."""

    def __init__(self, workspace: Workspace, port: int) -> None:
        self.workspace = workspace
        self.port = port
        self._file = _RoomFile(workspace.home / "rooms" / f"{port}.json")
        self.autosaves = Autosaves(self._file.path.with_suffix(""))

    def idle_seconds(self) -> float:
        """Since the room or its game last changed."""
        stamps = map(file_stamp, (self._file.path, *list_files(self.autosaves.folder, ".json")))
        return time.time() - max((stamp[0] for stamp in stamps if stamp), default=0) / 1e9

    @property
    def has_expired(self) -> bool:
        """Whether the room has been out of use for so long that its link must not open it again."""
        has_game = any(saved.is_unfinished for saved in self.autosaves.recent())
        return self.idle_seconds() > (KEPT_SECONDS_WITH_GAME if has_game else KEPT_SECONDS)

    def read(self) -> RoomRecord | None:
        """The room as it was last written, if it was."""
        return self._file.read()

    def write(self, record: RoomRecord) -> None:
        """Replaces the room's record."""
        self._file.write(record)

    def load_game(self, extras: Sequence[Extra]) -> tuple[LoadedGame, Path] | None:
        """The room's game and its file, if it has one."""
        path = next((saved.path for saved in self.autosaves.recent()), None)
        return None if path is None else (read_game(path, (*self.workspace.extras, *extras)), path)

    def publish_game(self) -> None:
        """Copies the room's game, unless it has no move, to the host's saved games."""
        for saved in self.autosaves.recent():
            if saved.move_count or saved.is_damaged:
                write_data(self.workspace.autosaves.folder / saved.path.name, read_raw_bytes(saved.path))

    def release_game(self) -> None:
        """Moves the room's game to the host's saved games."""
        self.publish_game()
        for saved in self.autosaves.recent():
            delete_file(saved.path)

    def delete(self) -> None:
        """Forgets the link and the people, and releases the game."""
        if exists(self._file.path):
            delete_file(self._file.path)
        self.release_game()
        with suppress(OSError):
            self.autosaves.folder.rmdir()


@dataclass(frozen=True)
class StoredRooms:
    """The rooms of a workspace that have not been closed, whether they are running or not. A panel can watch it."""

    workspace: Workspace

    def stamp(self) -> list[int]:
        """Their ports."""
        names = (path.stem for path in list_files(self.workspace.home / "rooms", ".json"))
        return sorted(int(name) for name in names if re.fullmatch("[1-9][0-9]*", name) and int(name) <= MAX_PORT)

    def list_stores(self) -> list[RoomStore]:
        """The one that was last in use comes first."""
        return sorted((RoomStore(self.workspace, port) for port in self.stamp()), key=RoomStore.idle_seconds)

    def find_latest(self) -> RoomStore | None:
        """The last one in use that has not expired."""
        return next((store for store in self.list_stores() if not store.has_expired), None)
