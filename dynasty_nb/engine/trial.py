"""Tries an action or a target on a copy of the public state, with dice that are not the game's."""

from __future__ import annotations

from .bidding import carry_out, resume_action
from .moves import Move
from .state import State
from .view import with_fresh_chance


def try_action(state: State, winner: int, action: str, dice: tuple[int, ...] = ()) -> State:
    """The state after the action, or at its first question."""
    trial = state.copy()
    trial.question = None
    trial = with_fresh_chance(trial, f"trial{dice}", dice)
    carry_out(trial, winner, action, trial.snapshot(), ())
    return trial


def try_target(state: State, move: Move, dice: tuple[int, ...] = ()) -> State:
    """The state after an answer to the open question, or at the next question."""
    trial = with_fresh_chance(state, f"trial{dice}", dice)
    resume_action(trial, move)
    return trial
