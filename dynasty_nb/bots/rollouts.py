"""Rollouts: sample the hidden cards, play a move, and let "steady" play the rest of the hand for everyone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..engine import Move, Option, Seed, View
from ..engine.fastpath.unchecked_view import is_rule_asking
from ..engine.lookahead import imagine
from ..engine.lookahead.trials import Trial, find_outcome_dice
from .incremental import Computation, require_turn
from .steady import get_policy
from .trials import Dice, position_seed

ADVICE_EFFORT = 4  # how much longer than "steady" the coach and "strong" look into a rule's question
ENDGAME_STEPS = 2  # the last steps of the timeline, in which coins are a poor guide to winning


class RolloutResults(NamedTuple):
    """For each sample, how a move left its seat at the end of the hand.

    `leads` are in coins and expected income, relative to the average rival. For a target with exact odds there is just
    one.
    """

    win_chances: list[float]
    leads: list[float]
    tricks_won: list[bool]  # whether it won the trick under way
    trick_counts: list[int]  # the count of tricks by then


class Candidates(NamedTuple):
    """The `moves` to play out. `later_gains` has the coins that an answer to a user's question brings after the hand.

    A rollout ends with the hand, so it would miss them.
    """

    moves: list[Move]
    later_gains: Mapping[Move, float]


def is_endgame(view: View) -> bool:
    """Whether the time token is within `ENDGAME_STEPS` of the timeline's last step."""
    return len(view.timeline) - 1 - view.time <= ENDGAME_STEPS


def find_candidates(view: View, most: int) -> Candidates:
    """The legal moves that "steady" likes most, best first."""
    require_turn(view)
    if is_rule_asking(view):
        answers = get_policy(view).evaluate_answers(view, ADVICE_EFFORT)
        moves = sorted(answers.values, key=answers.values.__getitem__, reverse=True)
        return Candidates(moves[:most], answers.after_hand)
    options = view.options()
    scores = get_policy(view).score_options(view, options)
    return Candidates([options[at].move for at in sorted(range(len(scores)), key=lambda at: -scores[at])[:most]], {})


def _dice_branches(view: View, option: Option) -> list[tuple[float, Dice]]:
    """Dice that win the battle or city and dice that fail, each with its exact chance."""
    chance = option.chance
    question = view.question
    if question is None or question.id or not chance or chance == 1:
        return [(1.0, ())]
    dice = find_outcome_dice(view, question.seat, option.move, is_battle=question.kind == "battle")
    return [(chance, dice[True]), (1 - chance, dice[False])]


def _has_won_trick(end: Trial, seat: int) -> bool:
    return next((event.seat == seat for event in end.new_events if event.kind == "trick"), False)


def run_rollouts(
    view: View, candidates: Candidates, seed: Seed, samples: int
) -> Computation[dict[Move, RolloutResults]]:
    """The results of each move. All the moves are played in the same samples."""
    seat = require_turn(view)
    moves, later = candidates
    policy = get_policy(view)
    seed = position_seed(view, seed)
    options = {option.move: option for option in view.options()}
    rolls = {move: _dice_branches(view, options[move]) for move in moves}
    outcomes = {move: RolloutResults([], [], [], []) for move in moves}
    edges = {move: [later.get(move, 0.0) * (each == seat) for each in view.seats] for move in moves} if later else {}
    for number in range(samples):
        trials: dict[Dice, Trial] = {}
        for move in moves:
            win_chance = 0.0
            lead = later.get(move, 0.0)
            for odds, dice in rolls[move]:
                if dice not in trials:
                    trials[dice] = imagine(view, f"{seed}/{number}", dice)
                end, _ = trials[dice].play_out(move, policy.best_move)
                win_chance += odds * policy.win_model.predict(end, edges.get(move))[seat]
                lead += odds * policy.evaluator.seat_lead(end, seat)
            outcomes[move].win_chances.append(win_chance)
            outcomes[move].leads.append(lead)
            outcomes[move].tricks_won.append(_has_won_trick(end, seat))
            outcomes[move].trick_counts.append(end.tricks)
            yield None
    if view.question and not view.question.id:
        values = dict(zip(options, policy.evaluator.evaluate_targets(view, view.options()), strict=True))
        return {move: found._replace(leads=[values[move]]) for move, found in outcomes.items()}
    return outcomes
