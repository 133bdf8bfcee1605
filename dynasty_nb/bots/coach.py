"""Hints and the review of a game, as data. Both look ahead from one player's view alone."""

from __future__ import annotations

from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from ..engine.chance import Seed, as_seed
from ..engine.errors import checked_number, checked_type
from ..engine.game import Game
from ..engine.lookahead import imagine
from ..engine.moves import Move
from ..engine.view import View
from .search import candidates, sample_leads
from .steady import policy_for
from .thinking import Thought, finish

HINT_SAMPLES, SCREEN_SAMPLES, RECHECK_SAMPLES = 60, 16, 200
SUSPECTS = 6


class Hint(NamedTuple):
    """A good `move`, and its `chance` of winning this trick (None for a target).

    `gain` is the coins ahead of the average rival by the end of the hand, against the average move considered.
    """

    move: Move
    gain: float
    chance: float | None


class Mistake(NamedTuple):
    """After `number` moves, in this `trick`, the move `played` cost `loss` ± `margin` coins against a `better` one."""

    number: int
    trick: int
    played: Move
    better: Move
    loss: float
    margin: float


class _Suspect(NamedTuple):
    loss: float  # at a first look
    number: int
    view: View
    played: Move
    better: Move


def _chance_to_win(view: View, move: Move, seed: Seed, samples: int) -> Thought[float]:
    steady, wins = policy_for(view).best, 0
    for number in range(samples):
        end, _ = imagine(view, f"{seed}/{number}").play_out(move, steady, tricks=1)
        wins += any(event.kind == "trick" and event.seat == view.seat for event in end.new_events)
        yield None
    return wins / samples


def _affordable(view: View, samples: int) -> int:
    return max(4, samples // 4) if policy_for(view).appraiser.unfamiliar else samples


def hints(view: View, count: int = 3, seed: Seed = 0) -> list[Hint]:
    """The best few moves for the seat to move, best first.

    >>> game = Game(2, setup=Position(trick=["yellow 1 treasure"], hands=[[], ["yellow 2 city"]]))
    >>> best = bots.hints(game.view(1))[0]
    >>> best.move, best.chance
    ('yellow 2 city', 1.0)
    """
    return finish(think_of_hints(view, checked_number(count, "count"), as_seed(seed)))


def think_of_hints(view: View, count: int = 3, seed: Seed = 0) -> Thought[list[Hint]]:
    moves, samples = candidates(view, max(count, 6)), _affordable(view, HINT_SAMPLES)
    chances: dict[Move, float | None] = dict.fromkeys(moves)
    if view.phase in ("bid", "raise"):
        for move in moves:
            chances[move] = yield from _chance_to_win(view, move, seed, samples)
    moves = [move for move in moves if chances[move] or not move.points] or moves  # no paying for a lost trick
    leads = yield from sample_leads(view, moves, seed, samples)
    means = [fmean(outcomes) for outcomes in leads]
    ranked = sorted(zip(moves, means, strict=True), key=lambda pair: -pair[1])[:count]
    return [Hint(move, mean - fmean(means), chances[move]) for move, mean in ranked]


def review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> list[Mistake]:
    """The seat's decisions that cost most.

    The worst-looking ones are measured again on fresh samples, and kept only if the loss exceeds its 95% interval
    (corrected for the number measured): a first look at many decisions always finds some that were merely unlucky.
    """
    checked_type(game, "game", Game, "Game.load(path)").view(seat)
    return finish(think_of_review(game, seat, checked_number(count, "count"), as_seed(seed)))


def think_of_review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> Thought[list[Mistake]]:
    replay, suspects = game.after(0), []
    for number, played in enumerate(game.moves):
        if replay.to_move == seat and len(replay.legal_moves()) > 1:
            view = replay.view(seat)
            others = [move for move in candidates(view, 4) if move != played][:3]
            samples = _affordable(view, SCREEN_SAMPLES)
            outcomes = yield from sample_leads(view, [played, *others], f"{seed}/screen", samples)
            own, *means = map(fmean, outcomes)
            suspects.append(_Suspect(max(means) - own, number, view, played, others[means.index(max(means))]))
        replay.play(played)
    z = NormalDist().inv_cdf(1 - 0.025 / SUSPECTS)
    mistakes = []
    for _, number, view, played, better in sorted(suspects, key=lambda suspect: -suspect.loss)[:SUSPECTS]:
        samples = _affordable(view, RECHECK_SAMPLES)
        own_leads, leads = yield from sample_leads(view, [played, better], f"{seed}/recheck", samples)
        losses = [lead - own_lead for own_lead, lead in zip(own_leads, leads, strict=True)]
        margin = z * stdev(losses) / len(losses) ** 0.5
        if fmean(losses) > max(margin, 1.0):
            trick = view.tricks + (view.phase != "target")
            mistakes.append(Mistake(number, trick, played, better, fmean(losses), margin))
    return sorted(mistakes, key=lambda mistake: -mistake.loss)[:count]
