"""Looks ahead: deals the hidden cards afresh, plays a move, and lets "steady" play out the hand."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.chance import Seed
from ..engine.lookahead import imagine
from ..engine.moves import Move
from ..engine.view import View
from .steady import policy_for
from .thinking import Thought, require_turn


def candidates(view: View, most: int) -> list[Move]:
    """The legal moves that "steady" likes most, best first."""
    require_turn(view)
    options = view.options()
    scores = policy_for(view).scores(view, options)
    return [options[at].move for at in sorted(range(len(scores)), key=lambda at: -scores[at])[:most]]


def sample_leads(view: View, moves: Sequence[Move], seed: Seed, samples: int) -> Thought[list[list[float]]]:
    """For each move, its outcome in each of the same sampled worlds."""
    seat, policy = require_turn(view), policy_for(view)
    leads: list[list[float]] = [[] for _ in moves]
    for number in range(samples):
        world = imagine(view, f"{seed}/{number}")
        for move, outcomes in zip(moves, leads, strict=True):
            end, _ = world.play_out(move, policy.best)
            outcomes.append(policy.appraiser.lead(end, seat))
            yield None
    return leads
