"""The public attributes of a game that can be read from its state without running users' rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Real
from operator import attrgetter
from types import MappingProxyType
from typing import Any, NamedTuple, cast

from .config import Income
from .edition import Edition, TimelineStep
from .errors import error, format_value
from .events import Event, list_events
from .hooks.labels import Label
from .moves import PASS, Card, Move, Phase, Play, QuestionId, QuestionKind, make_plays
from .rules import Rules
from .state import Memory, Place, State, copy_memory


class _QuestionFields(NamedTuple):
    seat: int
    action: str
    kind: QuestionKind
    targets: tuple[Move, ...]
    may_pass: bool


class Question(_QuestionFields):
    """The `action` that waits for `seat` to pick one of `targets`, or to pass if it `may_pass`.

    `kind` says what the targets are: "city", "battle", "seat", "action", "card" or "other". Three more attributes are
    not part of the tuple. A question of a user's rule has an `id`, may have a `prompt`, and `is_secret` if its answer
    is sealed. Once an action has used a hand or a secret, only the seat that is asked sees the targets and the prompt.
    """

    id: QuestionId | None = None
    prompt: Label | None = None
    is_secret: bool = False


class Neighbours(NamedTuple):
    """The seat on the `left`, which plays next, and that on the `right`."""

    left: int
    right: int


def check_seat(state: State, seat: int) -> int:
    """The seat as a plain `int`. Raises an error if the game has no such seat."""
    if seat is state.to_move or (seat.__class__ is int and 0 <= seat < state.players):
        return seat
    if isinstance(seat, bool) or not isinstance(seat, Real) or seat not in range(state.players):
        meant = "BANK" if format_value(seat).casefold() in ("bank", "банк") else None
        raise error("no_such_seat", value=format_value(seat), last=state.players - 1, suggestion=meant)
    return int(seat)


def check_place(state: State, place: object) -> Place:
    """The place of a mark: a city's id for any of its names, a seat, or None for the table."""
    if place is None:
        return None
    return str(state.config.edition.find_city(place)) if isinstance(place, str) else check_seat(state, cast(int, place))


@cache
def _list_rivals(seat: int, players: int) -> tuple[int, ...]:
    return (*range(seat + 1, players), *range(seat))


def _state_property(field: str, doc: str) -> Any:
    """A read-only property for a field of the state. It is faster than one written in Python."""
    return property(attrgetter(f"_state.{field}"), doc=doc)


class StateReader:
    """The base class of read-only access to a game's state: coins, cities, the trick and the log, but no hands."""

    __slots__ = ("_state",)
    _state: State

    names: tuple[str, ...] = _state_property("names", "The players' names, by seat.")
    rules: Rules = _state_property("config.rules", "The rules that the game is played by.")
    edition: Edition = _state_property("config.edition", "The edition that the game is played with.")
    phase: Phase = _state_property(
        "phase",
        'One of "start", "bid" (a card), "raise" (an auction), "target" and "over".',
    )
    realms: tuple[frozenset[str], ...] = _state_property("realms", "Each seat's cities, as a set.")
    yarlyk: int | None = _state_property("yarlyk", "The seat that holds the Yarlyk; None while it is in the bank.")
    time: int = _state_property("time", "The place of the time token in `timeline`.")
    battles: tuple[str, ...] = _state_property("battles", "The battles that are still on the table.")
    tricks: int = _state_property("tricks", "How many tricks have been won so far.")

    @property
    def deck(self) -> tuple[Card, ...]:
        """The edition's cards, with any that `rules.extras` add. Their order says nothing of the deal."""
        return self._state.config.deck

    @property
    def timeline(self) -> tuple[TimelineStep, ...]:
        """The edition's timeline, with any timeline events that `rules.extras` add."""
        return self._state.config.timeline

    @property
    def seats(self) -> range:
        """The seats, from 0. Clockwise is rising order."""
        return range(self._state.players)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._state.phase == "over"

    @property
    def to_move(self) -> int | None:
        """The seat that must decide now; None once the game is over."""
        return None if self._state.phase == "over" else self._state.to_move

    @property
    def question(self) -> Question | None:
        """Which action wants a target, and from whom. None outside the "target" phase.

        >>> game = Game(2, setup=Position(owners={"pskov": 0}, hands=[["green 2 key"], ["red 1 time"]]))
        >>> game.play("green 2 key"); game.play("red 1 time")
        >>> game.question
        Question(seat=0, action='key', kind='city', targets=('novgorod', 'polotsk'), may_pass=True)
        """
        state = self._state
        if state.question is None:
            return None
        may_pass = state.legal[-1:] == (PASS,)
        targets = state.legal[:-1] if may_pass else state.legal
        question = Question(state.to_move, state.question.rule, state.question.kind, targets, may_pass)
        if state.question.asked:
            question.id, question.prompt, question.is_secret = state.question.asked
        return question

    @property
    def coins(self) -> tuple[int, ...]:
        """Each seat's coins."""
        return tuple(self._state.coins)

    @property
    def tax(self) -> tuple[int, ...]:
        """Each seat's tax marker, in per cent. `tax_rates` gives what each would pay."""
        return self._state.config.marker_rates(self._state.markers)

    @property
    def tax_rates(self) -> tuple[int, ...]:
        """The per cent of a taxed income that each seat would pay now."""
        return self._state.config.tax_rates(self._state.markers, self._state.yarlyk)

    @property
    def owners(self) -> dict[str, int]:
        """The seat that holds each city. Free cities are left out."""
        return self._state.owners.copy()

    @property
    def trick(self) -> tuple[Play, ...]:
        """The cards on the table, from the leader on. They stay there until the action is over."""
        state = self._state
        return make_plays(state.trick, state.strengths, state.leader, state.players)

    @property
    def events(self) -> list[Event]:
        """All that has happened, in order. A secret card, answer or goal shows as "secret"."""
        return list_events(self._state.log)

    @property
    def outcomes(self) -> list[Event]:
        """The events other than the moves themselves: deals, tricks, rolls, payments and so on."""
        return list_events(self._state.log, leave_out="move")

    @property
    def memory(self) -> Memory:
        """A copy of what users' rules have kept in `table.memory`."""
        return copy_memory(self._state.memory or {})

    @property
    def marks(self) -> Mapping[Place, Label]:
        """The text that `table.mark` has put on each city, on each seat's mat, and on the table, whose key is None."""
        return MappingProxyType(self._state.marks)

    def cities(self, seat: int) -> list[str]:
        """The seat's cities, in the edition's order."""
        return sorted(self._state.realms[check_seat(self._state, seat)], key=self._state.config.city_order.__getitem__)

    def tracks(self, seat: int) -> dict[str, int]:
        """For each good that the seat has, how many steps its marker has moved."""
        return self._state.config.tracks(self._state.realms[check_seat(self._state, seat)])

    def profit(self, seat: int) -> int:
        """What the Merchant would pay the seat, before tax."""
        return self._state.config.income(self._state.realms[check_seat(self._state, seat)])[0]

    def bonus_count(self, seat: int) -> int:
        """The number by which Kazan, Sarai and Bakhchisarai multiply their bonus for the seat."""
        return self._state.config.income(self._state.realms[check_seat(self._state, seat)])[1]

    def income_of(self, cities: Iterable[str]) -> Income:
        """What these cities would bring to whoever held just them.

        >>> Game().income_of(["tver", "moscow"])
        Income(profit=160, bonus_count=2)
        """
        return self._state.config.income(self._state.config.find_cities(cities))

    def neighbours(self, seat: int) -> Neighbours:
        """The seats on either side of this one.

        >>> Game(4).neighbours(0)
        Neighbours(left=1, right=3)
        """
        players = self._state.players
        seat = check_seat(self._state, seat)
        return Neighbours((seat + 1) % players, (seat - 1) % players)

    def rivals(self, seat: int) -> list[int]:
        """The other seats, clockwise."""
        return [*_list_rivals(check_seat(self._state, seat), self._state.players)]
