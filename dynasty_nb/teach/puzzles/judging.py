"""Judges an answer to a puzzle, explains it, and plays it out. All of that uses only the solver's view."""

from __future__ import annotations

from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from ...bots.coach import recheck_moves
from ...bots.incremental import Computation
from ...bots.racing import CHANCE_TOLERANCE
from ...bots.rollouts import find_candidates
from ...bots.steady import Steady, get_policy
from ...bots.trials import seat_of
from ...engine import DynastyError, Move, View
from ...engine.lookahead import imagine
from ...text import say
from ...text.narrator import Narrator
from ...text.win_chances import as_percent
from ..move_comparison import compute_advantage, compute_drawback
from ..previews import target_kind
from .puzzle import Puzzle

TOLERATED_SHARE = 1 / 3  # of what the player's own mistake cost; an answer that costs less than that is right too
EXAMPLE_DEALS = 15
MAX_EXAMPLE_MOVES = 100


class Verdict(NamedTuple):
    """Whether an answer `is_right`, in a `headline` and an `explanation`.

    `course` has the solver's view after the answer and after each move that follows it in one likely deal.
    """

    is_right: bool
    headline: str
    explanation: str
    course: list[View]


def _measure_own_mistake(puzzle: Puzzle, answer: Move) -> Computation[tuple[bool, dict[Move, float]]]:
    """Whether the answer is right, and the chances to win. A review's better move need not be the only good one."""
    view = puzzle.view
    moves = list(dict.fromkeys([puzzle.solution, puzzle.alternative, answer]))
    results = yield from recheck_moves(view, find_candidates(view, 1)._replace(moves=moves))
    chances = {move: fmean(each.win_chances) for move, each in results.items()}
    if answer in (puzzle.solution, puzzle.alternative):
        return answer == puzzle.solution, chances
    if (lost := chances[puzzle.solution] - chances[puzzle.alternative]) > CHANCE_TOLERANCE:
        return chances[puzzle.solution] - chances[answer] <= TOLERATED_SHARE * lost, chances
    best, made, own = (fmean(results[move].leads) for move in moves)
    keeps_chance = chances[puzzle.solution] - chances[answer] <= CHANCE_TOLERANCE
    return keeps_chance and best - own <= TOLERATED_SHARE * (best - made), chances


def _play_example(view: View, move: Move, better: Move, worse: Move) -> Computation[list[View]]:
    """Plays `move` in a sampled deal in which the `better` move leads the `worse` by a typical margin.

    It stops after this trick, unless the game ends in this hand.
    """
    policy = get_policy(view)
    seat = seat_of(view)
    deals = []
    for seed in range(EXAMPLE_DEALS):
        sample = imagine(view, seed)
        ends = {each: sample.play_out(each, policy.best_move)[0] for each in (better, worse)}
        margin = policy.win_model.predict(ends[better])[seat] - policy.win_model.predict(ends[worse])[seat]
        deals.append((margin, seed, ends[move].over))
        yield None
    telling = sorted(deal for deal in deals if deal[0] > 0) or deals
    _, seed, ends_game = telling[len(telling) // 2]
    game = view.sample(seed)
    course = []
    bot = Steady(seed)
    with suppress(DynastyError):  # a user's rule may fail in a position that the real game did not reach
        game.play(move)
        course.append(game.view(seat))
        while game.to_move is not None and len(course) < MAX_EXAMPLE_MOVES:
            if game.phase == "bid" and not game.trick and not ends_game:
                break
            game.play(bot.choose(game.view(game.to_move)))
            course.append(game.view(seat))
            yield None
    return course or [view]


def compute_verdict(puzzle: Puzzle, answer: Move, narrator: Narrator) -> Computation[Verdict]:
    """The verdict on a legal move. For a wrong one, it does not give the solution away."""
    view = puzzle.view
    lang = narrator.lang
    if puzzle.is_own_mistake:
        is_right, chances = yield from _measure_own_mistake(puzzle, answer)
    else:
        is_right = answer == puzzle.solution
        chances = {move: puzzle.chances[move] for move in view.legal_moves()}
    better, worse = (answer, puzzle.alternative) if is_right else (puzzle.solution, answer)
    if is_right:
        explanation, ends_in_comparison = yield from compute_advantage(view, answer, worse, narrator)
        wording = "compared" if ends_in_comparison else "right"
    else:
        explanation = yield from compute_drawback(view, answer, better, narrator)
        wording = "wrong"
    high = as_percent(chances[better])
    low = as_percent(chances[worse])
    if high > low:
        other = narrator.format_move(worse, target_kind(view))
        figures = say(f"puzzle.chances_{wording}", lang, high=high, low=low, other=other)
        explanation = f"{explanation} {figures}"
    if is_right:
        key = "good_move" if puzzle.is_own_mistake else "best_move"
    else:
        key = "same_mistake" if puzzle.is_own_mistake and answer == puzzle.alternative else "not_best"
    course = yield from _play_example(view, answer, better, worse)
    return Verdict(is_right, say(f"puzzle.{key}", lang), explanation, course)
