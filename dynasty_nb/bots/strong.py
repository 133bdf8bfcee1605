"""A search bot. It races its best moves in the same sampled worlds, dropping each once it cannot catch the leader."""

from __future__ import annotations

from math import sqrt

from ..engine.errors import checked_number
from ..engine.lookahead import imagine
from ..engine.moves import Move
from ..engine.randomness import Seed
from ..engine.view import View
from .computation import Thinker, Thought, require_turn
from .rollouts import candidates
from .steady import policy_for

SIMULATIONS = 11_000
CANDIDATES = 8
WORLDS_PER_HEAT = 12
CAUTION = 1.7  # standard errors by which a move must trail
NOT_WORTH_FINDING = 0.002  # in chances to win
HEAD_START = 0.05  # for the heuristic's choice, in summed chances to win, so that noise alone does not displace it
OUTPLAYS = 40  # coins that it expects to gain on its rivals with each step of the timeline still to come


def _may_be_better(outcomes: list[float], leaders: list[float]) -> bool:
    gaps = [outcome - leader for outcome, leader in zip(outcomes, leaders, strict=True)]
    count, mean = len(gaps), sum(gaps) / len(gaps)
    # One imagined world that differs, as a few that agree do not show that all will.
    spread = sqrt((sum([(gap - mean) ** 2 for gap in gaps]) + 0.02**2) / count)
    return mean + CAUTION * spread / sqrt(count - 1) > NOT_WORTH_FINDING


class Strong(Thinker):
    """Samples the hidden hands, and plays its best moves out to the end of the hand."""

    def __init__(self, seed: Seed, simulations: int | None = None) -> None:
        """`simulations` is the most that it spends on a move, in simulated decisions."""
        self._seed = seed
        self._simulations = None if simulations is None else checked_number(simulations, "simulations", 1)

    def think(self, view: View) -> Thought[Move]:
        """Finds the move that `choose` gives, pausing on the way."""
        seat = require_turn(view)
        moves, policy = candidates(view, CANDIDATES), policy_for(view)
        budget = self._simulations or (SIMULATIONS // 8 if policy.appraiser.is_slow else SIMULATIONS)
        outcomes: dict[Move, list[float]] = {move: [] for move in moves}
        chances, edges = policy.win_model.chances, [0.0] * len(view.seats)
        best = favourite = moves[0]
        spent = worlds = 0
        while len(moves) > 1 and spent < budget:
            world = imagine(view, f"{self._seed}/{view.tricks}/{view.phase}/{worlds}")
            worlds += 1
            spent += 4  # dealing a world costs about as much as four decisions
            for move in moves:
                end, decisions = world.play_out(move, policy.best)
                edges[seat] = OUTPLAYS * (len(view.timeline) - 1 - end.time)
                outcomes[move].append(chances(end, edges)[seat])
                spent += decisions
                yield None
            if worlds % WORLDS_PER_HEAT == 0 or spent >= budget:
                best = max(moves, key=lambda move: sum(outcomes[move]) + HEAD_START * (move == favourite))
            if worlds % WORLDS_PER_HEAT == 0:
                moves = [move for move in moves if move == best or _may_be_better(outcomes[move], outcomes[best])]
        return best
