"""Plays two moves out to the end of the hand, in the same sampled deals."""

from __future__ import annotations

from statistics import fmean
from typing import NamedTuple

from ...bots.incremental import Computation, require_turn
from ...bots.steady import get_policy
from ...bots.trials import position_seed
from ...engine import Move, Option, View
from ...engine.fastpath.log_reader import find_next_trick_winner
from ...engine.lookahead import imagine
from ...engine.lookahead.trials import Trial
from ...text import say
from ..previews import can_be_outbid, known_options

SAMPLES = 60
SLOW_RULE_SAMPLES = 12


class MoveResults(NamedTuple):
    """A move's `option`, and where it has led by the end of the hand in each sample."""

    option: Option
    ends: list[Trial]


def play_out_moves(view: View, moves: tuple[Move, Move]) -> Computation[list[MoveResults]]:
    """The results of each move."""
    require_turn(view)
    policy = get_policy(view)
    options = {option.move: option for option in known_options(view)}
    results = [MoveResults(options[move], []) for move in moves]
    for number in range(SLOW_RULE_SAMPLES if policy.evaluator.is_slow else SAMPLES):
        sample = imagine(view, position_seed(view, f"comparison/{number}"))
        for option, ends in results:
            ends.append(sample.play_out(option.move, policy.best_move)[0])
            yield None
    return results


def trick_chance(view: View, results: MoveResults) -> float:
    """Exact if it can be. Otherwise it is sampled, and never quite 0 or 1."""
    chance = results.option.chance or 0.0
    if not chance or not can_be_outbid(view):
        return chance
    winners = (find_next_trick_winner(view, end) for end in results.ends)
    return min(max(fmean(winner == view.seat for winner in winners), 0.01), 0.99)


def describe_frequency(chance: float, lang: str) -> str:
    """A chance in words, such as "about 3 times in 10"."""
    key = "sure" if chance == 1 else "likely" if chance >= 0.95 else "seldom" if chance <= 0.05 else "maybe"
    return say(f"comparison.{key}", lang, times=min(max(round(10 * chance), 1), 9))
