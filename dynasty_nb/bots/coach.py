"""Hints and the review of a game, as data. Both look ahead from one player's view alone."""

from __future__ import annotations

from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from ..engine.bidding import STEPS
from ..engine.chance import Seed
from ..engine.errors import DynastyError
from ..engine.game import Game
from ..engine.moves import Move
from ..engine.view import View
from .search import candidates, sample_leads
from .steady import policy

HINT_SAMPLES, SCREEN_SAMPLES, RECHECK_SAMPLES = 60, 16, 200
SUSPECTS = 6


class Hint(NamedTuple):
    move: Move
    gain: float  # coins ahead of the average rival by the end of the hand, against the average move considered
    chance: float | None  # of winning this trick


class Mistake(NamedTuple):
    number: int  # of moves played before it
    trick: int
    played: Move
    better: Move
    loss: float
    margin: float  # half the width of the loss's interval


def _chance_to_win(view: View, move: Move, seed: Seed, samples: int) -> float:
    steady, wins = policy(view._state.setup, len(view.seats)), 0
    for number in range(samples):
        state, step = view._sample_state(f"{seed}/{number}"), move
        try:
            while state.tricks == view.tricks:
                STEPS[state.phase](state, step)
                step = steady.best(state) if state.tricks == view.tricks else step
        except DynastyError:
            continue  # a faulty rule is reported when it is really played
        node = state.log
        while node[1] != "trick":
            node = node[0]
        wins += node[3] == view.seat
    return wins / samples


def _affordable(view: View, samples: int) -> int:
    return max(4, samples // 4) if view._state.setup.own else samples


def hints(view: View, count: int = 3, seed: Seed = 0) -> list[Hint]:
    """The best few moves for the seat to move, best first."""
    moves, samples = candidates(view, max(count, 6)), _affordable(view, HINT_SAMPLES)
    bidding = view.phase in ("bid", "raise")
    chances = {move: _chance_to_win(view, move, seed, samples) if bidding else None for move in moves}
    moves = [move for move in moves if chances[move] or not move.points] or moves  # no paying for a lost trick
    means = [fmean(leads) for leads in sample_leads(view, moves, seed, samples)]
    ranked = sorted(zip(moves, means, strict=True), key=lambda pair: -pair[1])[:count]
    return [Hint(move, mean - fmean(means), chances[move]) for move, mean in ranked]


def review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> list[Mistake]:
    """The seat's decisions that cost most.

    The worst-looking ones are measured again on fresh samples, and kept only if the loss exceeds its 95% interval
    (corrected for the number measured): a first look at many decisions always finds some that were merely unlucky.
    """
    replay, suspects = game._after([]), []
    for number, played in enumerate(game.moves):
        if replay.to_move == seat and len(replay.legal_moves()) > 1:
            view = replay.view(seat)
            others = [move for move in candidates(view, 4) if move != played][:3]
            outcomes = sample_leads(view, [played, *others], f"{seed}/screen", _affordable(view, SCREEN_SAMPLES))
            own, *means = map(fmean, outcomes)
            suspects.append((max(means) - own, number, view, played, others[means.index(max(means))]))
        replay.play(played)
    z = NormalDist().inv_cdf(1 - 0.025 / SUSPECTS)
    mistakes = []
    for _, number, view, played, better in sorted(suspects, key=lambda suspect: -suspect[0])[:SUSPECTS]:
        own_leads, leads = sample_leads(view, [played, better], f"{seed}/recheck", _affordable(view, RECHECK_SAMPLES))
        losses = [lead - own_lead for own_lead, lead in zip(own_leads, leads, strict=True)]
        margin = z * stdev(losses) / len(losses) ** 0.5
        if fmean(losses) > max(margin, 1.0):
            mistakes.append(
                Mistake(number, view.tricks + (view.phase != "target"), played, better, fmean(losses), margin)
            )
    return sorted(mistakes, key=lambda mistake: -mistake.loss)[:count]
