"""The bot "strong". It plays its best moves out in the same samples, and drops those that clearly trail."""

from __future__ import annotations

from ..engine import Move, Seed, View
from ..engine.errors import check_int
from ..engine.lookahead import imagine
from .incremental import Computation, IncrementalBot, require_turn
from .racing import HEURISTIC_BONUS, greatest_advantage
from .rollouts import find_candidates
from .steady import get_policy

DEFAULT_SIMULATIONS = 11_000
MAX_CANDIDATES = 8
SAMPLES_PER_ROUND = 12
MIN_IMPROVEMENT = 0.002  # a move that cannot add this much to the chance to win is dropped
SKILL_COINS_PER_STEP = 40  # coins that it expects to gain on its rivals with each step of the timeline still to come


def _may_be_better(outcomes: list[float], leaders: list[float]) -> bool:
    return greatest_advantage(outcomes, leaders) > MIN_IMPROVEMENT


class Strong(IncrementalBot):
    """Samples the hidden hands, and plays its best moves out to the end of the hand."""

    def __init__(self, seed: Seed, simulations: int | None = None) -> None:
        """`simulations` is the most that it spends on a move, in simulated decisions."""
        self._seed = seed
        self._simulations = None if simulations is None else check_int(simulations, "simulations", 1)

    def compute_move(self, view: View) -> Computation[Move]:
        """Finds the move that `choose` gives, pausing on the way."""
        seat = require_turn(view)
        moves, later = find_candidates(view, MAX_CANDIDATES)
        policy = get_policy(view)
        budget = self._simulations or (DEFAULT_SIMULATIONS // 8 if policy.evaluator.is_slow else DEFAULT_SIMULATIONS)
        outcomes: dict[Move, list[float]] = {move: [] for move in moves}
        chances = policy.win_model.predict
        edges = [0.0] * len(view.seats)
        last_step = len(view.timeline) - 1
        favourite = moves[0]
        best = favourite
        spent = 0
        sample_count = 0
        while len(moves) > 1 and spent < budget:
            sample = imagine(view, f"{self._seed}/{view.tricks}/{view.phase}/{sample_count}")
            sample_count += 1
            spent += 4  # sampling the hands costs about as much as four decisions
            for move in moves:
                end, decisions = sample.play_out(move, policy.best_move)
                edges[seat] = SKILL_COINS_PER_STEP * (last_step - end.time) + later.get(move, 0.0)
                outcomes[move].append(chances(end, edges)[seat])
                spent += decisions
                yield None
            if sample_count % SAMPLES_PER_ROUND == 0 or spent >= budget:
                best = max(moves, key=lambda move: sum(outcomes[move]) + HEURISTIC_BONUS * (move == favourite))
            if sample_count % SAMPLES_PER_ROUND == 0:
                moves = [move for move in moves if move == best or _may_be_better(outcomes[move], outcomes[best])]
        return best
