"""Hints and the review of a game, as data. Both look ahead from one player's view alone."""

from __future__ import annotations

from collections.abc import Sequence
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
NEAR_EQUAL = 10  # coins


class Hint(NamedTuple):
    """A good `move`, and its `chance` of winning this trick (None for a target).

    `gain` is the coins ahead of the average rival by the end of the hand, against the average move considered.
    """

    move: Move
    gain: float
    chance: float | None


class Advice(NamedTuple):
    """A hint, and whether it `is_as_good` as the best: within a few coins, or within the error of the samples."""

    hint: Hint
    is_as_good: bool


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


def _seed_here(view: View, seed: Seed) -> str:
    """Each position has samples of its own, or a lucky run of dice would favour the same move in every game."""
    return f"{seed}/{(view.tricks, view.coins, view.hand, [str(play) for play in view.trick])}"


def _chance_to_win(view: View, move: Move, seed: Seed, samples: int) -> Thought[float]:
    """Exact where nobody can answer the move, or where it is beaten already."""
    odds = next(option.chance or 0.0 for option in view.options() if option.move == move)
    if view.rules.raising != "auction" and (view.still_to_play == 1 or not odds):
        return odds
    steady, wins, seed = policy_for(view).best, 0, _seed_here(view, seed)
    for number in range(samples):
        end, _ = imagine(view, f"{seed}/{number}").play_out(move, steady, tricks=1)
        wins += any(event.kind == "trick" and event.seat == view.seat for event in end.new_events)
        yield None
    return wins / samples


def _affordable(view: View, samples: int) -> int:
    return max(4, samples // 4) if policy_for(view).appraiser.is_slow else samples


def _outcomes(view: View, moves: Sequence[Move], seed: Seed, samples: int) -> Thought[list[list[float]]]:
    """For each move, its worth in the same sampled worlds; or just one figure, where its odds are exact."""
    appraiser = policy_for(view).appraiser
    if appraiser.has_formula(view):
        worths = dict(zip(view.legal_moves(), appraiser.targets(view, view.options()), strict=True))
        return [[worths[move]] for move in moves]
    return (yield from sample_leads(view, moves, _seed_here(view, seed), _affordable(view, samples)))


def _shortfall(own: Sequence[float], better: Sequence[float]) -> tuple[float, float]:
    """The mean of paired differences, and its standard error."""
    losses = [other - mine for mine, other in zip(own, better, strict=True)]
    return fmean(losses), stdev(losses) / len(losses) ** 0.5 if len(losses) > 1 else 0


def hints(view: View, count: int = 3, seed: Seed = 0) -> list[Hint]:
    """The best few moves for the seat to move, best first.

    >>> game = Game(2, setup=Position(trick=["yellow 1 treasure"], hands=[[], ["yellow 2 city"]]))
    >>> best = bots.hints(game.view(1))[0]
    >>> best.move, best.chance
    ('yellow 2 city', 1.0)
    """
    return [each.hint for each in finish(think_of_hints(view, checked_number(count, "count"), as_seed(seed)))]


def think_of_hints(view: View, count: int = 3, seed: Seed = 0) -> Thought[list[Advice]]:
    moves = candidates(view, max(count, 6))
    chances: dict[Move, float | None] = dict.fromkeys(moves)
    if view.phase in ("bid", "raise"):
        for move in moves:
            chances[move] = yield from _chance_to_win(view, move, seed, _affordable(view, HINT_SAMPLES))
    moves = [move for move in moves if chances[move] or not move.points] or moves  # no paying for a lost trick
    outcomes = dict(zip(moves, (yield from _outcomes(view, moves, seed, HINT_SAMPLES)), strict=True))
    means = {move: fmean(worths) for move, worths in outcomes.items()}
    ranked, advice = sorted(moves, key=lambda move: -means[move]), []
    for move in ranked[:count]:
        loss, error = _shortfall(outcomes[move], outcomes[ranked[0]])
        hint = Hint(move, means[move] - fmean(means.values()), chances[move])
        advice.append(Advice(hint, loss < max(NEAR_EQUAL, 2 * error)))
    return advice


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
            outcomes = yield from _outcomes(view, [played, *others], f"{seed}/screen", SCREEN_SAMPLES)
            own, *means = map(fmean, outcomes)
            suspects.append(_Suspect(max(means) - own, number, view, played, others[means.index(max(means))]))
        replay.play(played)
    z = NormalDist().inv_cdf(1 - 0.025 / SUSPECTS)
    mistakes = []
    for _, number, view, played, better in sorted(suspects, key=lambda suspect: -suspect.loss)[:SUSPECTS]:
        loss, error = _shortfall(*(yield from _outcomes(view, [played, better], f"{seed}/recheck", RECHECK_SAMPLES)))
        if loss > max(z * error, NEAR_EQUAL):
            trick = view.tricks + (view.phase != "target")
            mistakes.append(Mistake(number, trick, played, better, loss, z * error))
    return sorted(mistakes, key=lambda mistake: -mistake.loss)[:count]
