"""Hints and the review of a game, as data. Both rank moves by the chance to win, using only one player's view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev
from typing import Literal, NamedTuple

from ..engine import Game, Move, Seed, View
from ..engine.errors import check_int, check_type
from ..engine.moves import Playable
from ..engine.randomness import as_seed
from .incremental import Computation, require_turn, run_to_completion
from .racing import CHANCE_TOLERANCE, Effort, race
from .rollouts import Candidates, RolloutResults, find_candidates, is_endgame

HINT_EFFORT = Effort(least=20, most=120, budget=17_000)  # for `USUAL_HINTS` hints; more get a larger budget
USUAL_HINTS = 3
# A review looks at every decision, then again at the worst, and then rechecks the worst of those. The first budget is
# for each step of the timeline, and is shared among the decisions. The other two are for one decision.
FIRST_LOOK_EFFORT = Effort(least=4, most=16, budget=9_000)
SECOND_LOOK_EFFORT = Effort(least=12, most=48, budget=3_000)
RECHECK_EFFORT = Effort(least=40, most=200, budget=11_000)
HINT_MOVES = 6
SCREEN_MOVES = 4
ENDGAME_MOVES = 24
MAX_SECOND_LOOKS = 12
MAX_RECHECKS = 6
COIN_TOLERANCE = 10  # a smaller difference counts as a tie
WORSE_THRESHOLD = 0.025  # a hint is "worse" if its chance to win is this far below the best
HintGrade = Literal["equal", "poorer", "worse"]


class _HintFields(NamedTuple):
    move: Move
    gain: float
    chance: float | None


class Hint(_HintFields, Playable):
    """A good move: a tuple of `move`, `gain` and `chance`. It can be played in place of its move.

    `win_chance`, which is not part of the tuple, is the chance to win the game after the move, from 0 to 1. `chance` is
    the chance to win this trick (None for a target). `gain` is how much better the move is than the average of those
    considered, in coins and expected income at the end of the hand, relative to the average rival.
    """

    win_chance: float

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, win_chance={self.win_chance})"


class GradedHint(NamedTuple):
    """A hint, and its `grade` against the best: as good, as likely to win but poorer in coins, or worse."""

    hint: Hint
    grade: HintGrade


class _MistakeFields(NamedTuple):
    number: int
    trick: int
    played: Move
    better: Move
    loss: float
    margin: float


class Mistake(_MistakeFields):
    """After `number` moves, in this `trick`, the move `played` cost `loss` ± `margin` coins against a `better` one.

    `chance_lost` is how much it lowered the chance to win the game, and `win_chance` is what was left. Both are from 0
    to 1, and are not part of the tuple. `loss` is negative if the move brought more coins but still lowered the chance.
    """

    chance_lost: float
    win_chance: float

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, chance_lost={self.chance_lost}, win_chance={self.win_chance})"


class _Difference(NamedTuple):
    """The `mean` of paired differences, and its standard `error`."""

    mean: float
    error: float


class _Decision(NamedTuple):
    number: int
    view: View
    played: Move
    candidates: Candidates  # they include the move played


class _MistakeCandidate(NamedTuple):
    severity: tuple[float, float]  # from a small sample
    decision: _Decision
    better: Move


def _paired_difference(own: Sequence[float], better: Sequence[float]) -> _Difference:
    losses = [other - mine for mine, other in zip(own, better, strict=True)]
    return _Difference(fmean(losses), stdev(losses) / len(losses) ** 0.5 if len(losses) > 1 else 0)


def _compare_outcomes(own: RolloutResults, better: RolloutResults) -> tuple[_Difference, _Difference]:
    """By how much a move falls short in the chance to win, and in coins."""
    return _paired_difference(own.win_chances, better.win_chances), _paired_difference(own.leads, better.leads)


def _certainty(outcomes: RolloutResults) -> int:
    """1 for a move that wins in every sample, -1 for one that loses in every sample, and otherwise 0."""
    return (min(outcomes.win_chances) == 1) - (max(outcomes.win_chances) == 0)


def _rank_moves(outcomes: Mapping[Move, RolloutResults]) -> list[Move]:
    """By the chance to win, with near-ties broken by coins. A sure win or loss is never tied with an open game."""
    left = {move: (_certainty(each), fmean(each.win_chances)) for move, each in outcomes.items()}
    ranked = []
    while left:
        certainty, top = max(left.values())
        tied = [move for move, own in left.items() if own[0] == certainty and own[1] >= top - CHANCE_TOLERANCE]
        if certainty == 1:  # samples can miss a rare loss, so the quickest win is the surest
            soonest = min(max(outcomes[move].trick_counts) for move in tied)
            tied = [move for move in tied if max(outcomes[move].trick_counts) == soonest]
        best = max(tied, key=lambda move: fmean(outcomes[move].leads))
        ranked.append(best)
        del left[best]
    return ranked


def _select_moves(view: View, most: int) -> Candidates:
    """The moves that "steady" scores highest, without raises that cannot win the trick.

    Its scores are in coins, which mislead near the end of the game, so there more moves are taken.
    """
    require_turn(view)
    moves, later_gains = find_candidates(view, len(view.legal_moves()))
    if view.phase in ("bid", "raise"):
        odds = {option.move: option.chance for option in view.options()}
        moves = [move for move in moves if odds[move] or not move.points] or moves
    return Candidates(moves[: max(most, ENDGAME_MOVES) if is_endgame(view) else most], later_gains)


def _trick_chance(view: View, move: Move, outcomes: RolloutResults) -> float | None:
    """The chance to win this trick: exact if nobody plays later or the move is already beaten, otherwise sampled."""
    if view.phase not in ("bid", "raise"):
        return None
    odds = next(option.chance or 0.0 for option in view.options() if option.move == move)
    is_exact = view.rules.raising != "auction" and (view.still_to_play == 1 or not odds)
    return odds if is_exact else fmean(outcomes.tricks_won)


def hints(view: View, count: int = 3, seed: Seed = 0) -> list[Hint]:
    """The best few moves for the seat to move, by the chance to win the game; where that is all but equal, by coins.

    >>> game = Game(2, setup=Position(trick=["yellow 1 treasure"], hands=[[], ["yellow 2 city"]]))
    >>> best = bots.hints(game.view(1))[0]
    >>> best.move, best.chance, best.win_chance > 0.5
    ('yellow 2 city', 1.0, True)
    >>> game.play(best)
    """
    return [each.hint for each in run_to_completion(compute_hints(view, check_int(count, "count"), as_seed(seed)))]


def _grade_hints(ranked: Sequence[RolloutResults]) -> list[HintGrade]:
    """Grades moves against the first. All share one margin, so a move is never graded below one with a lower chance."""
    gaps = [_compare_outcomes(own, ranked[0]) for own in ranked]
    margin = max([WORSE_THRESHOLD, *(2 * chance.error for chance, _ in gaps)])
    grades: list[HintGrade] = []
    for own, (chance, coins) in zip(ranked, gaps, strict=True):
        if chance.mean > margin or _certainty(own) < _certainty(ranked[0]):
            grades.append("worse")
        elif chance.mean <= CHANCE_TOLERANCE and coins.mean > max(COIN_TOLERANCE, 2 * coins.error):
            grades.append("poorer")
        else:
            grades.append("equal")
    return grades


def _average_lead(results: Sequence[RolloutResults]) -> float:
    """A move with fewer samples than the first is compared with it in those samples."""
    full = results[0].leads
    return fmean(full) + fmean(fmean(each.leads) - fmean(full[: len(each.leads)]) for each in results)


def compute_hints(view: View, count: int = 3, seed: Seed = 0) -> Computation[list[GradedHint]]:
    """`hints` with their grades, as a computation that pauses."""
    candidates = _select_moves(view, max(count, HINT_MOVES))
    keep = max(count, USUAL_HINTS)
    effort = HINT_EFFORT._replace(budget=HINT_EFFORT.budget * min(keep, ENDGAME_MOVES) / USUAL_HINTS)
    outcomes, dropped = yield from race(view, candidates, seed, effort, keep)
    ranked = _rank_moves(outcomes)[:count]
    average_lead = _average_lead([*outcomes.values(), *dropped.values()])
    advice = []
    for move, grade in zip(ranked, _grade_hints([outcomes[move] for move in ranked]), strict=True):
        hint = Hint(move, fmean(outcomes[move].leads) - average_lead, _trick_chance(view, move, outcomes[move]))
        hint.win_chance = fmean(outcomes[move].win_chances)
        advice.append(GradedHint(hint, grade))
    return advice


def severity_key(chance_lost: float, loss: float) -> tuple[float, float]:
    """The key for sorting mistakes: the chance to win that was lost, and if that is negligible, the coins."""
    return chance_lost if chance_lost > CHANCE_TOLERANCE else 0.0, loss


def review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> list[Mistake]:
    """The seat's decisions that lowered its chance to win most; after those, any that only cost coins.

    The worst-looking ones are measured again on fresh samples, and kept only if the loss exceeds its 95% interval
    (corrected for the number measured): a first look at many decisions always finds some that were merely unlucky.
    """
    check_type(game, "game", Game, "Game.load(path)").view(seat)
    return run_to_completion(compute_review(game, seat, check_int(count, "count"), as_seed(seed)))


def _list_decisions(game: Game, seat: int) -> Computation[list[_Decision]]:
    """The seat's moves that had an alternative worth trying."""
    replay = game.after(0)
    decisions = []
    for number, played in enumerate(game.moves):
        if replay.to_move == seat and len(replay.legal_moves()) > 1:
            view = replay.view(seat)
            moves, later_gains = _select_moves(view, SCREEN_MOVES)
            if moves != [played]:
                candidates = Candidates(list(dict.fromkeys([played, *moves])), later_gains)
                decisions.append(_Decision(number, view, played, candidates))
            yield None
        replay.play(played)
    return decisions


def _screen(decisions: Sequence[_Decision], seed: Seed, effort: Effort) -> Computation[list[_MistakeCandidate]]:
    """The decisions for which another move looks better, the worst first."""
    found = []
    for decision in decisions:
        _, view, played, candidates = decision
        outcomes, _ = yield from race(view, candidates, seed, effort, keep=1, protected=played)
        if (better := _rank_moves(outcomes)[0]) != played:
            chance, coins = _compare_outcomes(outcomes[played], outcomes[better])
            # The standard error is subtracted, or the last tricks, whose samples vary most, would fill the list.
            found.append(_MistakeCandidate(severity_key(chance.mean - chance.error, coins.mean), decision, better))
    return sorted(found, key=lambda candidate: candidate.severity, reverse=True)


def recheck_moves(view: View, candidates: Candidates, seed: Seed = 0) -> Computation[dict[Move, RolloutResults]]:
    """Plays every move in the same fresh samples. The review's figures come from this, for two moves at a time."""
    count = len(candidates.moves)
    effort = RECHECK_EFFORT._replace(budget=RECHECK_EFFORT.budget * count / 2)
    outcomes, _ = yield from race(view, candidates, f"{seed}/recheck", effort, keep=count)
    return outcomes


def _recheck_mistake(candidate: _MistakeCandidate, seed: Seed) -> Computation[Mistake | None]:
    number, view, played, candidates = candidate.decision
    better = candidate.better
    outcomes = yield from recheck_moves(view, candidates._replace(moves=[played, better]), seed)
    chance, coins = _compare_outcomes(outcomes[played], outcomes[better])
    z = NormalDist().inv_cdf(1 - 0.025 / MAX_RECHECKS)
    lowers_chance = chance.mean > max(z * chance.error, CHANCE_TOLERANCE)
    costs_coins = coins.mean > max(z * coins.error, COIN_TOLERANCE)
    if not (lowers_chance or costs_coins) or _rank_moves(outcomes)[0] == played:
        return None
    mistake = Mistake(number, view.tricks + (view.phase != "target"), played, better, coins.mean, z * coins.error)
    mistake.chance_lost = max(chance.mean, 0.0)
    mistake.win_chance = fmean(outcomes[played].win_chances)
    return mistake


def compute_review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> Computation[list[Mistake]]:
    """`review` as a computation that pauses."""
    decisions = yield from _list_decisions(game, seat)
    share = FIRST_LOOK_EFFORT.budget * (len(game.timeline) - 1) / max(len(decisions), 1)
    suspects = yield from _screen(decisions, f"{seed}/screen", FIRST_LOOK_EFFORT._replace(budget=share))
    worst = [suspect.decision for suspect in suspects[:MAX_SECOND_LOOKS]]
    suspects = yield from _screen(worst, f"{seed}/again", SECOND_LOOK_EFFORT)
    mistakes = []
    for candidate in suspects[:MAX_RECHECKS]:
        if mistake := (yield from _recheck_mistake(candidate, seed)):
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: severity_key(mistake.chance_lost, mistake.loss), reverse=True)[:count]
