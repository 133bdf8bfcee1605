"""Hints and the review of a game, as data. Both go by the chance to win, and by one player's view alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev
from typing import Literal, NamedTuple

from ..engine.errors import checked_number, checked_type
from ..engine.game import Game
from ..engine.moves import Move, Playable
from ..engine.randomness import Seed, as_seed
from ..engine.view import View
from .computation import Thought, finish, require_turn
from .rollouts import Outcomes, candidates, is_near_the_end, sample_outcomes
from .steady import policy_for

HINT_SAMPLES, SCREEN_SAMPLES, RECHECK_SAMPLES = 120, 16, 200
HINT_MOVES, SCREEN_MOVES, MOVES_NEAR_THE_END = 6, 4, 24
SUSPECTS = 6
NEAR_CHANCE, NEAR_COINS = 0.01, 10  # differences too small to tell
CLEAR_CHANCE = 0.025  # by which a hint must trail the best to be called worse
Standing = Literal["equal", "poorer", "worse"]


class _HintFields(NamedTuple):
    move: Move
    gain: float
    chance: float | None


class Hint(_HintFields, Playable):
    """A good move: a tuple of `move`, `gain` and `chance`. It can be played as its move.

    Beside the tuple, `win_chance` is the chance to win the game after it, from 0 to 1. `chance` is that of winning this
    trick (None for a target). `gain` is the coins and income to come by which the seat leads its average rival at the
    end of the hand, against the average move considered.
    """

    win_chance: float

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, win_chance={self.win_chance})"


class Advice(NamedTuple):
    """A hint, and its `standing` against the best: as good, as likely to win but poorer in coins, or worse."""

    hint: Hint
    standing: Standing


class _MistakeFields(NamedTuple):
    number: int
    trick: int
    played: Move
    better: Move
    loss: float
    margin: float


class Mistake(_MistakeFields):
    """After `number` moves, in this `trick`, the move `played` cost `loss` ± `margin` coins against a `better` one.

    Beside that tuple, `chance_lost` is by how much it lowered the chance to win the game, and `win_chance` is what was
    left: both from 0 to 1. `loss` is below 0 if the move brought more coins and still threw the game away.
    """

    chance_lost: float
    win_chance: float

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, chance_lost={self.chance_lost}, win_chance={self.win_chance})"


class _Gap(NamedTuple):
    """The `mean` of paired differences, and its standard `error`."""

    mean: float
    error: float


class _Suspect(NamedTuple):
    severity: tuple[float, float]  # at a first look
    number: int
    view: View
    played: Move
    better: Move


def _gap(own: Sequence[float], better: Sequence[float]) -> _Gap:
    losses = [other - mine for mine, other in zip(own, better, strict=True)]
    return _Gap(fmean(losses), stdev(losses) / len(losses) ** 0.5 if len(losses) > 1 else 0)


def _gaps(own: Outcomes, better: Outcomes) -> tuple[_Gap, _Gap]:
    """By how much a move falls short in the chance to win, and in coins."""
    return _gap(own.win_chances, better.win_chances), _gap(own.leads, better.leads)


def _certainty(outcomes: Outcomes) -> int:
    """1 for a move that wins in every world, -1 for one that loses in every world, and otherwise 0."""
    return (min(outcomes.win_chances) == 1) - (max(outcomes.win_chances) == 0)


def _ranked(outcomes: Mapping[Move, Outcomes]) -> list[Move]:
    """By the chance to win, with near-ties broken by coins. A sure win or loss is never tied with an open game."""
    left = {move: (_certainty(each), fmean(each.win_chances)) for move, each in outcomes.items()}
    ranked = []
    while left:
        certainty, top = max(left.values())
        tied = [move for move, own in left.items() if own[0] == certainty and own[1] >= top - NEAR_CHANCE]
        if certainty == 1:  # samples can miss a rare loss, so the quickest win is the surest
            soonest = min(max(outcomes[move].lengths) for move in tied)
            tied = [move for move in tied if max(outcomes[move].lengths) == soonest]
        ranked.append(best := max(tied, key=lambda move: fmean(outcomes[move].leads)))
        del left[best]
    return ranked


def _affordable(view: View, samples: int) -> int:
    return max(4, samples // 4) if policy_for(view).appraiser.is_slow else samples


def _considered(view: View, most: int) -> list[Move]:
    """Steady's favourites, less any that pay for a lost trick. It goes by coins, so near the end more are taken."""
    require_turn(view)
    moves = candidates(view, len(view.legal_moves()))
    odds = {option.move: option.chance for option in view.options()}
    moves = [move for move in moves if odds[move] or not move.points] or moves
    return moves[: max(most, MOVES_NEAR_THE_END) if is_near_the_end(view) else most]


def _trick_chance(view: View, move: Move, outcomes: Outcomes) -> float | None:
    """Exact where nobody can answer the move, or where it is beaten already."""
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
    return [each.hint for each in finish(think_of_hints(view, checked_number(count, "count"), as_seed(seed)))]


def _standings(ranked: Sequence[Outcomes]) -> list[Standing]:
    """All are held to one margin, so that a move is never called worse than one with a lower chance."""
    gaps = [_gaps(own, ranked[0]) for own in ranked]
    margin = max([CLEAR_CHANCE, *(2 * chance.error for chance, _ in gaps)])
    standings: list[Standing] = []
    for own, (chance, coins) in zip(ranked, gaps, strict=True):
        if chance.mean > margin or _certainty(own) < _certainty(ranked[0]):
            standings.append("worse")
        elif chance.mean <= NEAR_CHANCE and coins.mean > max(NEAR_COINS, 2 * coins.error):
            standings.append("poorer")
        else:
            standings.append("equal")
    return standings


def think_of_hints(view: View, count: int = 3, seed: Seed = 0) -> Thought[list[Advice]]:
    moves = _considered(view, max(count, HINT_MOVES))
    outcomes = yield from sample_outcomes(view, moves, seed, _affordable(view, HINT_SAMPLES))
    ranked, usual, advice = _ranked(outcomes)[:count], fmean(fmean(each.leads) for each in outcomes.values()), []
    for move, standing in zip(ranked, _standings([outcomes[move] for move in ranked]), strict=True):
        hint = Hint(move, fmean(outcomes[move].leads) - usual, _trick_chance(view, move, outcomes[move]))
        hint.win_chance = fmean(outcomes[move].win_chances)
        advice.append(Advice(hint, standing))
    return advice


def severity(chance_lost: float, loss: float) -> tuple[float, float]:
    """What mistakes are sorted by: the chance to win, and where that hardly moves, coins."""
    return chance_lost if chance_lost > NEAR_CHANCE else 0.0, loss


def review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> list[Mistake]:
    """The seat's decisions that lowered its chance to win most; after those, any that only cost coins.

    The worst-looking ones are measured again on fresh samples, and kept only if the loss exceeds its 95% interval
    (corrected for the number measured): a first look at many decisions always finds some that were merely unlucky.
    """
    checked_type(game, "game", Game, "Game.load(path)").view(seat)
    return finish(think_of_review(game, seat, checked_number(count, "count"), as_seed(seed)))


def _screened(view: View, number: int, played: Move, seed: Seed) -> Thought[_Suspect | None]:
    moves = list(dict.fromkeys([played, *_considered(view, SCREEN_MOVES)]))
    outcomes = yield from sample_outcomes(view, moves, f"{seed}/screen", _affordable(view, SCREEN_SAMPLES))
    better = _ranked(outcomes)[0]
    if better == played:
        return None
    chance, coins = _gaps(outcomes[played], outcomes[better])
    # Less its error, or the last tricks, whose samples differ most, would crowd out all the others.
    return _Suspect(severity(chance.mean - chance.error, coins.mean), number, view, played, better)


def _rechecked(suspect: _Suspect, seed: Seed) -> Thought[Mistake | None]:
    _, number, view, played, better = suspect
    outcomes = yield from sample_outcomes(view, [played, better], f"{seed}/recheck", _affordable(view, RECHECK_SAMPLES))
    chance, coins = _gaps(outcomes[played], outcomes[better])
    z = NormalDist().inv_cdf(1 - 0.025 / SUSPECTS)
    is_clear = chance.mean > max(z * chance.error, NEAR_CHANCE) or coins.mean > max(z * coins.error, NEAR_COINS)
    if not is_clear or _ranked(outcomes)[0] == played:
        return None
    mistake = Mistake(number, view.tricks + (view.phase != "target"), played, better, coins.mean, z * coins.error)
    mistake.chance_lost, mistake.win_chance = max(chance.mean, 0.0), fmean(outcomes[played].win_chances)
    return mistake


def think_of_review(game: Game, seat: int, count: int = 3, seed: Seed = 0) -> Thought[list[Mistake]]:
    replay, suspects, mistakes = game.after(0), [], []
    for number, played in enumerate(game.moves):
        is_decision = replay.to_move == seat and len(replay.legal_moves()) > 1
        if is_decision and (suspect := (yield from _screened(replay.view(seat), number, played, seed))):
            suspects.append(suspect)
        replay.play(played)
    for suspect in sorted(suspects, key=lambda suspect: suspect.severity, reverse=True)[:SUSPECTS]:
        if mistake := (yield from _rechecked(suspect, seed)):
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: severity(mistake.chance_lost, mistake.loss), reverse=True)[:count]
