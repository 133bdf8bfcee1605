"""Cards and moves. Each is a string, its own notation, so it hashes, compares and prints by value."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

from .errors import Frozen, closest_match, error, format_value
from .names import Name, NameLookup, builtin_lookup, normalize_name

Phase = Literal["start", "bid", "raise", "target", "over"]  # the kind of move that a game waits for
QuestionKind = Literal["city", "battle", "seat", "action", "card", "other"]  # what the targets of a question are
CARD_NOTATION = re.compile(r"(?P<colour>\D+?) ?(?P<value>\d{1,4}) ?(?P<action>[^+]+?)(?: ?\+ ?(?P<points>\d{1,4}))?")


class Move(Frozen, str):
    """Any move. Plain moves name a target or `pass`; in an auction they add `points`."""

    __slots__ = ("points",)
    points: int

    def __new__(cls, notation: str, points: int = 0) -> Move:
        move = super().__new__(cls, notation)
        object.__setattr__(move, "points", points)
        return move

    def __reduce__(self) -> tuple[object, ...]:
        return Move, (str(self), self.points)


class Card(Move):
    """A card, and the move of playing it: its `colour`, printed `value` and `action`.

    A raised card has `points`, which `total` adds to the value; `card` is the card itself, unraised.

    >>> card = Edition.default().deck[0]
    >>> card, card.colour, card.value, card.action
    ('red 1 time', 'red', 1, 'time')
    """

    __slots__ = ("action", "card", "colour", "total", "value")
    action: str
    card: Card
    colour: str
    total: int
    value: int

    def __reduce__(self) -> tuple[object, ...]:
        return make_card, (self.colour, self.value, self.action, self.points)


class Playable:
    """The base of options and hints: objects that have a `move`, and can be played in its place."""

    __slots__ = ()
    move: Move


class Secret(Move):
    """Stands in the log for a card or an answer that only some seats know. `number` is its key in `HiddenInfo`."""

    __slots__ = ("number",)
    number: int

    def __new__(cls, number: int) -> Secret:
        secret = str.__new__(cls, "secret")
        object.__setattr__(secret, "points", 0)
        object.__setattr__(secret, "number", number)
        return secret

    def __reduce__(self) -> tuple[object, ...]:
        return Secret, (self.number,)


class Word(Move):
    """An answer that a user's rule offers in words. `ru` is the same in Russian."""

    __slots__ = ("ru",)
    ru: str

    def __new__(cls, notation: str, ru: str) -> Word:
        word = str.__new__(cls, notation)
        object.__setattr__(word, "points", 0)
        object.__setattr__(word, "ru", ru)
        return word

    def __reduce__(self) -> tuple[object, ...]:
        return Word, (str(self), self.ru)


class QuestionId(NamedTuple):
    """Tells one question of a user's `rule` from its others: the `line` of its `table.choose`, and what it asks for."""

    rule: str
    line: int
    kind: QuestionKind


@lru_cache(maxsize=65536)
def make_card(colour: str, value: int, action: str, points: int) -> Card:
    """A cached card, raised by `points`. It does not check that any deck has it."""
    card = str.__new__(Card, f"{colour} {value} {action}" + (f" +{points}" if points else ""))
    parts = {"colour": sys.intern(colour), "value": value, "action": sys.intern(action), "points": points}
    parts |= {"total": value + points, "card": make_card(colour, value, action, 0) if points else card}
    for name, part in parts.items():
        object.__setattr__(card, name, part)
    return card


def raise_card(card: Card, points: int) -> Card:
    """The same card with `points` added to any raise that it already has."""
    return make_card(card.colour, card.value, card.action, card.points + points)


@lru_cache(maxsize=4096)
def target_move(target: str | int) -> Move:
    """The move that picks a target. A string is its own notation, and a seat's number becomes "seat 2"."""
    return Move(target if isinstance(target, str) else f"seat {int(target)}")


@lru_cache(maxsize=1024)
def auction_move(points: int) -> Move:
    """The move, written like "+2", that adds points to a card already on the table."""
    return Move(f"+{points}", points)


PASS = target_move("pass")


class _PlayFields(NamedTuple):
    seat: int
    card: Card
    points: int
    total: int | None


class Play(Frozen, _PlayFields):
    """A card on the table: a tuple of `seat`, `card`, the `points` added to it, and its `total`, None for a discard.

    `strength` is not part of the tuple. It is what the card counts for in the trick, or None if it does not count.
    """

    strength: float | None = None

    @property
    def move(self) -> Card:
        """The card with its raise."""
        return raise_card(self.card, self.points)

    def __str__(self) -> str:
        return str(self.move)


@lru_cache(maxsize=1 << 14)
def make_play(seat: int, bid: Card, strength: float | None) -> Play:
    """A cached `Play` for a card that may be raised. A `strength` of None makes it a discard."""
    play = Play(seat, bid.card, bid.points, None if strength is None else bid.total)
    play.__dict__["strength"] = strength
    return play


def make_plays(trick: Sequence[Card], strengths: Sequence[float | None], leader: int, players: int) -> tuple[Play, ...]:
    """A trick's cards as `Play`s, with their seats counted clockwise from the `leader`."""
    plays: tuple[Play, ...] = ()
    for at, bid in enumerate(trick):
        plays += (make_play((leader + at) % players, bid, strengths[at]),)
    return plays


class Named(Protocol):
    """Anything with a `name` in both languages, such as an edition's `Effect` or a user's `Extra`."""

    @property
    def name(self) -> Name: ...


def parse_card(typed: object, own_actions: Mapping[str, Named]) -> Card | None:
    """The card, perhaps raised, that the text spells, or None. `own_actions` are users' cards, by id."""
    found = CARD_NOTATION.fullmatch(normalize_name(typed)[:600])
    if not found:
        return None
    colour = found["colour"].strip()
    action = found["action"].strip()
    own = NameLookup({id: thing.name for id, thing in own_actions.items()})
    action = own.find(action) or builtin_lookup("action").find(action) or action
    action = getattr(own_actions.get(action), "replaces", None) or action
    return make_card(
        builtin_lookup("colour").find(colour) or colour, int(found["value"]), action, int(found["points"] or 0)
    )


def find_card(
    typed: object, deck: Sequence[Card], own_actions: Mapping[str, Named], *, may_raise: bool = False
) -> Card:
    """The deck's card that the text names."""
    card = typed if isinstance(typed, Card) else parse_card(typed, own_actions)
    if card is None or card.card not in deck or (card.points and not may_raise):
        raise error("not_in_deck", value=format_value(typed), suggestion=closest_match(card or typed, deck))
    return raise_card(card.card, card.points)
