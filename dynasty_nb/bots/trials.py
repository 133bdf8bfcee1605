"""Values actions that have no formula, by trying them with several fixed sets of dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from ..engine import Card, DynastyError, Move, View
from ..engine.lookahead import Trial, imagine, strength_as_lead, try_target

TRIAL_DICE = ((1, 4, 6), (2, 1, 5), (3, 6, 2), (4, 2, 4), (5, 3, 1), (6, 5, 3))
MAX_TRIED_TARGETS = 12
MAX_FOLLOW_UP_QUESTIONS = 40
COINS_PER_CARD_POINT = 9.0  # coins that a point of value is worth in a later trick of the hand
MAX_RULE_POINTS = 6  # the most that a `strength` rule is taken to add to a card's value, or to subtract
Dice = tuple[int, ...]
TrialRunner = Callable[[Dice], Trial]
ValueFunction = Callable[[View], list[float]]


def seat_of(view: View) -> int:
    """The seat of a view that is known to be a player's."""
    assert view.seat is not None
    return view.seat


def lead_over_rivals(seat_values: Sequence[float], seat: int) -> float:
    """How far the seat is ahead of its average rival."""
    return (seat_values[seat] * len(seat_values) - sum(seat_values)) / (len(seat_values) - 1)


def _mean(outcomes: list[list[float]]) -> list[float]:
    return outcomes[0] if len(outcomes) == 1 else [sum(each) / len(outcomes) for each in zip(*outcomes, strict=True)]


def expected_values(attempt: TrialRunner, seat_values: ValueFunction) -> list[float]:
    """Each seat's mean value after an attempt. A player who is asked a question gives the answer best for them."""
    outcomes = []
    for dice in TRIAL_DICE:
        after = attempt(dice)
        if (question := after.question) is None:
            outcomes.append(seat_values(after))
        else:
            answers = [
                _values_after_answer(after, move, seat_values) for move in after.legal_moves()[-MAX_TRIED_TARGETS:]
            ]
            outcomes.append(max(answers, key=lambda outcome: lead_over_rivals(outcome, question.seat)))
        if not after.used_dice:
            break
    return _mean(outcomes)


def _values_after_answer(trial: View, move: Move, seat_values: ValueFunction) -> list[float]:
    outcomes = []
    for dice in TRIAL_DICE:
        end, used_dice = _finish_action(trial, move, dice)
        outcomes.append(seat_values(end))
        if not used_dice:
            break
    return _mean(outcomes)


def _finish_action(trial: View, move: Move, dice: Dice) -> tuple[Trial, bool]:
    """Plays a move, and the first answer to each later question. Returns the result, and whether dice were used."""
    end = try_target(trial, move, dice)
    used_dice = end.used_dice
    for _ in range(MAX_FOLLOW_UP_QUESTIONS):
        if not (later := end.legal_moves()):
            break
        end = try_target(end, later[0], dice)
        used_dice |= end.used_dice
    return end, used_dice


def effective_points(card: Card, strength: float | None) -> float:
    """The card's value as changed by users' rules, by at most `MAX_RULE_POINTS`."""
    by_rule = -card.value if strength is None else strength - card.total
    return card.value + max(-MAX_RULE_POINTS, min(by_rule, MAX_RULE_POINTS))


def points_as_lead(view: View, card: Card) -> float:
    """The card's `effective_points` if it led a trick."""
    try:
        return effective_points(card, strength_as_lead(view, card))
    except DynastyError:  # a faulty rule is reported when it is really played
        return card.value


def evaluate_card_choices(view: View, moves: Sequence[Move], seat_values: ValueFunction) -> list[float]:
    """What each answer is worth when a rule asks for a card: the seat's lead, counting the hands that are left."""
    seat = seat_of(view)
    world = imagine(view)
    points = cache(partial(points_as_lead, view))

    def outcome(move: Move) -> tuple[float, float]:
        end, _ = _finish_action(world, move, ())
        hand_points = [sum(map(points, hand)) for hand in end.hands]
        return lead_over_rivals(seat_values(end), seat), COINS_PER_CARD_POINT * lead_over_rivals(hand_points, seat)

    cards = [move for move in moves if isinstance(move, Card)]
    weakest = min(cards, key=points)
    strongest = max(cards, key=points)
    coins, least = outcome(weakest)
    same_coins, most = outcome(strongest)
    if coins != same_coins or least == most:
        return [sum(outcome(move)) for move in moves]
    # Only the hands change, so the other cards' values are interpolated between those two.
    slope = (most - least) / (points(strongest) - points(weakest))
    return [
        coins + least + slope * (points(move) - points(weakest)) if isinstance(move, Card) else sum(outcome(move))
        for move in moves
    ]
