"""`Policy` under users' rules."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cached_property, lru_cache, partial
from math import inf
from operator import attrgetter
from typing import cast

from ...engine import Card, DynastyError, Game, Move, Option, View
from ...engine.fastpath.bid_search import can_search_bids
from ...engine.fastpath.idle_rules import are_trick_rules_idle
from ...engine.fastpath.unchecked_view import get_legal_moves
from ...engine.lookahead import strengths_against, without
from ..policy import RAISE_TIEBREAK, TRIALS_COST, Policy
from ..trials import COINS_PER_CARD_POINT, effective_points, lead_over_rivals, points_as_lead, seat_of
from .action_evaluator import ActionEvaluator
from .evaluator import VariantEvaluator
from .rules_profile import has_any_effect, profile_rules

HOOKS_COST = 2.3  # what a decision costs, in plain ones, under rules that need few trials
DEFENCE_COST = 1.5  # and how much more for each city of a seat, if every trial must find the odds of defending it


def _card_points(view: View, bid: Card, strength: float | None) -> float:
    return points_as_lead(view, bid) if strength is None else effective_points(bid, strength)


class VariantPolicy(Policy):
    """The policy for a game with rules on hooks, or with cards that replace others.

    It scores every bid only if a `BidSearch` cannot be used: that needs a raise to cost every seat the same, and a
    trick's own effect not to depend on the card.
    """

    evaluator: VariantEvaluator

    def __init__(self, game: Game) -> None:
        """`game` is a new game with the same edition, rules and number of players."""
        initial_view = game.public_view()
        super().__init__(initial_view, VariantEvaluator(initial_view, profile_rules(game)))
        self._new_game = game
        model = self.evaluator.score_model
        profile = self.evaluator.profile
        self._has_trumps = "strength" in model.hooks
        self._ignores_notes = "roll" not in model.hooks  # only the score and the dice can give the memory a value
        coin_values = self.evaluator.coin_value
        if can_search_bids(initial_view) and max(coin_values) == min(coin_values) >= 0 and not profile.has_card_effect:
            changes_stakes = profile.has_trick_effect or any(model.changed_actions)
            self.best_move = self.make_search(model.base, self if changes_stakes else None).best_move
        else:
            self.best_move = self._best_move
        self._survival_against = lru_cache(maxsize=1 << 15)(self._compute_survival_against)
        self._rival_strengths = lru_cache(maxsize=1 << 10)(self._compute_rival_strengths)

    @cached_property
    def _has_effect(self) -> bool:
        return self.evaluator.is_slow or has_any_effect(self._new_game)

    def decision_cost(self, view: View) -> float:
        """Rules that change nothing count as none, so that they do not change the coach's advice either."""
        if not self._has_effect:
            return 1.0
        evaluator = self.evaluator
        hooks = evaluator.score_model.hooks
        tries_tricks = evaluator.profile.has_trick_effect and (
            evaluator.score_model.has_custom_score
            or not are_trick_rules_idle(self.initial_view, (0,), self._ignores_notes)
        )
        if not (tries_tricks or evaluator.tried_actions or "end" in hooks):
            return HOOKS_COST
        return HOOKS_COST + TRIALS_COST + DEFENCE_COST * ("roll" in hooks) * len(view.owners) / self.players

    def _compute_rival_strengths(self, led: Card) -> tuple[list[float], list[float]]:
        """The strengths of the cards in the led colour, and of any trumps, as the rules have them at the start."""
        try:
            return strengths_against(self.initial_view, led, True), strengths_against(self.initial_view, led, False)
        except DynastyError:  # the rule may need what a deal puts into memory
            return strengths_against(without(self.initial_view), led), []

    def _compute_survival_against(
        self, led: Card, total: int, strength: float, hand_size: int, rivals: int, is_high_stake: bool
    ) -> float:
        in_colour, trumps = self._rival_strengths(led)
        survival = self.survival_per_rival(in_colour, total, strength, hand_size, is_high_stake)
        if trumps:
            may_trump = self.chance_of_none(len(in_colour), hand_size) if self.rules.follow_colour else 1
            survival *= 1 - may_trump * (1 - self.chance_of_none(sum(trump > strength for trump in trumps), hand_size))
        return survival**rivals

    def survival_chance(
        self, view: View, bid: Card, strength: float, hand_size: int, rivals: int, is_high_stake: bool
    ) -> float:
        led = view.trick[0].card if view.trick else bid.card
        return self._survival_against(led, bid.total, strength, hand_size, rivals, is_high_stake)

    def spending_penalty(self, view: View, option: Option, hand_size: int) -> float:
        bid = cast(Card, option.move)
        points = _card_points(view, bid, option.strength) if self._has_trumps else bid.value
        return -COINS_PER_CARD_POINT * points if hand_size > 1 else 0.0

    def find_changed_actions(self, view: View, seat: int, rival: int) -> Container[str]:
        """As in `RuleStakes`: if winning the trick has an effect of its own, they are all the actions."""
        evaluator = self.evaluator
        model = evaluator.score_model
        if evaluator.profile.has_trick_effect and (
            model.has_custom_score or not are_trick_rules_idle(view, (seat, rival), self._ignores_notes)
        ):
            return evaluator.action_values
        return model.changed_actions[view.time]

    def make_stake_evaluator(self, view: View, seat: int, rival: int) -> Callable[[str, Card], tuple[float, float]]:
        return _StakeEvaluator(self.evaluator, view, seat, rival).gain_and_loss

    def _best_move(self, view: View) -> Move:
        moves = get_legal_moves(view)
        if len(moves) == 1:
            return moves[0]
        if (move := self.special_move(view)) is not None:
            return move
        options = view.options()
        if options[0].strength is None:  # cards that count come first, so all are discards
            cards = cast("Sequence[Card]", moves)
            return min(cards, key=partial(points_as_lead, view) if self._has_trumps else attrgetter("value"))
        scores = self.score_bids(view, seat_of(view), options, exact=False)
        return options[scores.index(max(scores))].move

    def score_start_cities(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        action_evaluator = ActionEvaluator(self.evaluator.score_model, view)
        scores = super().score_start_cities(view, seat, options)
        for at, option in enumerate(options):
            if change := action_evaluator.start_adjustment(seat, option.move):
                scores[at] += lead_over_rivals(change, seat)
        return scores

    def score_bids(self, view: View, seat: int, options: Sequence[Option], exact: bool = True) -> list[float]:
        """The same formula as in `Policy`, with stakes, chances and card values as users' rules make them.

        Unless `exact`, a raise that costs more than winning can bring is not scored: it is never best.
        """
        players = self.players
        to_come = view.still_to_play - 1
        hand_size = len(view.hand)
        coin_value = self.evaluator.coin_value[seat]
        leads = to_come == players - 1
        stakes = _StakeEvaluator(self.evaluator, view, seat, (seat + 1) % players if leads else view.leading[-1])
        led = view.trick[0].card if to_come and not leads else None
        card = None
        action = None
        max_useful_cost = inf
        scores = []
        for option in options:
            bid = cast(Card, option.move)
            chance = option.chance
            cost = option.price * coin_value
            if bid.card is not card:
                card = bid.card
                action = None
                max_useful_cost = inf
                penalty = self.spending_penalty(view, option, hand_size)
            if cost > max_useful_cost and option.stake == action:
                scores.append(-inf)
                continue
            if not chance or option.stake is None:
                scores.append(penalty - cost - bid.points * RAISE_TIEBREAK)
                continue
            if option.stake != action:
                action = option.stake
                gain, loss = stakes.gain_and_loss(action, bid.card)
                if self.losers_pay and not exact and not self._has_trumps:
                    max_useful_cost = max(gain + loss, 0)
            if to_come:
                is_high_stake = loss * players > self.high_stake
                chance *= self._survival_against(
                    led or bid.card, bid.total, option.strength, hand_size, to_come, is_high_stake
                )
            if not self.losers_pay:
                cost *= chance
            scores.append(
                penalty + (chance * (gain + loss) - (loss if leads else 0)) - cost - bid.points * RAISE_TIEBREAK
            )
        return scores

    def auction_stake(self, view: View, seat: int, action: str, rival: int) -> tuple[float, float]:
        own = next(play for play in view.trick if play.seat == seat)
        gain, loss = _StakeEvaluator(self.evaluator, view, seat, rival).gain_and_loss(action, own.card)
        return gain + loss, self.rules.max_value + (own.strength or 0) - own.move.total


class _StakeEvaluator:
    """What the seat gains if it wins the trick, and loses if the `rival` does. A partner's win is no loss."""

    def __init__(self, evaluator: VariantEvaluator, view: View, seat: int, rival: int) -> None:
        self._evaluator = ActionEvaluator(evaluator.score_model, view)
        self._profile = evaluator.profile
        self._seat = seat
        self._rival = rival
        self._players = evaluator.players
        self._action_cache: dict[str, tuple[float, float]] = {}
        self._advantage_cache: dict[Card | None, float] = {}

    def gain_and_loss(self, action: str, card: Card) -> tuple[float, float]:
        seat = self._seat
        players = self._players
        if action not in self._action_cache:
            gain, own = self._evaluator.evaluate_action(action, seat)
            loss, rivals = self._evaluator.evaluate_action(action, self._rival)
            loss /= players - 1
            self._action_cache[action] = (
                gain + lead_over_rivals(own, seat) if own else gain,
                loss - lead_over_rivals(rivals, seat) if rivals else loss,
            )
        gain, loss = self._action_cache[action]
        if not self._profile.has_trick_effect:
            return gain, loss
        key = card if self._profile.has_card_effect else None
        if key not in self._advantage_cache:
            self._advantage_cache[key] = self._evaluator.trick_advantage(card, seat, self._rival)
        # It is split between gain and loss as if the bank had paid it to the winner.
        advantage = self._advantage_cache[key]
        return gain + advantage * (players - 1) / players, loss + advantage / players
