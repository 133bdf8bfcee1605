"""Rollouts: sample the hidden cards, play a move, and let "steady" play the rest of the hand for everyone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..engine import Move, Option, Seed, View
from ..engine.fastpath.log_reader import find_next_trick_winner
from ..engine.fastpath.unchecked_view import get_legal_moves, is_rule_asking
from ..engine.lookahead import imagine
from ..engine.lookahead.trials import Trial, find_outcome_dice
from .answers import rank_answers
from .incremental import Computation, require_turn
from .steady import get_policy
from .trials import Dice, position_seed, seat_of

ADVICE_EFFORT = 4  # how much longer than "steady" the coach and "strong" look into a rule's question
ENDGAME_STEPS = 2  # the last steps of the timeline, in which coins are a poor guide to winning
GUESSES_TO_STOP_TRYING = 8
# About how many simulated decisions take as long as each of these:
HAND_COST = 2  # sampling one hand
CARD_CHECK_COST = 12  # checking that a `cards` rule allows a sampled hand the card that was played from it
RATING_COST = 2  # rating the position at the end of a rollout
ANSWER_COST = 5  # trying one answer to a user's question
_NO_ROLL: Sequence[tuple[float, Dice]] = ((1.0, ()),)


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


def _dice_branches(view: View, option: Option) -> Sequence[tuple[float, Dice]]:
    """Dice that win the battle or city and dice that fail, each with its exact chance."""
    chance = option.chance
    question = view.question
    if question is None or not chance or chance == 1:
        return _NO_ROLL
    dice = find_outcome_dice(view, question.seat, option.move, is_battle=question.kind == "battle")
    return [(chance, dice[True]), (1 - chance, dice[False])]


def _count_checked_cards(view: View) -> int:
    if view.phase == "start" or not view.rules.has_hook("cards"):
        return 0
    return sum(max(view.rules.hand_size - view.hand_sizes[rival], 0) for rival in view.rivals(seat_of(view)))


class Rollouts:
    """The `outcomes` of moves in so many `samples`, which are added one at a time.

    `spent` is the work so far, in simulated decisions under the plain rules. A decision under users' rules counts as
    several.
    """

    def __init__(self, view: View, candidates: Candidates, seed: Seed) -> None:
        self._view = view
        self._seat = require_turn(view)
        self._policy = get_policy(view)
        self._seed = position_seed(view, seed)
        self._later_gains = candidates.later_gains
        # Only a built-in question has exact odds. Finding those of a user's takes many trials.
        self._targets = view.options() if view.question and not view.question.id else []
        self._rolls = {option.move: _dice_branches(view, option) for option in self._targets}
        self._decision_cost = self._policy.decision_cost(view)
        self._sample_cost = HAND_COST * len(view.seats) + CARD_CHECK_COST * _count_checked_cards(view)
        self._guesses: dict[object, list[bool]] = {}  # by question, whether each answer so far was a guess
        self.outcomes = {move: RolloutResults([], [], [], []) for move in candidates.moves}
        self.samples = 0
        self.spent = 0.0

    def _move_or_answer(self, trial: View) -> Move:
        """The policy's move. Once a question's answers have often proved all alike, they are no longer tried."""
        if not is_rule_asking(trial):
            return self._policy.best_move(trial)
        assert trial.question is not None
        guesses = self._guesses.setdefault(trial.question.id, [])
        moves = get_legal_moves(trial)
        if len(guesses) >= GUESSES_TO_STOP_TRYING and all(guesses):
            return rank_answers(trial, dict.fromkeys(moves, 0.0)).best
        answers = self._policy.evaluate_answers(trial)
        guesses.append(answers.is_guess)
        self.spent += ANSWER_COST * len(moves)
        return answers.best

    def add_sample(self, moves: Sequence[Move]) -> Computation[None]:
        """Plays these moves out in the next sample."""
        view = self._view
        seat = self._seat
        policy = self._policy
        choose = self._move_or_answer if view.rules.extras else policy.best_move
        trials: dict[Dice, Trial] = {}
        for move in moves:
            win_chance = 0.0
            lead = self._later_gains.get(move, 0.0)
            edges = [lead * (each == seat) for each in view.seats] if lead else None
            for odds, dice in self._rolls.get(move, _NO_ROLL):
                if dice not in trials:
                    trials[dice] = imagine(view, f"{self._seed}/{self.samples}", dice)
                    self.spent += self._sample_cost
                end, decisions = trials[dice].play_out(move, choose)
                self.spent += (decisions + RATING_COST) * self._decision_cost
                win_chance += odds * policy.win_model.predict(end, edges)[seat]
                lead += odds * policy.evaluator.seat_lead(end, seat)
            outcome = self.outcomes[move]
            outcome.win_chances.append(win_chance)
            outcome.leads.append(lead)
            outcome.tricks_won.append(find_next_trick_winner(view, end) == seat)
            outcome.trick_counts.append(end.tricks)
            yield None
        self.samples += 1

    def results(self) -> dict[Move, RolloutResults]:
        """The `outcomes`, with the exact value of a target in place of its sampled leads."""
        if not self._targets:
            return self.outcomes.copy()
        values = dict(zip(self._rolls, self._policy.evaluator.evaluate_targets(self._view, self._targets), strict=True))
        return {move: found._replace(leads=[values[move]]) for move, found in self.outcomes.items()}


def run_rollouts(
    view: View, candidates: Candidates, seed: Seed, samples: int
) -> Computation[dict[Move, RolloutResults]]:
    """The results of each move. All the moves are played in the same samples."""
    rollouts = Rollouts(view, candidates, seed)
    for _ in range(samples):
        yield from rollouts.add_sample(candidates.moves)
    return rollouts.results()
