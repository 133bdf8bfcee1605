"""The state of a game. It is flat and mostly immutable, so a copy is cheap however long the game has been.

Only `coins`, `hands` and `memory` are changed in place. The log is a linked list that copies share.
"""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NamedTuple

from .config import GameConfig
from .errors import describe_cause, error, format_value
from .events import EMPTY_LOG, Log, build_log, list_events
from .hooks.labels import Label
from .hooks.secrets import Secrets, SecretValue
from .moves import Card, Move, Phase, QuestionId, QuestionKind, Secret, Word
from .randomness import RandomSource

_IMMUTABLE_TYPES = frozenset((int, float, bool, str, type(None), Card, Move, Word, Label))
Snapshot = tuple[Any, ...]  # made by `State.snapshot`; it starts with the log
Memory = dict[str, Any]  # whatever users' rules keep
Place = str | int | None  # what a mark is on: a city, a seat's mat, or the table


class HiddenHand(tuple[Card, ...]):
    """In a view, a hand that the seat does not see."""


HIDDEN_HAND = HiddenHand()


class TurnSnapshot(NamedTuple):
    """The public state just before a card was played, without the log."""

    board: Snapshot
    tricks: int
    leader: int
    trick: tuple[Card, ...]
    strengths: tuple[float | None, ...]


class HiddenInfo(NamedTuple):
    """What is known about hidden cards beyond the log. A game has one only once a rule has used the hands.

    The log is public, so a secret card or answer stands in it as a numbered `Secret`. A view keeps only its own seat's
    `secrets`.
    """

    secret_count: int
    secrets: tuple[dict[int, Move], ...]  # for each seat, the secrets that it knows, by number
    turns: tuple[TurnSnapshot, ...] = ()  # one for each card played in this deal, if there are `cards` rules
    redraws: tuple[Card, ...] = ()  # what an action that is being run again drew the first time

    @staticmethod
    def empty(players: int) -> HiddenInfo:
        return HiddenInfo(0, ({},) * players)

    def reveal(self, move: Move) -> Move:
        """The move that a `Secret` stands for, if it is among the `secrets`. Otherwise the move as given."""
        if isinstance(move, Secret):
            for known in self.secrets:
                if move.number in known:
                    return known[move.number]
        return move


class HandsSnapshot(NamedTuple):
    """The hands and the `secret_count` at the start of an action, and the cards that it has `drawn` since."""

    hands: tuple[tuple[Card, ...], ...]
    secret_count: int
    drawn: tuple[Card, ...] = ()


class RuleQuestion(NamedTuple):
    """What a user's rule has said about its question, besides the options."""

    id: QuestionId
    prompt: Label | None
    is_secret: bool


class PendingAction(NamedTuple):
    """An action that waits for a target. It is run again from `before` with one more answer each time."""

    rule: str
    kind: QuestionKind
    winner: int
    action: str
    before: Snapshot
    answers: tuple[Move, ...]
    rolls: list[int]  # the dice rolled since `before`
    hands_before: HandsSnapshot | None = None  # set if the action has used anything that is hidden
    asked: RuleQuestion | None = None  # None for a built-in action


def comparable_memory(memory: Memory | None) -> dict[str, str | None]:
    """The memory in a form that equals that of its copy. Values that are not plain data are left out."""
    return {key: repr(value) if _is_flat(value) else None for key, value in (memory or {}).items()}


def _is_flat(value: object) -> bool:
    if type(value) is dict:
        return all(map(_is_flat, value.values()))
    return all(map(_is_flat, value)) if type(value) is list else type(value) in _IMMUTABLE_TYPES


def copy_memory(memory: Memory) -> Memory:
    """A deep copy. `deepcopy` is slow, so it is used only for values that need it."""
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
    """Everything that changes in a game, hidden cards included."""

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
        "marks",
        "memory",
        "names",
        "owners",
        "passed",
        "phase",
        "players",
        "question",
        "ran_users_code",
        "realms",
        "rolled",
        "secrets",
        "strengths",
        "time",
        "to_move",
        "trick",
        "tricks",
        "yarlyk",
    )  # fmt: skip

    def __init__(self, config: GameConfig, names: tuple[str, ...], chance: RandomSource) -> None:
        players = len(names)
        self.config = config
        self.names = names
        self.players = players
        self.chance = chance
        self.coins = [config.rules.start_coins] * players
        self.hands: list[tuple[Card, ...]] = [()] * players
        self.markers = (0,) * players  # each seat's step on the tax track
        self.owners: dict[str, int] = {}
        self.realms: tuple[frozenset[str], ...] = (frozenset(),) * players  # each seat's cities
        self.yarlyk: int | None = None
        self.time = 0
        self.battles = tuple(config.edition.battles)
        self.memory: Memory | None = None
        self.marks: dict[Place, Label] = {}
        self.secrets: Secrets | None = None
        self.log: Log = EMPTY_LOG
        self.rolled = 0  # how many dice have been used
        self.dealt = 0  # and how many deals
        self.tricks = 0
        self.phase: Phase = "start"
        self.to_move = 0
        self.leader = 0
        self.trick: tuple[Card, ...] = ()  # the cards on the table, with their raises
        self.strengths: tuple[float | None, ...] = ()  # what each of them counts for
        self.passed: tuple[int, ...] = ()  # the seats that have left the auction
        self.legal: tuple[Move, ...] = ()
        self.question: PendingAction | None = None
        self.hidden_info: HiddenInfo | None = None
        self.ran_users_code = False  # since the game's last checkpoint

    def copy(self) -> State:
        clone = _new_object(State)
        clone.config = self.config
        clone.names = self.names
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
        clone.marks = self.marks
        clone.secrets = self.secrets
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
        """The public fields that an action can change, for `restore`."""
        memory = copy_memory(self.memory) if self.memory else None
        return (
            self.log, self.coins.copy(), memory, self.marks, self.secrets.count if self.secrets else 0,
            self.markers, self.owners, self.realms, self.yarlyk, self.time, self.battles, self.rolled,
        )  # fmt: skip

    def restore(self, snapshot: Snapshot) -> None:
        (
            self.log, coins, memory, self.marks, secret_count,
            self.markers, self.owners, self.realms, self.yarlyk, self.time, self.battles, self.rolled,
        ) = snapshot  # fmt: skip
        self.coins = coins.copy()
        self.memory = copy_memory(memory) if memory else None
        if self.secrets:
            self.secrets = self.secrets.rewound(secret_count)

    def secrets_of(self, seat: int) -> dict[str, SecretValue]:
        """What rules have dealt to the seat in secret, by name."""
        return self.secrets.values(seat) if self.secrets else {}

    def set_mark(self, place: Place, label: Label | None) -> None:
        marks = self.marks.copy()
        if label is None:
            marks.pop(place, None)
        else:
            marks[place] = label
        self.marks = marks

    def add_secret(self, move: Move, *seats: int) -> Secret:
        """Records a move that only these seats know, and returns the `Secret` to log in its place."""
        number, earlier, turns, redraws = self.hidden_info or HiddenInfo.empty(self.players)
        secrets = [*earlier]
        for seat in seats:
            secrets[seat] = secrets[seat] | {number: move}
        self.hidden_info = HiddenInfo(number + 1, tuple(secrets), turns, redraws)
        return Secret(number)

    def record_turn(self) -> None:
        """Saves the public state, so that a seat can later work out which hands allowed the card played now."""
        count, secrets, turns, _ = self.hidden_info or HiddenInfo.empty(self.players)
        # A named tuple's own constructor takes three times as long, and this runs for every card.
        turn = tuple.__new__(TurnSnapshot, (self.snapshot()[1:], self.tricks, self.leader, self.trick, self.strengths))
        self.hidden_info = tuple.__new__(HiddenInfo, (count, secrets, (*turns, turn), ()))

    def copy_at_turn(self, turn: TurnSnapshot, log: Log) -> State:
        """A copy as it stood at a turn that `record_turn` saved, with every hand hidden."""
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
        toggle = self.config.toggle_city
        if city in owners:
            loser = owners.pop(city)
            realms[loser] = toggle(realms[loser], city)
        if seat is not None:
            owners[city] = seat
            realms[seat] = toggle(realms[seat], city)
        self.owners = owners
        self.realms = tuple(realms)

    def roll(self, seat: int, rule: str) -> int:
        dice = self.chance.dice
        face = dice[self.rolled] if self.rolled < len(dice) else self.chance.get_die(self.rolled)
        self.rolled += 1
        self.log = (self.log, "roll", rule, seat, None, face, None)
        return face

    # The log is nested too deeply for pickle, so it is stored as a list.
    def __getstate__(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__slots__} | {"log": list_events(self.log)}
        if self.question:
            log, *rest = self.question.before
            values["question"] = self.question._replace(before=(list_events(log), *rest))
        return values

    def __setstate__(self, values: dict[str, Any]) -> None:
        for name, value in (values | {"log": build_log(values["log"])}).items():
            setattr(self, name, value)
        if self.question:
            events, *rest = self.question.before
            self.question = self.question._replace(before=(build_log(events), *rest))


_new_object = object.__new__
