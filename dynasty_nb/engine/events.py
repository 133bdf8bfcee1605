"""What has happened, as data.

A game's log is a chain of tuples `(earlier, kind, rule, seat, other, amount, detail)`, newest first, so copies
share it. It holds public facts only, so views share it too. docs/api.md lists the kinds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple

from .moves import Move

BANK: Final = -1
Log = tuple[Any, ...]
EMPTY: Final[Log] = ()


class Event(NamedTuple):
    kind: str
    rule: str
    seat: int | None
    other: int | None
    amount: int
    detail: Any


def newest_first(log: Log, since: Log = EMPTY) -> Iterator[Log]:
    while log and log is not since:
        yield log
        log = log[0]


def moves_in(log: Log) -> list[Move]:
    return [node[6] for node in newest_first(log) if node[1] == "move"][::-1]


def unroll(log: Log, since: Log = EMPTY) -> list[Event]:
    make = tuple.__new__
    events = [make(Event, node[1:]) for node in newest_first(log, since)]
    events.reverse()
    return events


def chain(events: Iterable[Event]) -> Log:
    log = EMPTY
    for event in events:
        log = (log, *event)
    return log
