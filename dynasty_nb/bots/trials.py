"""Valuing what has no formula, by trying it with a spread of dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from ..engine.errors import DynastyError
from ..engine.lookahead import Trial, imagine, strength_as_lead, try_target
from ..engine.moves import Card, Move
from ..engine.view import View

TRIAL_DICE = ((1, 4, 6), (2, 1, 5), (3, 6, 2), (4, 2, 4), (5, 3, 1), (6, 5, 3))
MOST_TRIED_TARGETS = 12
MOST_LATER_QUESTIONS = 40
KEEP_PER_POINT = 9.0  # coins that a point of value is worth in a later trick of the hand
MOST_POINTS_BY_RULE = 6  # that a rule adds to a card worth keeping, or takes from it: a sure trick is only so sure
Dice = tuple[int, ...]
Attempt = Callable[[Dice], Trial]
Fortunes = Callable[[View], list[float]]


def lead_of(fortunes: Sequence[float], seat: int) -> float:
    """How far the seat is ahead of its average rival."""
    return (fortunes[seat] * len(fortunes) - sum(fortunes)) / (len(fortunes) - 1)


def _mean(outcomes: list[list[float]]) -> list[float]:
    return outcomes[0] if len(outcomes) == 1 else [sum(each) / len(outcomes) for each in zip(*outcomes, strict=True)]


def expected(attempt: Attempt, fortunes: Fortunes) -> list[float]:
    """The mean fortunes after an attempt, if whoever it asks gives the answer that is best for them."""
    outcomes = []
    for dice in TRIAL_DICE:
        after = attempt(dice)
        if (question := after.question) is None:
            outcomes.append(fortunes(after))
        else:
            answers = [_after_answer(after, move, fortunes) for move in after.legal_moves()[-MOST_TRIED_TARGETS:]]
            outcomes.append(max(answers, key=lambda outcome: lead_of(outcome, question.seat)))
        if not after.used_dice:
            break
    return _mean(outcomes)


def _after_answer(trial: View, move: Move, fortunes: Fortunes) -> list[float]:
    outcomes = []
    for dice in TRIAL_DICE:
        end, used_dice = _to_the_end(trial, move, dice)
        outcomes.append(fortunes(end))
        if not used_dice:
            break
    return _mean(outcomes)


def _to_the_end(trial: View, move: Move, dice: Dice) -> tuple[Trial, bool]:
    """Later questions get their first answer. Also says whether any dice were used."""
    end = try_target(trial, move, dice)
    used_dice = end.used_dice
    for _ in range(MOST_LATER_QUESTIONS):
        if not (later := end.legal_moves()):
            break
        end = try_target(end, later[0], dice)
        used_dice |= end.used_dice
    return end, used_dice


def points_kept(card: Card, strength: float | None) -> float:
    """The card's value, and within reason what users' rules make of it."""
    by_rule = -card.value if strength is None else strength - card.total
    return card.value + max(-MOST_POINTS_BY_RULE, min(by_rule, MOST_POINTS_BY_RULE))


def points_as_lead(view: View, card: Card) -> float:
    try:
        return points_kept(card, strength_as_lead(view, card))
    except DynastyError:  # a faulty rule is reported when it is really played, not when it is thought about
        return card.value


def picks_of_cards(view: View, moves: Sequence[Move], fortunes: Fortunes) -> list[float]:
    """What each answer is worth when a rule asks for a card: the seat's lead, counting the hands that are left."""
    seat, world, kept = view.to_move or 0, imagine(view), cache(partial(points_as_lead, view))

    def outcome(move: Move) -> tuple[float, float]:
        end, _ = _to_the_end(world, move, ())
        return lead_of(fortunes(end), seat), KEEP_PER_POINT * lead_of(
            [sum(map(kept, hand)) for hand in end.hands], seat
        )

    cards = [move for move in moves if isinstance(move, Card)]
    weakest, strongest = min(cards, key=kept), max(cards, key=kept)
    (coins, least), (same_coins, most) = outcome(weakest), outcome(strongest)
    if coins != same_coins or least == most:
        return [sum(outcome(move)) for move in moves]
    # Only the hands change, so the cards between those two need no trial.
    slope = (most - least) / (kept(strongest) - kept(weakest))
    return [
        coins + least + slope * (kept(move) - kept(weakest)) if isinstance(move, Card) else sum(outcome(move))
        for move in moves
    ]
