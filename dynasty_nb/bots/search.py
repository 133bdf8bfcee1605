"""Looks ahead: deals the hidden cards afresh, plays a move, and lets "steady" play out the hand."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.bidding import STEPS
from ..engine.chance import Seed
from ..engine.errors import DynastyError
from ..engine.moves import Move
from ..engine.state import State
from ..engine.view import View
from .steady import policy, require_turn
from .worth import appraiser

MOST_TRICKS_AHEAD = 8
MOST_MOVES_AHEAD = 400  # a user's action may ask again and again


def candidates(view: View, most: int) -> list[Move]:
    """The legal moves that "steady" likes most, best first."""
    state = require_turn(view)
    scores = policy(state.setup, state.players).scores(state)
    return [state.legal[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])[:most]]


def play_out(world: State, move: Move) -> tuple[State, int]:
    """The state at the end of the hand, and how many decisions were simulated."""
    state = world.copy()
    steady = policy(state.setup, state.players)
    best, last_deal, last_trick = steady.best, state.dealt + (state.phase == "start"), state.tricks + MOST_TRICKS_AHEAD
    decisions = 1
    try:
        STEPS[state.phase](state, move)
        while state.legal and state.dealt <= last_deal and state.tricks < last_trick and decisions < MOST_MOVES_AHEAD:
            STEPS[state.phase](state, best(state))
            decisions += 1
    except DynastyError:
        pass  # a faulty rule is reported when it is really played; the line is scored where it stopped
    return state, decisions


def sample_leads(view: View, moves: Sequence[Move], seed: Seed, samples: int) -> list[list[float]]:
    """For each move, its outcome in each of the same sampled worlds."""
    worlds = [view._sample_state(f"{seed}/{number}") for number in range(samples)]
    lead = appraiser(view._state.setup, len(view.seats)).lead
    return [[lead(play_out(world, move)[0], view.seat) for world in worlds] for move in moves]
