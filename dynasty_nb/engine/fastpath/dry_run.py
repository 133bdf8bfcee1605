"""Runs a rule that could change the table without a trial, for as long as it only reads what is public."""

from __future__ import annotations

from typing import NoReturn

from ..actions.interrupts import ActionInterrupt
from ..hooks import Extra
from ..hooks.step_limit import get_callable
from ..public_state import ReadOnlyTable
from ..state import State


class TrialNeeded(ActionInterrupt):
    """The rule has failed, has tried to change something, or has asked for a hand or the memory."""


class _DryRunTable(ReadOnlyTable):
    __slots__ = ()

    def _read_only_table(self) -> ReadOnlyTable:
        return ReadOnlyTable(self._state)

    def _refuse(self) -> NoReturn:
        raise TrialNeeded

    def hand(self, seat: int) -> NoReturn:
        raise TrialNeeded

    @property
    def memory(self) -> NoReturn:
        raise TrialNeeded


def dry_run(state: State, extra: Extra, *arguments: object) -> object:
    """What the rule returns. The state stays as it is."""
    try:
        return get_callable(extra)(_DryRunTable(state), *arguments)
    except Exception:  # the trial will explain it
        raise TrialNeeded from None
