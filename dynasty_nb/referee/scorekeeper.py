"""Scores a physical game from what the players enter, by running the engine's actions on a state with no hands.

Each input runs the trick again from its start. A die that has not been entered yet gets a made-up value, and the first
such roll in the log shows whose roll to ask for.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..engine import DynastyError, Event, View, error
from ..engine.actions.builtin import perform_action
from ..engine.actions.interrupts import ChoiceNeeded, GameEnded, HandsNeeded
from ..engine.actions.table import Table, run_extra, set_current_rule
from ..engine.actions.table_questions import ask_for_target
from ..engine.config import GameConfig
from ..engine.events import list_events
from ..engine.hooks import Hook
from ..engine.moves import Play, target_move
from ..engine.phases import charge_raise
from ..engine.randomness import RandomSource
from ..engine.state import HIDDEN_HAND, PendingAction, State, copy_memory
from ..engine.tricks import raise_cost

START_ACTION = "start"  # in place of an action: the seat picks its first city


class BoardState(NamedTuple):
    """The state of the game between two tricks. `tax` is in per cent, and `won` lists the battles that have been won.

    `coins` and `tax` are by seat. If they are too short, the other seats have their starting values.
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
    memory: dict[str, object] | None = None  # what users' rules have stored

    def fit_to(self, config: GameConfig, players: int) -> BoardState:
        """The closest state that is valid for this number of players, edition and rules."""
        edition = config.edition
        rates = [*self.tax, *[0] * players][:players]
        owners = {city: seat for city, seat in self.owners.items() if seat < players and city in edition.cities}
        if config.has_one_city_token:  # each seat keeps only its latest city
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
    """What the players have entered about a trick. `raises` are by seat; `said` has the targets and dice, in order."""

    winner: int
    action: str
    raises: tuple[int, ...] = ()
    said: tuple[str | int, ...] = ()


class TrickResult(NamedTuple):
    """What follows from a `trick_input`: it needs a `roll`, or the target that `view` asks for, or gives a new `board`.

    `manual_rules` are the rules that stopped because they need the players' cards. The players must finish those.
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

    def _start_seal(self) -> bool:
        return False  # the players enter their sealed answers after they have shown them to each other


def _build_state(config: GameConfig, names: Sequence[str], score: BoardState, dice: Sequence[int] = ()) -> State:
    players = len(names)
    score = score.fit_to(config, players)
    state = State(config, tuple(names), RandomSource(0, dice))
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
    """A spectator's view of this state."""
    return View(_build_state(config, names, score), None)


class _TrickRunner:
    """Runs a trick once, as far as the input allows."""

    def __init__(self, config: GameConfig, names: Sequence[str], score: BoardState, trick_input: TrickInput) -> None:
        self._names = tuple(names)
        self._board = score
        self._input = trick_input
        self._dice = [each for each in trick_input.said if isinstance(each, int)]
        self._state = _build_state(config, names, score, self._dice)
        targets = tuple(target_move(each) for each in trick_input.said if isinstance(each, str))
        self._table = _PhysicalTable(self._state, trick_input.action, perform_action, targets)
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
        free = tuple(city for city in state.config.start_cities if city not in state.owners)
        city = ask_for_target(self._table, seat, free, "city", may_pass=True)
        if city is None:  # the players began before they opened the referee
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
        winner, action, _, _ = self._input
        state.phase = "target"
        state.to_move = winner
        try:
            self._pick_start(winner) if action == START_ACTION else self._run_trick(winner, action)
        except ChoiceNeeded as asking:
            state.to_move, state.legal, rule, kind, asked = asking.args
            state.question = PendingAction(rule, kind, winner, action, state.snapshot(), (), [], None, asked)
        except GameEnded:
            state.phase = "over"
        except DynastyError:
            if state.rolled <= len(self._dice):  # otherwise a placeholder roll may have caused it
                raise
        events = list_events(state.log)
        if made_up := [at for at, event in enumerate(events) if event.kind == "roll"][len(self._dice) :]:
            before = make_board_view(state.config, self._names, self._board)
            return TrickResult(self._input, before, events[: made_up[0]], roll=events[made_up[0]])
        view = View(state, state.to_move)
        if state.question:
            return TrickResult(self._input, view, events)
        score = BoardState(
            coins=view.coins if self._is_set_up else self._board.coins,  # `start_coins` may change until setup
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
    """Runs a trick. If the rules have changed so that an input no longer fits, it and those after it are dropped."""
    result = _TrickRunner(config, names, score, trick_input._replace(said=())).run()
    for count, answer in enumerate(trick_input.said, 1):
        if not (isinstance(answer, int) if result.roll else answer in result.view.legal_moves()):
            break
        result = _TrickRunner(config, names, score, trick_input._replace(said=trick_input.said[:count])).run()
    return result
