"""How our bots answer a question of a user's rule.

Each answer is tried to the end of its action. If the answers leave different things in the rules' memory, marks or
secrets, their effect comes later, and `long_term` adds it. Nothing depends on the order of the options.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from functools import cache, partial
from math import inf
from statistics import fmean
from typing import NamedTuple

from ..engine import PASS, DynastyError, Move, View
from ..engine.lookahead import imagine, try_target
from ..engine.lookahead.blind_play import BlindPlayer, have_same_rule_state
from ..engine.lookahead.trials import Trial
from .evaluator import Evaluator
from .long_term import estimate_later_gains
from .trials import (
    COINS_PER_CARD_POINT,
    QUICK_FOLLOW_UPS,
    TRIAL_DICE,
    ActionSearch,
    ValueFunction,
    lead_over_rivals,
    points_as_lead,
    position_seed,
    seat_of,
    spread_out,
)

WIDTHS = (24, 8, 4)  # the most answers that are tried for the question, and for the next two of its action
WIDTHS_IN_TRIAL = (8, 3, 2)
SEALED_SAMPLES = 18
LEAST_DIFFERENCE = 1e-5  # in coins
PASS_BONUS = 0.25  # so that a bot declines what brings nothing, such as an offer that will be refused
TIEBREAK = 1e-7


class Answers(NamedTuple):
    """The value of each answer in coins; no two are equal. `after_hand` is the part that comes after this hand.

    The best answer `is_guess` if the bot has found no difference between any of them.
    """

    values: dict[Move, float]
    after_hand: Mapping[Move, float]
    is_guess: bool

    @property
    def best(self) -> Move:
        return max(self.values, key=self.values.__getitem__)


def rank_answers(view: View, values: Mapping[Move, float], after_hand: Mapping[Move, float] = {}) -> Answers:
    """Breaks ties by a number that depends on the position. An answer with no value gets less than the least."""
    least = min(values.values(), default=0.0)
    seed = position_seed(view, seat_of(view))
    ranked = {
        move: values.get(move, least - 1)
        + PASS_BONUS * (move == PASS)
        + TIEBREAK * zlib.crc32(f"{move}/{seed}".encode(errors="replace")) / 2**32
        for move in view.legal_moves()
    }
    return Answers(ranked, after_hand, max(values.values(), default=0.0) - least < LEAST_DIFFERENCE)


def _with_hand_changes(seat_values: ValueFunction, world: Trial) -> ValueFunction:
    """Adds what the cards that each seat has gained or lost are worth."""
    points = cache(partial(points_as_lead, world))
    hands = world.hands

    def values(end: View) -> list[float]:
        if not isinstance(end, Trial) or end.hands == hands or end.over:
            return seat_values(end)
        changes = (sum(map(points, now)) - sum(map(points, then)) for now, then in zip(end.hands, hands, strict=True))
        return [value + COINS_PER_CARD_POINT * change for value, change in zip(seat_values(end), changes, strict=True)]

    return values


def try_answers(view: View, seat_values: ValueFunction) -> tuple[dict[Move, float], bool]:
    """The seat's mean lead when the action ends after each answer; and whether the answers may also matter later."""
    question = view.question
    assert question is not None
    widths, most_follow_ups = (WIDTHS_IN_TRIAL, QUICK_FOLLOW_UPS) if isinstance(view, Trial) else (WIDTHS, inf)
    moves = spread_out(view.legal_moves(), widths[0])
    samples: list[list[float]] = []
    has_later_effect = False
    for sample in range(SEALED_SAMPLES if question.is_secret and not isinstance(view, Trial) else len(TRIAL_DICE)):
        world = view if isinstance(view, Trial) else imagine(view, position_seed(view, sample))
        search = ActionSearch(_with_hand_changes(seat_values, world), widths, most_follow_ups)
        tried = [try_target(world, move, TRIAL_DICE[sample % len(TRIAL_DICE)]) for move in moves]
        outcomes = [search.evaluate(after, sample, [question]) for after in tried]
        samples.append([lead_over_rivals(outcome.values, question.seat) for outcome in outcomes])
        has_later_effect |= not all(have_same_rule_state(outcomes[0].end, outcome.end) for outcome in outcomes)
        is_settled = world is view or (len(samples) == 2 and samples[0] == samples[1] and not question.is_secret)
        if is_settled and not any(after.used_dice for after in tried):
            break
    return dict(zip(moves, map(fmean, zip(*samples, strict=True)), strict=True)), has_later_effect


def evaluate_answers(view: View, evaluator: Evaluator, player: BlindPlayer, effort: int = 1) -> Answers:
    """Values the answers to the open question. Within a trial it looks no further than the action.

    `player` plays as if there were no users' rules. `effort` multiplies the moves simulated for the later effect.
    """
    if (known := evaluator.known_answer_values(view)) is not None:
        return rank_answers(view, known)
    try:
        values, has_later_effect = try_answers(view, evaluator.seat_values)
    except DynastyError:  # a faulty rule is reported when it is really played
        return rank_answers(view, dict.fromkeys(view.legal_moves(), 0.0))
    if isinstance(view, Trial) or not has_later_effect:
        return rank_answers(view, values)
    later = estimate_later_gains(view, values, evaluator.played_out_values, player, effort)
    totals = {move: value + later[move].total for move, value in values.items()}
    return rank_answers(view, totals, {move: gain.after_hand for move, gain in later.items()})
