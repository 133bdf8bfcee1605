"""What has happened, as data.

A game's log is a chain of pairs `(earlier, entry)`, newest first, so copies share it. It holds public facts only, so
views share it too. An entry is an `Event`, or for speed a plain tuple of its fields and then any plays.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Final, NamedTuple

from .errors import Frozen
from .moves import Card, Move, Play, make_play

BANK: Final = -1
Log = tuple[Any, ...]
EMPTY: Final[Log] = ()


class _EventFields(NamedTuple):
    kind: str
    rule: str
    seat: int | None
    other: int | None
    amount: int
    detail: Any


class Event(Frozen, _EventFields):
    """Something that happened: a tuple of `kind`, `rule`, `seat`, `other`, `amount` and `detail`.

    `rule` is the id of the rule or card that caused it; docs/api.md lists the kinds. Beside the tuple, `plays` holds
    the card that was played, or all the cards of a trick that was won.

    >>> game = Game(2, setup=Position(hands=[["red 5 gift"], ["blue 1 city"]]))
    >>> game.play("red 5 gift"); game.play("blue 1 city")
    >>> [(event.detail, event.counted) for event in game.events if event.kind == "move"]
    [('red 5 gift', True), ('blue 1 city', False)]
    """

    plays: tuple[Play, ...] = ()

    @property
    def counted(self) -> bool | None:
        """For a card that was played, whether it counted or was a discard. None for other events."""
        return self.plays[0].strength is not None if self.plays and self.kind != "trick" else None

    @property
    def action(self) -> str | None:
        """For a trick, the action that was won. None for other events."""
        return self.detail[0] if self.kind == "trick" else None

    @property
    def is_income(self) -> bool:
        """Whether it is the payment of a taxable income; `detail` then lists its parts."""
        return self.kind == "pay" and isinstance(self.detail, tuple)

    @property
    def is_tax(self) -> bool:
        """Whether it is the tax on the income just before it; `detail` is then the rate."""
        return self.kind == "pay" and isinstance(self.detail, int)


_FIELDS = len(Event._fields)
_KIND, _DETAIL = Event._fields.index("kind"), Event._fields.index("detail")
_new = tuple.__new__


def _with_plays(fields: tuple[Any, ...], plays: tuple[Play, ...]) -> Event:
    event = _new(Event, fields)
    event.__dict__["plays"] = plays
    return event


@lru_cache(maxsize=1 << 14)
def card_event(kind: str, rule: str, seat: int, card: Card, strength: int | None) -> Event:
    """The playing of a card. Made once and shared, as there is one for almost every move."""
    return _with_plays((kind, rule, seat, None, 0, card), (make_play(seat, card, strength),))


def newest_first(log: Log) -> Iterator[Event]:
    while log:
        yield from unroll(log, since=log[0])
        log = log[0]


def moves_in(log: Log) -> list[Move]:
    moves = []
    while log:
        log, entry = log
        if entry[_KIND] == "move":
            moves.append(entry[_DETAIL])
    return moves[::-1]


def unroll(log: Log, since: Log = EMPTY) -> list[Event]:
    """The events in order, from just after `since`."""
    events = []
    while log and log is not since:
        log, entry = log
        if type(entry) is Event:
            events.append(entry)
        elif len(entry) == _FIELDS:
            events.append(_new(Event, entry))
        else:
            events.append(_with_plays(entry[:_FIELDS], entry[_FIELDS]))
    events.reverse()
    return events


def chain(events: Iterable[Event]) -> Log:
    log = EMPTY
    for event in events:
        log = (log, event)
    return log
