"""Plays moves out in the same samples within a budget, and stops playing those that trail."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

from ..engine import Move, Seed, View
from .incremental import Computation
from .rollouts import Candidates, RolloutResults, Rollouts, is_endgame

PRUNE_Z_SCORE = 1.7  # a move is dropped once it trails by this many standard errors
HEURISTIC_BONUS = 0.05  # added to the summed chances of the policy's own choice, so that noise does not displace it
CHANCE_TOLERANCE = 0.01  # a smaller difference between chances to win counts as a tie
SAMPLES_PER_ROUND = 4
SAMPLES_TO_JUDGE = 12  # with fewer, a move is dropped only to keep within the budget
NARROWING_SHARE = 0.7  # once this share of the budget is spent, only the moves that must be kept are left


class Effort(NamedTuple):
    """A search takes from `least` to `most` samples. Between those, it stops once it has spent its `budget`.

    The budget is in the unit of `Rollouts.spent`, and not in seconds, so that results are the same on any machine.
    """

    least: int
    most: int
    budget: float


class RaceResults(NamedTuple):
    """The results of the `finalists`, which were played in all the samples, and of the moves that were `dropped`."""

    finalists: dict[Move, RolloutResults]
    dropped: dict[Move, RolloutResults]


def greatest_advantage(outcomes: Sequence[float], leaders: Sequence[float]) -> float:
    """The most by which a move may plausibly beat the leading one, given their outcomes in the same samples."""
    gaps = [outcome - leader for outcome, leader in zip(outcomes, leaders, strict=True)]
    count = len(gaps)
    mean = sum(gaps) / len(gaps)
    # The added term keeps the spread above zero: a few samples that agree do not show that all will.
    spread = sqrt((sum([(gap - mean) ** 2 for gap in gaps]) + 0.02**2) / count)
    return mean + PRUNE_Z_SCORE * spread / sqrt(count - 1)


def _pick_survivors(rollouts: Rollouts, moves: list[Move], least: int, most: int, trusts_order: bool) -> set[Move]:
    """From `least` to `most` of the moves: those that may still be the best."""
    chances = {move: rollouts.outcomes[move].win_chances for move in moves}
    leader = max(moves, key=lambda move: sum(chances[move]))
    hopes = {move: greatest_advantage(chances[move], chances[leader]) for move in moves}
    handicap = HEURISTIC_BONUS / rollouts.samples if trusts_order else 0.0
    ranked = sorted(moves, key=lambda move: (move != leader, handicap * moves.index(move) - hopes[move]))
    hopeful = [move for move in ranked if rollouts.samples < SAMPLES_TO_JUDGE or hopes[move] > -CHANCE_TOLERANCE]
    return set([*hopeful, *(move for move in ranked if move not in hopeful)][: max(least, min(most, len(hopeful)))])


def _count_affordable(rollouts: Rollouts, effort: Effort, left: int, keep: int) -> int:
    """How many of the moves that are `left` may stay. If the budget is too small for all, fewer as it is spent."""
    playouts = sum(len(each.win_chances) for each in rollouts.outcomes.values())
    if rollouts.spent * (1 + left * (effort.most - rollouts.samples) / playouts) <= effort.budget:
        return left
    at_first = len(rollouts.outcomes)
    progress = rollouts.spent / (effort.budget * NARROWING_SHARE)
    return max(ceil(at_first * (keep / at_first) ** progress), left // 2, 2)


def race(
    view: View, candidates: Candidates, seed: Seed, effort: Effort, keep: int, protected: Move | None = None
) -> Computation[RaceResults]:
    """Never drops the `protected` move, and leaves at least `keep`. The most promising candidates come first."""
    rollouts = Rollouts(view, candidates, seed)
    moves = candidates.moves
    trusts_order = not is_endgame(view)
    while rollouts.samples < effort.most and (rollouts.samples < effort.least or rollouts.spent < effort.budget):
        yield from rollouts.add_sample(moves)
        if len(moves) > keep and rollouts.samples % SAMPLES_PER_ROUND == 0:
            most = _count_affordable(rollouts, effort, len(moves), keep)
            survivors = _pick_survivors(rollouts, moves, keep, most, trusts_order)
            moves = [move for move in moves if move in survivors or move == protected]
            if moves == [protected]:
                break
    results = rollouts.results()
    return RaceResults({move: results.pop(move) for move in moves}, results)
