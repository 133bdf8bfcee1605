"""Runs the built-in actions that can neither ask a question nor end the game, and so need no snapshot."""

from __future__ import annotations

from ..actions.builtin import BUILT_IN_ACTIONS, perform_action
from ..actions.table import Table
from ..rules import MARKETS
from ..state import State

SIMPLE_ACTIONS = frozenset(("merchant", *MARKETS, "treasure", "gift", "yarlyk"))


def run_simple_action(state: State, winner: int, action: str) -> None:
    """The same as `phases.run_action` for one of `SIMPLE_ACTIONS`, unless the game `has_action_hooks`."""
    BUILT_IN_ACTIONS[action](Table(state, action, perform_action), winner)
