"""Values actions that have no formula, by trying them with several fixed sets of dice."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from ..engine import PASS, Card, DynastyError, Move, Seed, View
from ..engine.fastpath.unchecked_view import get_legal_moves
from ..engine.lookahead import strength_as_lead, try_target
from ..engine.lookahead.trials import Trial
from ..engine.state_reader import Question

# Each face comes once in each place. The first die beats the second in half of them, and the third is then 5 in one.
TRIAL_DICE = ((1, 4, 6), (2, 1, 5), (3, 6, 2), (4, 5, 4), (5, 3, 1), (6, 2, 3))
STAKE_WIDTHS = (12, 3, 2)  # for an action that is only at stake, which is valued far more often than it is played
QUICK_FOLLOW_UPS = 8
SLIP_RATE = 1e-4  # how often a rival is taken to answer at random: of offers that it would refuse, the safest is made
MAX_FOLLOW_UP_QUESTIONS = 40
COINS_PER_CARD_POINT = 9.0  # coins that a point of value is worth in a later trick of the hand
MAX_RULE_POINTS = 6  # the most that a `strength` rule is taken to add to a card's value, or to subtract
Dice = tuple[int, ...]
TrialRunner = Callable[[Dice], Trial]
ValueFunction = Callable[[View], list[float]]


class Outcome(NamedTuple):
    """Each seat's mean value after an action, and one of the trials in which it has ended."""

    values: list[float]
    end: Trial


def seat_of(view: View) -> int:
    """The seat of a view that is known to be a player's."""
    assert view.seat is not None
    return view.seat


def position_seed(view: View, seed: Seed) -> str:
    """A seed for this position. With one seed for all, lucky dice would favour the same move in every game."""
    return f"{seed}/{(view.tricks, view.coins, view.hand, [str(play) for play in view.trick])}"


def lead_over_rivals(seat_values: Sequence[float], seat: int) -> float:
    """How far the seat is ahead of its average rival."""
    return (seat_values[seat] * len(seat_values) - sum(seat_values)) / (len(seat_values) - 1)


def _mean(outcomes: list[list[float]]) -> list[float]:
    return outcomes[0] if len(outcomes) == 1 else [sum(each) / len(outcomes) for each in zip(*outcomes, strict=True)]


def in_fixed_order(moves: Iterable[Move]) -> list[Move]:
    """The moves in an order that does not depend on how a rule has listed them. Numbers rise."""
    return sorted(moves, key=lambda move: (len(move), move))


def spread_out(moves: Sequence[Move], most: int) -> list[Move]:
    """At most so many of the moves, evenly spaced in their fixed order; and `pass` too if it is one of them."""
    targets = in_fixed_order(move for move in moves if move != PASS)
    if len(targets) > most:
        targets = [targets[round(at * (len(targets) - 1) / (most - 1))] for at in range(most)]
    return [PASS, *targets] if PASS in moves else targets


def arbitrary_answer(view: View, sample: int) -> Move:
    """Any legal answer. It depends only on the sample's number, the trick and the seat."""
    moves = in_fixed_order(get_legal_moves(view))
    return moves[zlib.crc32(f"{sample}/{view.tricks}/{view.seat}".encode()) % len(moves)]


class ActionSearch:
    """Values an action that may ask several questions, by trying answers to each in turn.

    A player gives the answer that is best for them, of the `widths[0]` that are tried for the first question, the
    `widths[1]` for the next, and so on. Some answers are arbitrary instead: those past the last width, those to another
    rule's question, and those of rivals who answer in secret or are asked the same question in their turn. Past the
    last width, a player whom the same rule asks again passes if they may.
    """

    def __init__(self, seat_values: ValueFunction, widths: Sequence[int], most_follow_ups: float = inf) -> None:
        """With `most_follow_ups` the search is a quick one. It stops at an answer that rolls dice, and once so many
        later questions have been searched, it tries no more answers to the first.
        """
        self._seat_values = seat_values
        self._widths = widths
        self._follow_ups_left = most_follow_ups
        self._is_quick = most_follow_ups < inf

    def evaluate(self, trial: Trial, sample: int, asked: Sequence[Question] = ()) -> Outcome:
        """The outcome of the rest of the action. `asked` are the questions that have been searched on the way here."""
        is_stopped = self._is_quick and bool(asked) and trial.used_dice
        for step in range(MAX_FOLLOW_UP_QUESTIONS):
            if (question := trial.question) is None:
                break
            if not is_stopped and self._is_searched(question, asked):
                return self._evaluate_question(trial, sample, (*asked, question))
            declines = question.may_pass and any(
                (each.seat, each.action) == (question.seat, question.action) for each in asked
            )
            move = PASS if declines else arbitrary_answer(trial, sample)
            trial = try_target(trial, move, TRIAL_DICE[(sample + step) % len(TRIAL_DICE)])
        return Outcome(self._seat_values(trial), trial)

    def _is_searched(self, question: Question, asked: Sequence[Question]) -> bool:
        if len(asked) >= len(self._widths):
            return False
        if not asked:
            return True
        first = asked[0]
        if question.id and first.id and question.action != first.action:
            return False
        return not any(
            question.seat != earlier.seat and (question.is_secret or question.id == earlier.id) for earlier in asked
        )

    def _evaluate_question(self, trial: Trial, sample: int, asked: Sequence[Question]) -> Outcome:
        is_first = len(asked) == 1
        self._follow_ups_left -= not is_first
        outcomes = []
        for move in spread_out(trial.legal_moves(), self._widths[len(asked) - 1]):
            outcomes.append(self._evaluate_answer(trial, move, sample, asked))
            if is_first and self._follow_ups_left <= 0:
                break
        seat = asked[-1].seat
        best = max(outcomes, key=lambda outcome: lead_over_rivals(outcome.values, seat))
        if seat == asked[0].seat:
            return best
        average = _mean([outcome.values for outcome in outcomes])
        return best._replace(
            values=[own + SLIP_RATE * (other - own) for own, other in zip(best.values, average, strict=True)]
        )

    def _evaluate_answer(self, trial: Trial, move: Move, sample: int, asked: Sequence[Question]) -> Outcome:
        outcomes = []
        for dice in TRIAL_DICE:
            after = try_target(trial, move, dice)
            outcomes.append(self.evaluate(after, sample, asked))
            if not after.used_dice:
                break
        return Outcome(_mean([outcome.values for outcome in outcomes]), outcomes[0].end)


def expected_values(attempt: TrialRunner, seat_values: ValueFunction) -> list[float]:
    """Each seat's mean value after an attempt, and the best answers to its questions."""
    outcomes = []
    for sample, dice in enumerate(TRIAL_DICE):
        after = attempt(dice)
        if after.question is None:
            outcomes.append(seat_values(after))
        else:
            outcomes.append(ActionSearch(seat_values, STAKE_WIDTHS, QUICK_FOLLOW_UPS).evaluate(after, sample).values)
        if not after.used_dice:
            break
    return _mean(outcomes)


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
