"""Makes the engine's states, views and scores from a physical game's `BoardState`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..engine import DynastyError, Game, Position, View
from ..engine.actions.interrupts import ChoiceNeeded, HandsNeeded
from ..engine.actions.table import run_extra
from ..engine.config import GameConfig
from ..engine.game import CarryOver, make_sample_game, start_game
from ..engine.lookahead.guesses import known_scores
from ..engine.randomness import RandomSource
from ..engine.state import HIDDEN_HAND, State, copy_memory
from .board import BoardState
from .physical_table import PhysicalTable
from .secrets import PhysicalSecrets, SecretNeeded


def build_state(config: GameConfig, names: Sequence[str], score: BoardState, dice: Sequence[int] = ()) -> State:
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
    state.marks = dict(score.marks)
    state.secrets = PhysicalSecrets(held=score.secrets) if score.secrets else None
    state.hands = [HIDDEN_HAND] * players
    state.phase = "over" if score.is_over else "bid" if score.is_set_up else "start"
    for city, seat in score.owners.items():
        state.set_owner(city, seat)
    return state


def board_scores(config: GameConfig, names: Sequence[str], score: BoardState) -> tuple[float, ...] | None:
    """Each seat's score. None if it depends on a secret that is not known, or on a rule that the players carry out."""
    try:
        return View(build_state(config, names, score), None).scores
    except SecretNeeded:
        return None
    except DynastyError as failure:
        if lacks_memory(failure, score.has_manual_rules or _has_new_setup_rules(config, score)):
            return None
        raise


def lacks_memory(failure: DynastyError, has_skipped_rules: bool) -> bool:
    """Whether a rule has looked for what another would have stored, had the referee carried that one out."""
    return has_skipped_rules and isinstance(failure.__cause__, KeyError)


def _has_new_setup_rules(config: GameConfig, score: BoardState) -> bool:
    done = score.setup_rules_run
    return done is not None and any(extra.id not in done for extra in config.hooks["setup"])


def make_board_view(config: GameConfig, names: Sequence[str], score: BoardState) -> View:
    """A spectator's view of this state. It has no `score` rules if those lack what another rule should have stored."""
    view = View(build_state(config, names, score), None)
    try:
        known_scores(view)
    except DynastyError as failure:
        if lacks_memory(failure, score.has_manual_rules or _has_new_setup_rules(config, score)):
            return View(build_state(config.without_hooks(("score",)), names, score), None)
    return view


def start_query_game(config: GameConfig, names: Sequence[str], score: BoardState, position: Position) -> Game:
    """A game from the position, with the count of tricks and the secrets of the `score`. Nothing is set up or dealt."""
    source = make_sample_game(build_state(config, names, score))
    carried = CarryOver(score.tricks, (), source)
    return start_game(tuple(names), config.without_hooks(("setup", "deal")), 0, (), (), position, carried)


def with_setup_memory(config: GameConfig, names: Sequence[str], score: BoardState) -> BoardState:
    """The state with what `setup` rules would store, for a question about a game of which no score is kept."""
    if score.is_set_up or not config.hooks["setup"]:
        return score
    state = build_state(config, names, score)
    table = PhysicalTable(state, "", (), (), {})
    for extra in config.hooks["setup"]:
        with suppress(HandsNeeded, SecretNeeded, ChoiceNeeded):
            run_extra(table, extra)
    return score._replace(memory=state.memory, marks=state.marks, secrets=tuple(table.secrets_held))
