"""The state of a game: flat and cheap to copy. Only `coins`, `hands` and `memory` are changed in place."""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NamedTuple

from .config import GameConfig
from .errors import describe_cause, error, format_value
from .events import EMPTY_LOG, Event, Log, build_log, list_events
from .moves import Card, Move, Secret
from .randomness import RandomSource

_IMMUTABLE_TYPES = frozenset((int, float, bool, str, type(None), Card, Move))
Snapshot = tuple[Any, ...]


class HiddenHand(tuple[Card, ...]):
    """In a view, a hand that the seat does not see."""


HIDDEN_HAND = HiddenHand()


class TurnSnapshot(NamedTuple):
    """All that was public when a card was played, but for the log."""

    board: Snapshot
    tricks: int
    leader: int
    trick: tuple[Card, ...]
    strengths: tuple[float | None, ...]


class HiddenInfo(NamedTuple):
    """What tells of the hidden cards, beyond the log. Only a game whose rules have touched the hands has any."""

    secret_count: int  # of secrets
    secrets: tuple[dict[int, Move], ...]  # those that each seat knows, by their numbers
    turns: tuple[TurnSnapshot, ...] = ()  # of this deal, under `cards` rules
    redraws: tuple[Card, ...] = ()  # what an action that is being run again drew the first time

    @staticmethod
    def empty(players: int) -> HiddenInfo:
        return HiddenInfo(0, ({},) * players)

    def reveal(self, move: Move) -> Move:
        """What a `Secret` stands for, if any seat here knows."""
        if isinstance(move, Secret):
            return next((known[move.number] for known in self.secrets if move.number in known), move)
        return move


class HandsSnapshot(NamedTuple):
    """For an action that has touched the hands: they and the count of `secret_count` at its start, and what it has
    drawn.
    """

    hands: tuple[tuple[Card, ...], ...]
    secret_count: int
    drawn: tuple[Card, ...] = ()


class PendingAction(NamedTuple):
    """An action that waits for a target. It is run again from `before` with one more answer each time."""

    rule: str
    kind: str  # see `Question`
    winner: int
    action: str
    before: Snapshot
    answers: tuple[Move, ...]
    rolls: list[int]  # those made since `before`
    hands_before: HandsSnapshot | None = None


def comparable_memory(memory: dict[str, Any] | None) -> dict[str, str | None]:
    """The memory in a form that can be compared: users' own objects might not equal their copies."""
    return {key: repr(value) if _is_flat(value) else None for key, value in (memory or {}).items()}


def _is_flat(value: Any) -> bool:
    kind = type(value)
    return kind in _IMMUTABLE_TYPES or (
        kind in (list, dict) and all(map(_is_flat, value.values() if kind is dict else value))
    )


def copy_memory(memory: dict[str, Any]) -> dict[str, Any]:
    """A deep copy, made quickly where the values are flat."""
    copy = {}
    for key, value in memory.items():
        kind = type(value)
        if kind in _IMMUTABLE_TYPES:
            copy[key] = value
        elif kind in (list, set, dict) and _IMMUTABLE_TYPES.issuperset(
            map(type, value.values() if kind is dict else value)
        ):
            copy[key] = value.copy()
        else:
            try:
                copy[key] = deepcopy(value)
            except Exception as cause:
                raise error("memory_not_copied", key=format_value(key), reason=describe_cause(cause)) from cause
    return copy


class State:
    __slots__ = (
        "battles",
        "chance",
        "coins",
        "config",
        "dealt",
        "hands",
        "hidden_info",
        "leader",
        "legal",
        "log",
        "markers",
        "memory",
        "owners",
        "passed",
        "phase",
        "players",
        "question",
        "ran_users_code",
        "realms",
        "rolled",
        "strengths",
        "time",
        "to_move",
        "trick",
        "tricks",
        "yarlyk",
    )  # fmt: skip

    def __init__(self, config: GameConfig, players: int, chance: RandomSource) -> None:
        self.config = config
        self.players = players
        self.chance = chance
        self.coins = [config.rules.start_coins] * players
        self.hands: list[tuple[Card, ...]] = [()] * players
        self.markers = (0,) * players
        self.owners: dict[str, int] = {}
        self.realms: tuple[frozenset[str], ...] = (frozenset(),) * players
        self.yarlyk: int | None = None
        self.time = 0
        self.battles = tuple(config.edition.battles)
        self.memory: dict[str, Any] | None = None
        self.log: Log = EMPTY_LOG
        self.rolled = self.dealt = self.tricks = 0
        self.phase = "start"
        self.to_move = self.leader = 0
        self.trick: tuple[Card, ...] = ()  # the cards on the table, with their raises
        self.strengths: tuple[float | None, ...] = ()  # what each of them counts for
        self.passed: tuple[int, ...] = ()
        self.legal: tuple[Move, ...] = ()
        self.question: PendingAction | None = None
        self.hidden_info: HiddenInfo | None = None
        self.ran_users_code = False

    def copy(self) -> State:
        clone = _new_object(State)
        clone.config = self.config
        clone.players = self.players
        clone.chance = self.chance
        clone.coins = self.coins.copy()
        clone.hands = self.hands.copy()
        clone.markers = self.markers
        clone.owners = self.owners
        clone.realms = self.realms
        clone.yarlyk = self.yarlyk
        clone.time = self.time
        clone.battles = self.battles
        clone.memory = copy_memory(self.memory) if self.memory else None
        clone.log = self.log
        clone.rolled = self.rolled
        clone.dealt = self.dealt
        clone.tricks = self.tricks
        clone.phase = self.phase
        clone.to_move = self.to_move
        clone.leader = self.leader
        clone.trick = self.trick
        clone.strengths = self.strengths
        clone.passed = self.passed
        clone.legal = self.legal
        clone.question = self.question
        clone.hidden_info = self.hidden_info
        clone.ran_users_code = False
        return clone

    def snapshot(self) -> Snapshot:
        """All that an action can change. It holds nothing hidden."""
        memory = copy_memory(self.memory) if self.memory else None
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
        self.memory = copy_memory(memory) if memory else None

    def add_secret(self, move: Move, *knowers: int) -> Secret:
        """Tells it to just these seats, and returns what stands for it in the log."""
        hidden_info = self.hidden_info or HiddenInfo.empty(self.players)
        number = hidden_info.secret_count
        secrets = [
            known | {number: move} if seat in knowers else known for seat, known in enumerate(hidden_info.secrets)
        ]
        self.hidden_info = HiddenInfo(number + 1, tuple(secrets), hidden_info.turns, hidden_info.redraws)
        return Secret(number)

    def record_turn(self) -> None:
        """Keeps how things stand, so that a seat can later ask which hands would have allowed the card played now."""
        count, secrets, turns, _ = self.hidden_info or HiddenInfo.empty(self.players)
        turn = TurnSnapshot(self.snapshot()[1:], self.tricks, self.leader, self.trick, self.strengths)
        self.hidden_info = HiddenInfo(count, secrets, (*turns, turn))

    def copy_at_turn(self, turn: TurnSnapshot, log: Log) -> State:
        """A copy with no hands, as at a turn that was noted."""
        then = self.copy()
        then.restore((log, *turn.board))
        _, then.tricks, then.leader, then.trick, then.strengths = turn
        then.phase = "bid"
        then.question = None
        then.hands = [HIDDEN_HAND] * self.players
        then.to_move = (then.leader + len(then.trick)) % self.players
        return then

    def set_owner(self, city: str, seat: int | None) -> None:
        owners = self.owners.copy()
        realms = [*self.realms]
        toggled = self.config.toggle_city
        if city in owners:
            loser = owners.pop(city)
            realms[loser] = toggled(realms[loser], city)
        if seat is not None:
            owners[city] = seat
            realms[seat] = toggled(realms[seat], city)
        self.owners = owners
        self.realms = tuple(realms)

    def roll(self, seat: int, rule: str) -> int:
        dice = self.chance.dice
        face = dice[self.rolled] if self.rolled < len(dice) else self.chance.get_die(self.rolled)
        self.rolled += 1
        self.log = (self.log, "roll", rule, seat, None, face, None)
        return face

    # The log is a chain too deep for pickle, so it travels as a list.
    def __getstate__(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__slots__} | {"log": list_events(self.log)}
        if self.question:
            log, *rest = self.question.before
            values["question"] = self.question._replace(before=(list_events(log), *rest))
        return values

    def __setstate__(self, values: dict[str, Any]) -> None:
        if "strengths" not in values:
            values = _migrate_strengths(values)
        for name, value in (values | {"log": build_log(values["log"])}).items():
            setattr(self, name, value)
        if self.question:
            events, *rest = self.question.before
            self.question = self.question._replace(before=(build_log(events), *rest))


def _migrate_strengths(values: dict[str, Any]) -> dict[str, Any]:
    """Completes a state pickled before strengths were recorded, when just the cards of the led colour counted."""

    def strengths(led: Card, *cards: Card) -> tuple[float | None, ...]:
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


_new_object = object.__new__
