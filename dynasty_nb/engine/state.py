"""The state of a game: flat and cheap to copy. Only `coins`, `hands` and `memory` are changed in place."""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NamedTuple

from .chance import Chance
from .errors import brief, error, reason_of
from .events import EMPTY, Event, Log, chain, unroll
from .moves import Card, Move
from .setup import Setup

_ATOMS = frozenset((int, float, bool, str, type(None), Card, Move))
Snapshot = tuple[Any, ...]


class Question(NamedTuple):
    """An action that waits for a target. It is run again from `before` with one more answer each time."""

    rule: str
    kind: str  # "city", "battle", "seat" or "other"
    winner: int
    action: str
    before: Snapshot
    answers: tuple[Move, ...]
    rolls: list[int]  # those made since `before`


def copied_memory(memory: dict[str, Any]) -> dict[str, Any]:
    """A deep copy, made quickly where the values are flat."""
    copy = {}
    for key, value in memory.items():
        kind = type(value)
        if kind in _ATOMS:
            copy[key] = value
        elif kind in (list, set, dict) and _ATOMS.issuperset(map(type, value.values() if kind is dict else value)):
            copy[key] = value.copy()
        else:
            try:
                copy[key] = deepcopy(value)
            except Exception as cause:
                raise error("memory_not_copied", key=brief(key), reason=reason_of(cause)) from cause
    return copy


class State:
    __slots__ = (
        "battles", "chance", "coins", "dealt", "hands", "leader", "legal", "log", "markers", "memory", "owners",
        "passed", "phase", "players", "question", "ran_users_code", "realms", "rolled", "setup", "strengths", "time",
        "to_move", "trick", "tricks", "yarlyk",
    )  # fmt: skip

    def __init__(self, setup: Setup, players: int, chance: Chance) -> None:
        self.setup, self.players, self.chance = setup, players, chance
        self.coins = [setup.rules.start_coins] * players
        self.hands: list[tuple[Card, ...]] = [()] * players
        self.markers = (0,) * players
        self.owners: dict[str, int] = {}
        self.realms: tuple[frozenset[str], ...] = (frozenset(),) * players
        self.yarlyk: int | None = None
        self.time = 0
        self.battles = tuple(setup.edition.battles)
        self.memory: dict[str, Any] | None = None
        self.log: Log = EMPTY
        self.rolled = self.dealt = self.tricks = 0
        self.phase = "start"
        self.to_move = self.leader = 0
        self.trick: tuple[Card, ...] = ()  # the cards on the table, with their raises
        self.strengths: tuple[int | None, ...] = ()  # what each of them counts for
        self.passed: tuple[int, ...] = ()
        self.legal: tuple[Move, ...] = ()
        self.question: Question | None = None
        self.ran_users_code = False

    def copy(self) -> State:
        twin = _blank(State)
        twin.setup = self.setup
        twin.players = self.players
        twin.chance = self.chance
        twin.coins = self.coins.copy()
        twin.hands = self.hands.copy()
        twin.markers = self.markers
        twin.owners = self.owners
        twin.realms = self.realms
        twin.yarlyk = self.yarlyk
        twin.time = self.time
        twin.battles = self.battles
        twin.memory = copied_memory(self.memory) if self.memory else None
        twin.log = self.log
        twin.rolled = self.rolled
        twin.dealt = self.dealt
        twin.tricks = self.tricks
        twin.phase = self.phase
        twin.to_move = self.to_move
        twin.leader = self.leader
        twin.trick = self.trick
        twin.strengths = self.strengths
        twin.passed = self.passed
        twin.legal = self.legal
        twin.question = self.question
        twin.ran_users_code = False
        return twin

    def snapshot(self) -> Snapshot:
        """All that an action can change. It holds nothing hidden."""
        memory = copied_memory(self.memory) if self.memory else None
        return (
            self.log, self.coins.copy(), memory,
            self.markers, self.owners, self.realms, self.yarlyk, self.time, self.battles, self.rolled,
        )  # fmt: skip

    def restore(self, snapshot: Snapshot) -> None:
        (
            self.log, coins, memory,
            self.markers, self.owners, self.realms, self.yarlyk, self.time, self.battles, self.rolled,
        ) = snapshot  # fmt: skip
        self.coins = coins.copy()
        self.memory = copied_memory(memory) if memory else None

    def set_owner(self, city: str, seat: int | None) -> None:
        owners, realms = self.owners.copy(), [*self.realms]
        if city in owners:
            realms[owners.pop(city)] -= {city}
        if seat is not None:
            owners[city] = seat
            realms[seat] |= {city}
        self.owners, self.realms = owners, tuple(realms)

    def targets(self, seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation."""
        border = self.setup.border(self.realms[seat])
        if self.setup.rules.last_city == "safe":
            safe = {city for realm in self.realms if len(realm) == 1 for city in realm}
            return tuple([city for city in border if city not in safe])
        return border

    def roll(self, seat: int, rule: str) -> int:
        dice = self.chance.dice
        face = dice[self.rolled] if self.rolled < len(dice) else self.chance.die(self.rolled)
        self.rolled += 1
        self.log = (self.log, "roll", rule, seat, None, face, None)
        return face

    # The log is a chain too deep for pickle, so it travels as a list.
    def __getstate__(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__slots__} | {"log": unroll(self.log)}
        if self.question:
            log, *rest = self.question.before
            values["question"] = self.question._replace(before=(unroll(log), *rest))
        return values

    def __setstate__(self, values: dict[str, Any]) -> None:
        if "strengths" not in values:
            values = _with_strengths(values)
        for name, value in (values | {"log": chain(values["log"])}).items():
            setattr(self, name, value)
        if self.question:
            events, *rest = self.question.before
            self.question = self.question._replace(before=(chain(events), *rest))


def _with_strengths(values: dict[str, Any]) -> dict[str, Any]:
    """Completes a state pickled before strengths were recorded, when just the cards of the led colour counted."""

    def strengths(led: Card, *cards: Card) -> tuple[int | None, ...]:
        return tuple(card.total if card.colour == led.colour else None for card in cards)

    def complete(events: list[Event]) -> None:
        for event in events:
            if event.rule == "lead":
                led = event.detail
            if event.rule in ("lead", "follow"):
                event.__dict__["strengths"] = strengths(led, event.detail)
            elif event.kind == "trick":
                event.__dict__["strengths"] = strengths(led, *event.detail[1])

    complete(values["log"])
    if question := values["question"]:
        events, *_ = question.before
        complete(events)
    trick = values["trick"]
    return values | {"strengths": strengths(trick[0], *trick) if trick else ()}


_blank = object.__new__
