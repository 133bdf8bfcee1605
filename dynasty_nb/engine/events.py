"""Events, and the log that holds them.

A log is a linked list of plain tuples, newest first, so copies of a game share it and adding to it is cheap. Each link
is `(earlier log, kind, rule, seat, other, amount, detail, *strengths)`. The answer to a user's question ends with its
`QuestionId` instead. A log holds only public facts, so views share it too.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final, Literal, NamedTuple, cast

from .errors import Frozen
from .moves import Card, Move, Play, QuestionId, make_play, make_plays

BANK: Final = -1
Log = tuple[Any, ...]  # see the module's docstring
EMPTY_LOG: Final[Log] = ()
EventKind = Literal[
    "move", "laid", "deal", "give", "draw", "discard", "trick", "roll", "pay", "capture", "fail", "release",
    "victory", "defeat", "yarlyk", "marker", "ceiling", "time", "lapse", "relay", "end", "say", "secret", "leader",
]  # fmt: skip
IncomeParts = tuple[tuple[str, int], ...]  # each is "amount", "profit", "bonus" or a rule's id, and its coins
TrickDetail = tuple[str, tuple[Card, ...]]  # the action that was won, and the cards
# A move or a card, the id of a city or a battle, a rule's text, a tax rate, what a die counts for, or one of the above.
Detail = Move | str | float | IncomeParts | TrickDetail | None
EventTuple = tuple[EventKind, str, int | None, int | None, int, Detail]  # the fields of an `Event`


class _EventFields(NamedTuple):
    kind: EventKind
    rule: str
    seat: int | None
    other: int | None
    amount: int
    detail: Detail


class Event(Frozen, _EventFields):
    """An entry of the game's log: a tuple of `kind`, `rule`, `seat`, `other`, `amount` and `detail`.

    `rule` is the id of the rule or card that caused it; docs/api.md lists the kinds. The type of `detail` depends on
    the kind, and properties such as `card` and `city` give it with its type. `strengths` is not part of the tuple. It
    has what the card that was played counted for, or each card of a trick that was won: None for a discard. Nor is
    `question_id`, which says which question of a user's rule a move has answered.

    >>> game = Game(2, setup=Position(hands=[["red 5 gift"], ["blue 1 city"]]))
    >>> game.play("red 5 gift"); game.play("blue 1 city")
    >>> [(event.detail, event.counted) for event in game.events if event.kind == "move"]
    [('red 5 gift', True), ('blue 1 city', False)]
    """

    strengths: tuple[float | None, ...] = ()
    question_id: QuestionId | None = None

    def with_detail(self, detail: Detail) -> Event:
        """The same event with another `detail`, such as a secret that has become known."""
        event = self._replace(detail=detail)
        event.__dict__.update(self.__dict__)
        return event

    @property
    def move(self) -> Move | None:
        """The move that was made. None for other events."""
        return self.detail if self.kind == "move" and isinstance(self.detail, Move) else None

    @property
    def card(self) -> Card | None:
        """The card that was played (with its raise), picked, passed, drawn or discarded. None if it is secret."""
        return self.detail if isinstance(self.detail, Card) else None

    @property
    def city(self) -> str | None:
        """The city that was captured, attacked in vain or released. None for other events."""
        return cast(str, self.detail) if self.kind in ("capture", "fail", "release") else None

    @property
    def battle(self) -> str | None:
        """The battle that was won or lost. None for other events."""
        return cast(str, self.detail) if self.kind in ("victory", "defeat") else None

    @property
    def income_parts(self) -> IncomeParts:
        """For a taxable income, the label and the coins of each part, like `("profit", 160)`. Otherwise empty."""
        return cast(IncomeParts, self.detail) if self.is_income else ()

    @property
    def plays(self) -> tuple[Play, ...]:
        """The card that was played, or the cards of a trick that was won, as `Game.trick` gives them."""
        if self.kind == "trick" and self.other is not None:
            return make_plays(cast(TrickDetail, self.detail)[1], self.strengths, self.other, len(self.strengths))
        if self.strengths and self.seat is not None and self.card:
            return (make_play(self.seat, self.card, self.strengths[0]),)
        return ()

    @property
    def counted(self) -> bool | None:
        """For a card that was played, whether it counted or was a discard. None for other events."""
        return self.strengths[0] is not None if self.strengths and self.kind != "trick" else None

    @property
    def shown_card(self) -> Card | None:
        """The card that was played, discarded or turned up, and is out until the next deal. Otherwise None."""
        is_shown = self.counted is not None or self.kind == "discard" or (self.kind == "draw" and self.seat is None)
        return self.card.card if is_shown and self.card else None

    @property
    def action(self) -> str | None:
        """For a trick, the action that was won. None for other events."""
        return cast(TrickDetail, self.detail)[0] if self.kind == "trick" else None

    @property
    def is_income(self) -> bool:
        """Whether it is the payment of a taxable income; `detail` then lists its parts."""
        return self.kind == "pay" and isinstance(self.detail, tuple)

    @property
    def is_tax(self) -> bool:
        """Whether it is the tax on the income just before it; `detail` is then the rate."""
        return self.kind == "pay" and isinstance(self.detail, int)


def coin_changes(events: Iterable[Event], players: int) -> list[int]:
    """Each seat's net gain from the payments among the events."""
    changes = [0] * players
    for event in events:
        if event.kind == "pay":
            for seat, change in ((event.seat, -event.amount), (event.other, event.amount)):
                if seat is not None and seat != BANK:
                    changes[seat] += change
    return changes


STATE_CHANGE_KINDS = frozenset(("roll", "capture", "release", "yarlyk", "marker", "time", "end"))
NO_EFFECT_KINDS = frozenset(("move", "lapse", "ceiling", "pay"))  # a payment of more than 0 is a state change


def is_state_change(kind: str, rule: str, amount: int) -> bool:
    """Whether the event is an effect of an action. A trick that is followed by none counts as idle."""
    return (amount > 0 and rule != "raise") if kind == "pay" else (kind in STATE_CHANGE_KINDS and rule != "tie")


# Places in a link of the log.
PREVIOUS = 0
KIND = 1
SEAT = 3
DETAIL = 6


def entries_since_deal(log: Log) -> list[tuple[Log, Event]]:
    """The events since the last deal, in order, each paired with the log as it was before that event."""
    start = log
    earlier = []
    while start and start[KIND] != "deal":
        start = start[PREVIOUS]
        earlier.append(start)
    return list(zip(reversed(earlier), list_events(log, start), strict=True))


def list_moves(log: Log, since: Log = EMPTY_LOG) -> list[Move]:
    """The moves in the log after `since`, oldest first. A secret one stays a `Secret`."""
    moves = []
    while log and log is not since:
        if log[KIND] == "move":
            moves.append(log[DETAIL])
        log = log[PREVIOUS]
    return moves[::-1]


def list_events(log: Log, since: Log = EMPTY_LOG, leave_out: EventKind | None = None) -> list[Event]:
    """The events in order, from just after `since`, without those of the kind to `leave_out`."""
    events = []
    while log and log is not since:
        if log[KIND] != leave_out:
            event = tuple.__new__(Event, log[KIND : DETAIL + 1])
            if rest := log[DETAIL + 1 :]:
                if type(rest[0]) is QuestionId:
                    event.__dict__["question_id"] = rest[0]
                else:
                    event.__dict__["strengths"] = rest
            events.append(event)
        log = log[PREVIOUS]
    return events[::-1]


def build_log(events: Iterable[Event], log: Log = EMPTY_LOG) -> Log:
    """Adds events, given oldest first, to a log: the reverse of `list_events`."""
    for event in events:
        log = (log, *event, event.question_id) if event.question_id else (log, *event, *event.strengths)
    return log
