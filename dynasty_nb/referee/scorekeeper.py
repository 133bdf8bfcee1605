"""A game that is played on cardboard: what follows from what the players say has happened. No hand is known."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..engine.actions.builtin import perform_action
from ..engine.actions.interrupts import ChoiceNeeded, GameEnded, HandsNeeded
from ..engine.actions.table import Table, run_extra, set_current_rule
from ..engine.config import GameConfig
from ..engine.errors import DynastyError, error
from ..engine.events import Event, list_events
from ..engine.hooks import Hook
from ..engine.moves import Move, Play, target_move
from ..engine.phases import charge_raise
from ..engine.randomness import RandomSource
from ..engine.state import HIDDEN_HAND, PendingAction, State, copy_memory
from ..engine.tricks import raise_cost
from ..engine.view import View

START_ACTION = "start"  # in place of an action: the seat picks its first city


class BoardState(NamedTuple):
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

    def fit_to(self, config: GameConfig, players: int) -> BoardState:
        """The nearest that there is with these players, this box and these rules."""
        edition = config.edition
        rates = [*self.tax, *[0] * players][:players]
        owners = {city: seat for city, seat in self.owners.items() if seat < players and city in edition.cities}
        if config.has_one_city_token:  # it stands where it was put last
            owners = {city: seat for seat, city in {seat: city for city, seat in owners.items()}.items()}
        return self._replace(
            coins=(*self.coins, *[config.rules.start_coins] * players)[:players],
            tax=tuple(min(edition.tax, key=lambda step: abs(step - rate)) for rate in rates),
            owners=owners,
            yarlyk=self.yarlyk if self.yarlyk is not None and self.yarlyk < players else None,
            time=min(self.time, len(config.timeline) - (1 if self.is_over else 2)),
            won=tuple(battle for battle in self.won if battle in edition.battles),
        )

    def next_seat_to_start(self, players: int) -> int | None:
        """The next seat to pick its first city."""
        waiting = (seat for seat in range(players) if seat not in self.owners.values())
        return None if self.is_set_up else next(waiting, None)


class TrickInput(NamedTuple):
    """The `winner` of a trick, its `action`, each seat's `raises`, and the targets and dice `said` since, in order."""

    winner: int
    action: str
    raises: tuple[int, ...] = ()
    said: tuple[str | int, ...] = ()


class TrickResult(NamedTuple):
    """How far a `trick_input` has come. It waits for a `roll`, or for a target that the `view` asks for, or has its
    `score`.

    The rules `manual_rules` have reached for the players' cards, and were followed only that far.
    """

    trick_input: TrickInput
    view: View
    events: list[Event]
    roll: Event | None = None
    board: BoardState | None = None
    manual_rules: tuple[str, ...] = ()


class _PhysicalTable(Table):
    __slots__ = ()

    @property
    def trick(self) -> tuple[Play, ...]:
        raise HandsNeeded


def _build_state(config: GameConfig, players: int, score: BoardState, dice: Sequence[int] = ()) -> State:
    score = score.fit_to(config, players)
    state = State(config, players, RandomSource(0, dice))
    state.coins = list(score.coins)
    state.markers = tuple(map(config.edition.tax.index, score.tax))
    state.yarlyk = score.yarlyk
    state.time = score.time
    state.tricks = score.tricks
    state.battles = tuple(battle for battle in state.battles if battle not in score.won)
    state.memory = copy_memory(score.memory) if score.memory else None
    state.hands = [HIDDEN_HAND] * players
    state.phase = "over" if score.is_over else "bid"
    for city, seat in score.owners.items():
        state.set_owner(city, seat)
    return state


def make_board_view(config: GameConfig, names: Sequence[str], score: BoardState) -> View:
    return View(_build_state(config, len(names), score), None, tuple(names))


class _TrickRunner:
    """One go at a deed. Dice that have not been said yet are made up, so that the log tells who must roll next."""

    def __init__(self, config: GameConfig, names: Sequence[str], score: BoardState, trick_input: TrickInput) -> None:
        self._names = tuple(names)
        self._board = score
        self._input = trick_input
        self._dice = [each for each in trick_input.said if isinstance(each, int)]
        answers: tuple[Move, ...] = tuple(target_move(each) for each in trick_input.said if isinstance(each, str))
        self._state = _build_state(config, len(names), score, self._dice)
        self._table = _PhysicalTable(self._state, trick_input.action, perform_action, answers)
        self._is_set_up = score.is_set_up
        self._manual_rules: list[str] = []

    def _run_rule(self, rule: str, step: Callable[[], object]) -> None:
        set_current_rule(self._table, rule)
        try:
            step()
        except HandsNeeded:
            self._manual_rules.append(rule)

    def _run_hooks(self, hook: Hook, *arguments: int) -> None:
        for extra in self._state.config.hooks[hook]:
            self._run_rule(extra.id, partial(run_extra, self._table, extra, *arguments))

    def _run_setup(self) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            self._run_hooks("setup")
            self._run_hooks("deal")

    def _pick_start(self, seat: int) -> None:
        state = self._state
        free = [city for city in state.config.start_cities if city not in state.owners]
        city = self._table.choose(seat, free, may_pass=True, kind="city")
        if city is None:  # the game began before the referee was called in
            self._is_set_up = True
            state.log = ()
            return
        state.log = ((), "move", "start", seat, None, 0, target_move(city))
        state.set_owner(city, seat)
        if all(state.realms):
            self._run_setup()

    def _run_trick(self, winner: int, action: str) -> None:
        state = self._state
        self._run_setup()
        for seat, points in enumerate(self._input.raises[: state.players]):
            if points and (state.config.pays_at_once or seat == winner):
                if (cost := raise_cost(state, seat, points)) > state.coins[seat]:
                    raise error("raise_not_afforded", who=self._names[seat], price=cost, coins=state.coins[seat])
                charge_raise(state, seat, points)
        state.tricks += 1
        self._run_rule(action, partial(perform_action, self._table, action, winner))
        self._run_hooks("trick", winner)
        if state.tricks % state.config.rules.hand_size == 0:
            self._run_hooks("deal")

    def run(self) -> TrickResult:
        state = self._state
        (winner, action, _, _) = self._input
        state.phase = "target"
        state.to_move = winner
        try:
            self._pick_start(winner) if action == START_ACTION else self._run_trick(winner, action)
        except ChoiceNeeded as asking:
            state.to_move, state.legal, rule, kind = asking.args
            state.question = PendingAction(rule, kind, winner, action, state.snapshot(), (), [])
        except GameEnded:
            state.phase = "over"
        except DynastyError:
            if state.rolled <= len(self._dice):  # otherwise it came of a roll that was made up
                raise
        events = list_events(state.log)
        if made_up := [at for at, event in enumerate(events) if event.kind == "roll"][len(self._dice) :]:
            before = make_board_view(state.config, self._names, self._board)
            return TrickResult(self._input, before, events[: made_up[0]], roll=events[made_up[0]])
        view = View(state, state.to_move, self._names)
        if state.question:
            return TrickResult(self._input, view, events)
        score = BoardState(
            coins=view.coins if self._is_set_up else self._board.coins,  # until then they follow the agreement
            tax=view.tax,
            owners=view.owners,
            yarlyk=state.yarlyk,
            time=state.time,
            won=tuple(battle for battle in state.config.edition.battles if battle not in state.battles),
            tricks=state.tricks,
            is_set_up=self._is_set_up,
            is_over=view.over,
            memory=state.memory,
        )
        return TrickResult(self._input, view, events, board=score, manual_rules=tuple(self._manual_rules))


def resolve_trick(config: GameConfig, names: Sequence[str], score: BoardState, trick_input: TrickInput) -> TrickResult:
    """What was said counts as far as it answers what is asked: the rules may have been changed meanwhile."""
    now = _TrickRunner(config, names, score, trick_input._replace(said=())).run()
    for word in trick_input.said:
        if not (isinstance(word, int) if now.roll else word in now.view.legal_moves()):
            break
        now = _TrickRunner(config, names, score, trick_input._replace(said=(*now.trick_input.said, word))).run()
    return now
