"""Finds out without a trial that rules would do nothing, by running them on a table that cannot be changed."""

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


_refused_method: Any = _need_trial
_refused_property: Any = property(_need_trial)


class _TableInAction(ReadOnlyTable):
    """Reads the view's own state, and so refuses all that is hidden, and all that would be different in a trial."""

    __slots__ = ()
    _refuse = _read_only_table = hand = secrets = _refused_method
    memory = trick = events = outcomes = phase = to_move = question = _refused_property


class _TableAfterTrick(_TableInAction):
    __slots__ = ()

    @property
    def tricks(self) -> int:  # type: ignore[override]
        return self._state.tricks + 1


class _TableForNotes(_TableAfterTrick):
    """Lets a rule write to a copy of the memory, and ignores its marks and its lines of the story."""

    __slots__ = ()
    memory = ReadOnlyTable.memory
    marks = _refused_property

    def mark(self, *_: object, **__: object) -> None:  # type: ignore[override]
        pass

    say = mark  # type: ignore[assignment]


def are_trick_rules_idle(view: View, winners: Sequence[int], allows_notes: bool = False) -> bool:
    """True only if the `trick` rules would do nothing in `lookahead.try_trick`, with any of these winners.

    If it `allows_notes`, they may still change the memory, set marks and add to the story.
    """
    state = view._state
    try:
        for winner in winners:
            table = _TableForNotes(state) if allows_notes else _TableAfterTrick(state)
            for extra in state.config.hooks["trick"]:
                get_callable(extra)(table, winner)
    except (_TrialNeeded, Exception):
        return False
    return True


def are_income_rules_idle(view: View, seat: int, amount: int) -> bool:
    """True only if no rule would act on this income of the seat's, or on its tax."""
    hooks = view._state.config.hooks
    table = _TableInAction(view._state)
    try:
        for extra in hooks["income"]:
            if get_callable(extra)(table, seat, amount) not in (amount, None):
                return False
    except (_TrialNeeded, Exception):
        return False
    return not hooks["tax"]
