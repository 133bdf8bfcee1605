"""Finds out without a trial that `trick` rules would do nothing, by running them on a table that cannot be changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from ..actions.interrupts import ActionInterrupt
from ..hooks.step_limit import get_callable
from ..public_state import ReadOnlyTable
from ..view import View


class _TrialNeeded(ActionInterrupt):
    """The rule has tried to change something, or has asked for what only a trial can give."""


def _need_trial(*_: object) -> NoReturn:
    raise _TrialNeeded


class _TableAfterTrick(ReadOnlyTable):
    """Reads the game's own state, and so refuses all that is hidden, and all that the end of the trick would change."""

    __slots__ = ()
    _refuse = _read_only_table = hand = secrets = _need_trial
    _needs_trial: Any = property(_need_trial)
    memory = trick = events = outcomes = phase = to_move = _needs_trial

    @property
    def tricks(self) -> int:  # type: ignore[override]
        return self._state.tricks + 1


def are_trick_rules_idle(view: View, winners: Sequence[int]) -> bool:
    """True only if `lookahead.try_trick` would change nothing, with any of these winners and any card."""
    state = view._state
    table = _TableAfterTrick(state)
    try:
        for extra in state.config.hooks["trick"]:
            function = get_callable(extra)
            for winner in winners:
                function(table, winner)
    except (_TrialNeeded, Exception):
        return False
    return True
