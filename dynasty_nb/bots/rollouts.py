"""Rollouts: sample the hidden cards, play a move, and let "steady" play the rest of the hand for everyone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..engine import Move, Option, Seed, View
from ..engine.lookahead import Trial, imagine
from .incremental import Computation, require_turn
from .steady import get_policy
from .trials import Dice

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


def position_seed(view: View, seed: Seed) -> str:
    """A seed for this position. With one seed for all, lucky dice would favour the same move in every game."""
    return f"{seed}/{(view.tricks, view.coins, view.hand, [str(play) for play in view.trick])}"


def is_endgame(view: View) -> bool:
    """Whether the time token is within `ENDGAME_STEPS` of the timeline's last step."""
    return len(view.timeline) - 1 - view.time <= ENDGAME_STEPS


def candidate_moves(view: View, most: int) -> list[Move]:
    """The legal moves that "steady" likes most, best first."""
    require_turn(view)
    options = view.options()
    scores = get_policy(view).score_options(view, options)
    return [options[at].move for at in sorted(range(len(scores)), key=lambda at: -scores[at])[:most]]


def _dice_branches(view: View, option: Option) -> list[tuple[float, Dice]]:
    """Dice that win the battle or city and dice that fail, each with its exact chance."""
    chance = option.chance
    move = option.move
    if view.question is None or not chance or chance == 1:
        return [(1.0, ())]
    if view.question.kind == "battle":
        faces = view.edition.battles[move].faces
        return [(chance, (min(faces),)), (1 - chance, (min({*range(1, 7)} - {*faces}),))]
    clash = (6, 1) if move in view.owners else ()
    last_roll = (6,) if move == view.edition.capital else ()
    return [(chance, (*clash, *last_roll)), (1 - chance, clash[::-1] or (1,))]


def _has_won_trick(end: Trial, seat: int) -> bool:
    return next((event.seat == seat for event in end.new_events if event.kind == "trick"), False)


def run_rollouts(
    view: View, moves: Sequence[Move], seed: Seed, samples: int
) -> Computation[dict[Move, RolloutResults]]:
    """The results of each move. All the moves are played in the same samples."""
    seat = require_turn(view)
    policy = get_policy(view)
    seed = position_seed(view, seed)
    options = {option.move: option for option in view.options()}
    rolls = {move: _dice_branches(view, options[move]) for move in moves}
    outcomes = {move: RolloutResults([], [], [], []) for move in moves}
    for number in range(samples):
        trials: dict[Dice, Trial] = {}
        for move in moves:
            win_chance = 0.0
            lead = 0.0
            for odds, dice in rolls[move]:
                if dice not in trials:
                    trials[dice] = imagine(view, f"{seed}/{number}", dice)
                end, _ = trials[dice].play_out(move, policy.best_move)
                win_chance += odds * policy.win_model.predict(end)[seat]
                lead += odds * policy.evaluator.seat_lead(end, seat)
            outcomes[move].win_chances.append(win_chance)
            outcomes[move].leads.append(lead)
            outcomes[move].tricks_won.append(_has_won_trick(end, seat))
            outcomes[move].trick_counts.append(end.tricks)
            yield None
    if policy.evaluator.has_formula(view):
        values = dict(zip(options, policy.evaluator.evaluate_targets(view, view.options()), strict=True))
        return {move: found._replace(leads=[values[move]]) for move, found in outcomes.items()}
    return outcomes
