"""A game that is played on cardboard: what follows from what the players say has happened. No hand is known."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..engine.actions.builtin import perform
from ..engine.actions.interrupts import Asking, Ended, NeedsHands
from ..engine.actions.table import Table
from ..engine.config import Setup
from ..engine.errors import DynastyError, error
from ..engine.events import Event, unroll
from ..engine.moves import Move, Play, target_move
from ..engine.phases import charge
from ..engine.randomness import Chance
from ..engine.state import UNSEEN, Question, State, copied_memory
from ..engine.tricks import price
from ..engine.view import View

START = "start"  # in place of an action: the seat picks its first city


class Score(NamedTuple):
    """All that lies on the table between two tricks. `tax` is in per cent, and `won` are the battles that are gone.

    A seat that `coins` and `tax` do not reach has what it starts with.
    """

    coins: tuple[int, ...] = ()
    tax: tuple[int, ...] = ()
    owners: Mapping[str, int] = {}
    yarlyk: int | None = None
    time: int = 0
    won: tuple[str, ...] = ()
    tricks: int = 0
    is_set_up: bool = False
    is_over: bool = False
    memory: dict[str, Any] | None = None

    def fitted(self, setup: Setup, players: int) -> Score:
        """The nearest that there is with these players, this box and these rules."""
        edition, rates = setup.edition, [*self.tax, *[0] * players][:players]
        owners = {city: seat for city, seat in self.owners.items() if seat < players and city in edition.cities}
        if setup.one_city_token:  # it stands where it was put last
            owners = {city: seat for seat, city in {seat: city for city, seat in owners.items()}.items()}
        return self._replace(
            coins=(*self.coins, *[setup.rules.start_coins] * players)[:players],
            tax=tuple(min(edition.tax, key=lambda step: abs(step - rate)) for rate in rates),
            owners=owners,
            yarlyk=self.yarlyk if self.yarlyk is not None and self.yarlyk < players else None,
            time=min(self.time, len(setup.timeline) - (1 if self.is_over else 2)),
            won=tuple(battle for battle in self.won if battle in edition.battles),
        )

    def yet_to_start(self, players: int) -> int | None:
        """The next seat to pick its first city."""
        waiting = (seat for seat in range(players) if seat not in self.owners.values())
        return None if self.is_set_up else next(waiting, None)


class Deed(NamedTuple):
    """The `winner` of a trick, its `action`, each seat's `raises`, and the targets and dice `said` since, in order."""

    winner: int
    action: str
    raises: tuple[int, ...] = ()
    said: tuple[str | int, ...] = ()


class Reckoning(NamedTuple):
    """How far a `deed` has come. It waits for a `roll`, or for a target that the `view` asks for, or has its `score`.

    The rules `by_hand` have reached for the players' cards, and were followed only that far.
    """

    deed: Deed
    view: View
    events: list[Event]
    roll: Event | None = None
    score: Score | None = None
    by_hand: tuple[str, ...] = ()


class _CardboardTable(Table):
    __slots__ = ()

    @property
    def trick(self) -> tuple[Play, ...]:
        raise NeedsHands


def _state_of(setup: Setup, players: int, score: Score, dice: Sequence[int] = ()) -> State:
    score, state = score.fitted(setup, players), State(setup, players, Chance(0, dice))
    state.coins, state.markers = list(score.coins), tuple(map(setup.edition.tax.index, score.tax))
    state.yarlyk, state.time, state.tricks = score.yarlyk, score.time, score.tricks
    state.battles = tuple(battle for battle in state.battles if battle not in score.won)
    state.memory = copied_memory(score.memory) if score.memory else None
    state.hands, state.phase = [UNSEEN] * players, "over" if score.is_over else "bid"
    for city, seat in score.owners.items():
        state.set_owner(city, seat)
    return state


def view_of(setup: Setup, names: Sequence[str], score: Score) -> View:
    return View(_state_of(setup, len(names), score), None, tuple(names))


class _Run:
    """One go at a deed. Dice that have not been said yet are made up, so that the log tells who must roll next."""

    def __init__(self, setup: Setup, names: Sequence[str], score: Score, deed: Deed) -> None:
        self._names, self._score, self._deed = tuple(names), score, deed
        self._dice = [each for each in deed.said if isinstance(each, int)]
        answers: tuple[Move, ...] = tuple(target_move(each) for each in deed.said if isinstance(each, str))
        self._state = _state_of(setup, len(names), score, self._dice)
        self._table = _CardboardTable(self._state, deed.action, perform, answers)
        self._is_set_up = score.is_set_up
        self._by_hand: list[str] = []

    def _follow(self, rule: str, step: Callable[[], object]) -> None:
        self._table._rule = rule
        try:
            step()
        except NeedsHands:
            self._by_hand.append(rule)

    def _run_hooks(self, hook: str, *arguments: int) -> None:
        for extra in self._state.setup.hooks[hook]:
            self._follow(extra.id, partial(self._table._call, extra, *arguments))

    def _set_up(self) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            self._run_hooks("setup")
            self._run_hooks("deal")

    def _pick_start(self, seat: int) -> None:
        state = self._state
        free = [city for city in state.setup.provinces if city not in state.owners]
        city = self._table.choose(seat, free, may_pass=True, kind="city")
        if city is None:  # the game began before the referee was called in
            self._is_set_up, state.log = True, ()
            return
        state.log = ((), "move", "start", seat, None, 0, target_move(city))
        state.set_owner(city, seat)
        if all(state.realms):
            self._set_up()

    def _trick(self, winner: int, action: str) -> None:
        state = self._state
        self._set_up()
        for seat, points in enumerate(self._deed.raises[: state.players]):
            if points and (state.setup.pay_at_once or seat == winner):
                if (cost := price(state, seat, points)) > state.coins[seat]:
                    raise error("raise_not_afforded", who=self._names[seat], price=cost, coins=state.coins[seat])
                charge(state, seat, points)
        state.tricks += 1
        self._follow(action, partial(perform, self._table, action, winner))
        self._run_hooks("trick", winner)
        if state.tricks % state.setup.rules.hand_size == 0:
            self._run_hooks("deal")

    def reckoning(self) -> Reckoning:
        state, (winner, action, _, _) = self._state, self._deed
        state.phase, state.to_move = "target", winner
        try:
            self._pick_start(winner) if action == START else self._trick(winner, action)
        except Asking as asking:
            state.to_move, state.legal, rule, kind = asking.args
            state.question = Question(rule, kind, winner, action, state.snapshot(), (), [])
        except Ended:
            state.phase = "over"
        except DynastyError:
            if state.rolled <= len(self._dice):  # otherwise it came of a roll that was made up
                raise
        events = unroll(state.log)
        if made_up := [at for at, event in enumerate(events) if event.kind == "roll"][len(self._dice) :]:
            before = view_of(state.setup, self._names, self._score)
            return Reckoning(self._deed, before, events[: made_up[0]], roll=events[made_up[0]])
        view = View(state, state.to_move, self._names)
        if state.question:
            return Reckoning(self._deed, view, events)
        score = Score(
            coins=view.coins if self._is_set_up else self._score.coins,  # until then they follow the agreement
            tax=view.tax,
            owners=view.owners,
            yarlyk=state.yarlyk,
            time=state.time,
            won=tuple(battle for battle in state.setup.edition.battles if battle not in state.battles),
            tricks=state.tricks,
            is_set_up=self._is_set_up,
            is_over=view.over,
            memory=state.memory,
        )
        return Reckoning(self._deed, view, events, score=score, by_hand=tuple(self._by_hand))


def reckon(setup: Setup, names: Sequence[str], score: Score, deed: Deed) -> Reckoning:
    """What was said counts as far as it answers what is asked: the rules may have been changed meanwhile."""
    now = _Run(setup, names, score, deed._replace(said=())).reckoning()
    for word in deed.said:
        if not (isinstance(word, int) if now.roll else word in now.view.legal_moves()):
            break
        now = _Run(setup, names, score, deed._replace(said=(*now.deed.said, word))).reckoning()
    return now
