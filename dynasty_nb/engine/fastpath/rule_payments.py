"""Tries an action that only moves coins, without making views, events or samples of the hands."""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub

from ..actions.builtin import perform_action
from ..actions.interrupts import ActionInterrupt
from ..actions.table import Table
from ..config import GameConfig
from ..errors import DynastyError
from ..events import DETAIL
from ..randomness import SimulatedRandomSource
from ..state import HIDDEN_HAND, State
from ..view import View

_IMAGINED_DICE = SimulatedRandomSource("payments")


def _run_in_copy(state: State, config: GameConfig, winner: int, action: str) -> State:
    trial = state.copy()
    trial.config = config
    trial.chance = _IMAGINED_DICE
    trial.hands = [HIDDEN_HAND] * state.players
    trial.phase = "target"
    trial.to_move = winner
    trial.question = None
    perform_action(Table(trial, action, perform_action, ()), action, winner)
    return trial


def find_rule_payments(view: View, winner: int, action: str) -> Sequence[int] | None:
    """What `income` and `tax` rules add to each seat's coins in a built-in action; empty if they do nothing.

    None if only `lookahead.try_action` can tell, as the action does more than move coins and time.
    """
    state = view._state
    config = state.config
    try:
        trial = _run_in_copy(state, config, winner, action)
    except (ActionInterrupt, DynastyError):
        return None
    is_by_rules = False
    log = trial.log
    while log is not state.log:
        log, kind, rule, _, _, _, detail = log[: DETAIL + 1]
        if kind not in ("pay", "time"):
            return None
        last_part = detail[-1][0] if type(detail) is tuple and detail else None  # of an income; the rules' come last
        is_by_rules = is_by_rules or rule in config.custom or last_part in config.custom
    if not is_by_rules:
        return ()
    plain = _run_in_copy(state, config.without_hooks(("income", "tax")), winner, action)
    return [*map(sub, trial.coins, plain.coins)]
