"""The people in a room, their names, and the seats."""

from __future__ import annotations

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..engine import error
from ..engine.game import MAX_NAME_LENGTH
from ..match.seats import SeatOccupant, describe_bot, number_duplicates

Signal = Literal["none", "sound", "vibration"]  # what a device does when its owner's turn comes
_JOINER = "\u200d"  # between the parts of an emoji
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def new_token() -> str:
    """A secret that identifies one device."""
    return secrets.token_urlsafe(18)


def is_same_secret(offered: str, secret: str) -> bool:
    """Compares in a time that does not tell how much of a guess was right."""
    return secrets.compare_digest(offered.encode(), secret.encode())


@dataclass(eq=False)
class Person:
    """One browser, known by the `token` in its cookie. A guest is in a room's list from when they give a `name`."""

    token: str = field(repr=False)
    lang: str
    name: str = ""
    signal: Signal = "none"
    is_removed: bool = False
    played_seat: int | None = None  # the seat whose cards they have seen in this game; they may not have another
    pages: int = 0  # that are connected


@dataclass(eq=False)
class Seat:
    """A place at the table, held by a `person` or a `bot`, or else free. `label` is whom the host has meant it for.

    A bot may only stand in for an `absent_owner`, who still gets the review, and the seat in the next game.
    """

    label: str = ""
    bot: SeatOccupant = None
    person: Person | None = None
    absent_owner: Person | None = None

    @property
    def is_free(self) -> bool:
        return self.bot is None and self.person is None


def clean_name(typed: str) -> str:
    """The name on one line, without invisible characters, which could hide it or reverse the text around it."""
    shown = (each for each in " ".join(typed.split()) if each == _JOINER or unicodedata.category(each)[0] != "C")
    name = unicodedata.normalize("NFC", "".join(each for each in shown if each not in _BLANK_LETTERS))
    name = " ".join(name.split()).strip(f" {_JOINER}")
    if len(name) > MAX_NAME_LENGTH:
        raise error("bad_name_on_screen", limit=MAX_NAME_LENGTH)
    return name


def name_players(seats: Sequence[Seat], lang: str) -> list[str]:
    """A different name for each seat of a new game. All must be taken."""
    return number_duplicates([seat.person.name if seat.person else describe_bot(seat.bot, lang) for seat in seats])
