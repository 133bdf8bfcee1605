"""Splits the change that one trick made to a seat's chance to win into dice, decisions and the deal.

A move is valued by playing the rest of the trick with the real hands, as "steady" would, and averaging over the dice.

- The dice account for the difference between that average and what was really rolled.
- A decision accounts for the difference between the move made and an alternative: the move of "steady", or if that is
  the same move and a raise, the best move that costs nothing. A forced move has no alternative. It counts for no
  more than the player could have expected without seeing the other hands.
- The deal accounts for the rest. That includes what a player gains by taking the trick with an unraised card.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, median
from typing import Literal, NamedTuple

from ...engine import Card, DynastyError, Game, Move, View
from ...engine.dice import FACES
from ...engine.history.branch import with_other_dice
from ...engine.lookahead.trials import MAX_DECISIONS
from ...engine.moves import QuestionId
from ..incremental import Computation
from ..steady import get_policy

Cause = Literal["dice", "deal", "decision"]
Chances = Sequence[float]  # by seat
Answers = dict[tuple[int, QuestionId], Move]  # to users' questions, by seat and question
# Of all luck. A roll won at even odds is over half due to the card that led to it, but is still luck of the dice.
MIN_DICE_SHARE = 1 / 4
# The first three rolls of each sample. Any two of them take every pair of faces once.
_DICE = [(first, second, (first + second) % 6 + 1) for first, second in product(FACES, FACES)]
DEAL_SAMPLES = 24
FEW_DEAL_SAMPLES = 6
_FEW_DICE = _DICE[::7]  # for slow rules; the first roll still takes every face once


class Attribution(NamedTuple):
    """The main `cause` of a change.

    A decision has the `move_index` among the trick's moves, its `alternative`, and its `advantage` over that in its own
    player's chance to win, with the real hands.
    """

    cause: Cause
    move_index: int | None = None
    alternative: Move | None = None
    advantage: float = 0.0


def _rate(game: Game) -> Chances:
    view = game.public_view()
    return get_policy(view).win_model.predict(view)


def _count_rolls(game: Game) -> int:
    return sum(event.kind == "roll" for event in game.outcomes)


def _usual_move(view: View, answers: Answers) -> Move:
    """The move of "steady". It is slow to answer a user's question, so each seat keeps to its first answer."""
    question = view.question
    if question is None or question.id is None:
        return get_policy(view).best_move(view)
    key = (question.seat, question.id)
    if key not in answers:
        answers[key] = get_policy(view).best_move(view)
    legal = view.legal_moves()
    return next((move for move in legal if move == answers[key]), legal[0])


def _finish_trick(game: Game, move: Move, answers: Answers) -> Computation[None]:
    for _ in range(MAX_DECISIONS):
        try:
            game.play(move)
        except DynastyError:  # a user's rule has failed in a position that the real game did not reach
            return
        yield None
        if game.to_move is None or not game.trick:
            return
        move = _usual_move(game.view(game.to_move), answers)


def _expected_chances(game: Game, move: Move, answers: Answers) -> Computation[Chances]:
    """The chances at the end of the trick after this move, averaged over the dice."""
    is_slow = get_policy(game.public_view()).evaluator.is_slow
    samples: list[Chances] = []
    for dice in _FEW_DICE if is_slow else _DICE:
        sample = with_other_dice(game, str(dice), dice)
        yield from _finish_trick(sample, move, answers)
        samples.append(_rate(sample))
        if len(samples) == 1 and _count_rolls(sample) == _count_rolls(game):
            break
    return [fmean(each) for each in zip(*samples, strict=True)]


def _foreseeable_part(
    view: View, played: Move, alternative: Move, seat: int, actual: float, answers: Answers
) -> Computation[float]:
    """As much of the `actual` difference that a move made to the seat's chance as the mover's view let it expect."""
    if view.phase != "bid" or view.still_to_play == 1:  # no hidden card is still to be played
        return actual
    differences = []
    for number in range(FEW_DEAL_SAMPLES if get_policy(view).evaluator.is_slow else DEAL_SAMPLES):
        one = view.sample(f"cause/{number}")
        other = one.copy()
        yield from _finish_trick(one, played, answers)
        yield from _finish_trick(other, alternative, answers)
        differences.append(_rate(one)[seat] - _rate(other)[seat])
    return median([0.0, actual, fmean(differences)])


def _find_alternative(view: View, played: Move, answers: Answers) -> Move:
    """The move to compare with the one that was `played`. If there is none, it is that same move."""
    if len(view.legal_moves()) == 1:
        return played
    usual = _usual_move(view, answers)
    if usual != played or not played.points:
        return usual
    options = view.options()
    scores = dict(zip((option.move for option in options), get_policy(view).score_options(view, options), strict=True))
    return max((option.move for option in options if not option.price), key=scores.__getitem__, default=played)


def _chances_after_rolls(game: Game, answers: Answers) -> Computation[Chances]:
    if game.to_move is None or not game.trick:
        return _rate(game)
    return (yield from _expected_chances(game, _usual_move(game.view(game.to_move), answers), answers))


def _pick_cause(dice: float, decisions: Mapping[int, float]) -> Attribution:
    """The arguments are shares of the change. A decision is named only if it did more than all luck together."""
    luck = 1 - sum(decisions.values())
    if decisions and max(*decisions.values(), 1 - luck) > max(luck, 0):
        return Attribution("decision", max(decisions, key=decisions.__getitem__))
    return Attribution("dice" if dice >= MIN_DICE_SHARE * luck else "deal")


def find_cause(start: Game, moves: Sequence[Move], winner: int, seat: int, change: float) -> Computation[Attribution]:
    """What did most for the `change` in the seat's chance, in the trick that `winner` took in these `moves`."""
    game = start.copy()
    answers: Answers = {}
    dice = 0.0
    decisions: dict[int, float] = {}
    attributions: dict[int, Attribution] = {}
    for index, move in enumerate(moves):
        if index and not game.trick:  # the rest are answers to the rules of the next deal
            break
        before = game.copy()
        mover = before.to_move
        assert mover is not None
        alternative = _find_alternative(before.view(mover), move, answers)
        game.play(move)
        yield None
        has_rolled = _count_rolls(game) > _count_rolls(before)
        if alternative == move and not has_rolled:
            continue
        expected = yield from _expected_chances(before, move, answers)
        if has_rolled:
            dice += (yield from _chances_after_rolls(game, answers))[seat] - expected[seat]
        if alternative != move:
            otherwise = yield from _expected_chances(before, alternative, answers)
            is_top_card = mover == winner and before.phase == "bid" and isinstance(move, Card) and not move.points
            if not (is_top_card and expected[mover] > otherwise[mover]):
                actual = expected[seat] - otherwise[seat]
                view = before.view(mover)
                attributions[index] = Attribution("decision", index, alternative, expected[mover] - otherwise[mover])
                decisions[index] = yield from _foreseeable_part(view, move, alternative, seat, actual, answers)
    found = _pick_cause(dice / change, {index: part / change for index, part in decisions.items()})
    return found if found.move_index is None else attributions[found.move_index]
