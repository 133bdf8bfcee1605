"""What has happened, as data.

A game's log is a chain of plain tuples, newest first, so copies share it and a move adds to it cheaply. Each link
holds the earlier log, an event's six fields, and the strength of each card that it is about. It holds public facts
only, so views share it too.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Final, NamedTuple

from .errors import Frozen
from .moves import Card, Move, Play, make_play, make_plays

BANK: Final = -1
Log = tuple[Any, ...]
EMPTY_LOG: Final[Log] = ()
EventTuple = tuple[str, str, int | None, int | None, int, Any]  # those of an `Event`


class _EventFields(NamedTuple):
    kind: str
    rule: str
    seat: int | None
    other: int | None
    amount: int
    detail: Any


class Event(Frozen, _EventFields):
    """Something that happened: a tuple of `kind`, `rule`, `seat`, `other`, `amount` and `detail`.

    `rule` is the id of the rule or card that caused it; docs/api.md lists the kinds. Beside the tuple, `strengths`
    has what the card that was played counted for, or each card of a trick that was won: None for a discard.

    >>> game = Game(2, setup=Position(hands=[["red 5 gift"], ["blue 1 city"]]))
    >>> game.play("red 5 gift"); game.play("blue 1 city")
    >>> [(event.detail, event.counted) for event in game.events if event.kind == "move"]
    [('red 5 gift', True), ('blue 1 city', False)]
    """

    strengths: tuple[float | None, ...] = ()

    @property
    def plays(self) -> tuple[Play, ...]:
        """The card that was played, or the cards of a trick that was won, as `Game.trick` gives them."""
        if self.kind == "trick":
            return make_plays(self.detail[1], self.strengths, self.other or 0, len(self.strengths))
        return (make_play(self.seat or 0, self.detail, self.strengths[0]),) if self.strengths else ()

    @property
    def counted(self) -> bool | None:
        """For a card that was played, whether it counted or was a discard. None for other events."""
        return self.strengths[0] is not None if self.strengths and self.kind != "trick" else None

    @property
    def shown_card(self) -> Card | None:
        """The card that was played, discarded or turned up, and is out until the next deal. Otherwise None."""
        is_shown = self.counted is not None or self.kind == "discard" or (self.kind == "draw" and self.seat is None)
        return self.detail.card if is_shown else None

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


def coin_changes(events: Iterable[Event], players: int) -> list[int]:
    """What the payments among the events come to for each seat."""
    changes = [0] * players
    for event in events:
        if event.kind == "pay":
            for seat, change in ((event.seat, -event.amount), (event.other, event.amount)):
                if seat is not None and seat != BANK:
                    changes[seat] += change
    return changes


_PREVIOUS = 0
_KIND, _DETAIL = (1 + Event._fields.index(name) for name in ("kind", "detail"))
_FIELD_COUNT = len(Event._fields)
_new = tuple.__new__


def _make_event(fields: tuple[Any, ...], strengths: tuple[float | None, ...]) -> Event:
    event = _new(Event, fields)
    event.__dict__["strengths"] = strengths
    return event


@lru_cache(maxsize=1 << 14)
def _card_event(entry: tuple[Any, ...]) -> Event:
    """Shared, as there is one for almost every move, and few that differ."""
    return _make_event(entry[:_FIELD_COUNT], entry[_FIELD_COUNT:])


def entries_since_deal(log: Log) -> list[tuple[Log, Event]]:
    """The events since the last deal in order, each after the log that came before it."""
    start = log
    earlier = []
    while start and start[_KIND] != "deal":
        start = start[_PREVIOUS]
        earlier.append(start)
    return list(zip(reversed(earlier), list_events(log, start), strict=True))


def list_moves(log: Log) -> list[Move]:
    moves = []
    while log:
        if log[_KIND] == "move":
            moves.append(log[_DETAIL])
        log = log[_PREVIOUS]
    return moves[::-1]


def split_log(log: Log) -> tuple[list[Move], list[EventTuple]]:
    """The moves, and the fields of the other events. It is much quicker than making each `Event`."""
    moves = []
    outcomes = []
    fields = slice(_KIND, _DETAIL + 1)
    while log:
        if log[_KIND] == "move":
            moves.append(log[_DETAIL])
        else:
            outcomes.append(log[fields])
        log = log[_PREVIOUS]
    return moves[::-1], outcomes[::-1]


def list_events(log: Log, since: Log = EMPTY_LOG, leave_out: str = "") -> list[Event]:
    """The events in order, from just after `since`, less those of the kind to `leave_out`."""
    events = []
    while log and log is not since:
        if log[_KIND] != leave_out:
            entry = log[_KIND:]
            if len(entry) == _FIELD_COUNT:
                events.append(_new(Event, entry))
            elif len(entry) == _FIELD_COUNT + 1:
                events.append(_card_event(entry))
            else:
                events.append(_make_event(entry[:_FIELD_COUNT], entry[_FIELD_COUNT:]))
        log = log[_PREVIOUS]
    events.reverse()
    return events


def build_log(events: Iterable[Event]) -> Log:
    log = EMPTY_LOG
    for event in events:
        log = (log, *event, *event.strengths)
    return log
