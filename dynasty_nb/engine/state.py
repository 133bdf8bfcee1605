"""The state of a game: flat and cheap to copy. Only `coins`, `hands` and `memory` are changed in place."""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NamedTuple

from .config import Setup
from .errors import brief, error, reason_of
from .events import EMPTY, Event, Log, chain, unroll
from .moves import Card, Move, Secret
from .randomness import Chance

_ATOMS = frozenset((int, float, bool, str, type(None), Card, Move))
Snapshot = tuple[Any, ...]


class Unseen(tuple[Card, ...]):
    """In a view, a hand that the seat does not see."""


UNSEEN = Unseen()


class Turn(NamedTuple):
    """All that was public when a card was played, but for the log."""

    board: Snapshot
    tricks: int
    leader: int
    trick: tuple[Card, ...]
    strengths: tuple[float | None, ...]


class Clues(NamedTuple):
    """What tells of the hidden cards, beyond the log. Only a game whose rules have touched the hands has any."""

    count_so_far: int  # of secrets
    secrets: tuple[dict[int, Move], ...]  # those that each seat knows, by their numbers
    turns: tuple[Turn, ...] = ()  # of this deal, under `cards` rules
    redraws: tuple[Card, ...] = ()  # what an action that is being run again drew the first time

    @staticmethod
    def none(players: int) -> Clues:
        return Clues(0, ({},) * players)

    def revealed(self, move: Move) -> Move:
        """What a `Secret` stands for, if any seat here knows."""
        if isinstance(move, Secret):
            return next((known[move.number] for known in self.secrets if move.number in known), move)
        return move


class CardsBefore(NamedTuple):
    """For an action that has touched the hands: they and the count of `secrets` at its start, and what it has drawn."""

    hands: tuple[tuple[Card, ...], ...]
    secrets: int
    drawn: tuple[Card, ...] = ()


class Question(NamedTuple):
    """An action that waits for a target. It is run again from `before` with one more answer each time."""

    rule: str
    kind: str  # see `OpenQuestion`
    winner: int
    action: str
    before: Snapshot
    answers: tuple[Move, ...]
    rolls: list[int]  # those made since `before`
    cards: CardsBefore | None = None


def flat_part(memory: dict[str, Any] | None) -> dict[str, str | None]:
    """The memory in a form that can be compared: users' own objects might not equal their copies."""
    return {key: repr(value) if _is_flat(value) else None for key, value in (memory or {}).items()}


def _is_flat(value: Any) -> bool:
    kind = type(value)
    return kind in _ATOMS or (kind in (list, dict) and all(map(_is_flat, value.values() if kind is dict else value)))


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
        "battles", "chance", "clues", "coins", "dealt", "hands", "leader", "legal", "log", "markers", "memory",
        "owners", "passed", "phase", "players", "question", "ran_users_code", "realms", "rolled", "setup", "strengths",
        "time", "to_move", "trick", "tricks", "yarlyk",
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
        self.strengths: tuple[float | None, ...] = ()  # what each of them counts for
        self.passed: tuple[int, ...] = ()
        self.legal: tuple[Move, ...] = ()
        self.question: Question | None = None
        self.clues: Clues | None = None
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
        twin.clues = self.clues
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

    def keep_secret(self, move: Move, *knowers: int) -> Secret:
        """Tells it to just these seats, and returns what stands for it in the log."""
        clues = self.clues or Clues.none(self.players)
        number = clues.count_so_far
        secrets = [known | {number: move} if seat in knowers else known for seat, known in enumerate(clues.secrets)]
        self.clues = Clues(number + 1, tuple(secrets), clues.turns, clues.redraws)
        return Secret(number)

    def note_turn(self) -> None:
        """Keeps how things stand, so that a seat can later ask which hands would have allowed the card played now."""
        count, secrets, turns, _ = self.clues or Clues.none(self.players)
        turn = Turn(self.snapshot()[1:], self.tricks, self.leader, self.trick, self.strengths)
        self.clues = Clues(count, secrets, (*turns, turn))

    def as_at(self, turn: Turn, log: Log) -> State:
        """A copy with no hands, as at a turn that was noted."""
        then = self.copy()
        then.restore((log, *turn.board))
        _, then.tricks, then.leader, then.trick, then.strengths = turn
        then.phase, then.question, then.hands = "bid", None, [UNSEEN] * self.players
        then.to_move = (then.leader + len(then.trick)) % self.players
        return then

    def set_owner(self, city: str, seat: int | None) -> None:
        owners, realms, toggled = self.owners.copy(), [*self.realms], self.setup.toggled
        if city in owners:
            loser = owners.pop(city)
            realms[loser] = toggled(realms[loser], city)
        if seat is not None:
            owners[city] = seat
            realms[seat] = toggled(realms[seat], city)
        self.owners, self.realms = owners, tuple(realms)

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
        for name, value in ({"clues": None} | values | {"log": chain(values["log"])}).items():
            setattr(self, name, value)
        if self.question:
            events, *rest = self.question.before
            self.question = self.question._replace(before=(chain(events), *rest))


def _with_strengths(values: dict[str, Any]) -> dict[str, Any]:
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


_blank = object.__new__
