"""Cards and moves. Each is a string, its own notation, so it hashes, compares and prints by value."""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from typing import Any, NamedTuple

CARD_NOTATION = re.compile(r"(?P<colour>\D+?) ?(?P<value>\d{1,4}) ?(?P<action>[^+]+?)(?: ?\+ ?(?P<points>\d{1,4}))?")


class Move(str):
    """Any move. Plain moves name a target or `pass`; in an auction they add `points`."""

    __slots__ = ("points",)
    points: int

    def __new__(cls, notation: str, points: int = 0) -> Move:
        move = super().__new__(cls, notation)
        move.points = points
        return move

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (str(self), self.points)


class Card(Move):
    """A card, and the move of playing it. A raised card has `points`, and `card` is the card itself."""

    __slots__ = ("action", "card", "colour", "total", "value")
    action: str
    card: Card
    colour: str
    total: int
    value: int

    def __reduce__(self) -> tuple[Any, ...]:
        return make_card, (self.colour, self.value, self.action, self.points)


@lru_cache(maxsize=65536)
def make_card(colour: str, value: int, action: str, points: int) -> Card:
    card = str.__new__(Card, f"{colour} {value} {action}" + (f" +{points}" if points else ""))
    card.colour, card.value, card.action = sys.intern(colour), value, sys.intern(action)
    card.points, card.total = points, value + points
    card.card = make_card(colour, value, action, 0) if points else card
    return card


def raised(card: Card, points: int) -> Card:
    return make_card(card.colour, card.value, card.action, card.points + points)


@lru_cache(maxsize=4096)
def target_move(target: str | int) -> Move:
    return Move(target if isinstance(target, str) else f"seat {target}")


@lru_cache(maxsize=1024)
def auction_move(points: int) -> Move:
    return Move(f"+{points}", points)


PASS = target_move("pass")


class Play(NamedTuple):
    """A card on the table. `total` is None for a discard."""

    seat: int
    card: Card
    points: int
    total: int | None

    def __str__(self) -> str:
        return str(raised(self.card, self.points))
