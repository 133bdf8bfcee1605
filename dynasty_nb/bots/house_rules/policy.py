"""`Policy` under users' rules."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from math import inf
from typing import Any

from ...engine.errors import DynastyError
from ...engine.fastpath.unchecked_view import get_legal_moves
from ...engine.game import Game
from ...engine.lookahead import strengths_against, without
from ...engine.moves import Card, Move
from ...engine.options import Option
from ...engine.view import View
from ..policy import RAISE_TIEBREAK, Policy
from ..trials import COINS_PER_CARD_POINT, effective_points, lead_over_rivals, points_as_lead
from .action_evaluator import ActionEvaluator
from .evaluator import VariantEvaluator
from .rules_profile import profile_rules


class VariantPolicy(Policy):
    evaluator: VariantEvaluator

    def __init__(self, game: Game) -> None:
        """`game` is a new one like those that it will see."""
        initial_view = game.public_view()
        super().__init__(initial_view, VariantEvaluator(initial_view, profile_rules(game)))
        self._has_trumps = "strength" in self.evaluator.score_model.hooks
        self._survival_against = lru_cache(maxsize=1 << 15)(self._compute_survival_against)
        self._rival_strengths = lru_cache(maxsize=1 << 10)(self._compute_rival_strengths)

    def _compute_rival_strengths(self, led: Card) -> tuple[list[float], list[float]]:
        """The strengths of the cards in the led colour, and of any trumps, as the rules have them at the start."""
        try:
            return strengths_against(self.initial_view, led, True), strengths_against(self.initial_view, led, False)
        except DynastyError:  # the rule may need what a deal puts into memory
            return strengths_against(without(self.initial_view), led), []

    def _compute_survival_against(
        self, led: Card, total: int, strength: float, hand_size: int, rivals: int, is_rich: bool
    ) -> float:
        in_colour, trumps = self._rival_strengths(led)
        hold = self.survival_per_rival(in_colour, total, strength, hand_size, is_rich)
        if trumps:
            may_trump = self.chance_of_none(len(in_colour), hand_size) if self.rules.follow_colour else 1
            hold *= 1 - may_trump * (1 - self.chance_of_none(sum(trump > strength for trump in trumps), hand_size))
        return hold**rivals

    def best_move(self, view: View) -> Move:
        if view.time >= self.endgame.first_step and (best := self.best_endgame_move(view)):
            return best
        if view.phase != "bid" or len(moves := get_legal_moves(view)) == 1:
            return self.best_uncontested_move(view)
        options = view.options()
        if options[0].strength is None:  # cards that count come first, so it can only discard
            if not self._has_trumps:
                return self.best_uncontested_move(view)
            move: Move = min(moves, key=partial(points_as_lead, view))
            return move
        scores = self.score_bids(view, options, exact=False)
        return options[scores.index(max(scores))].move

    def score_start_cities(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        action_evaluator = ActionEvaluator(self.evaluator.score_model, view)
        scores = super().score_start_cities(view, seat, options)
        for at, option in enumerate(options):
            if change := action_evaluator.start_adjustment(seat, option.move):
                scores[at] += lead_over_rivals(change, seat)
        return scores

    def score_bids(self, view: View, options: Sequence[Any], exact: bool = True) -> list[float]:
        """The same sum as `Policy` makes, with the stakes, the chances and the cards as the rules have them.

        Unless `exact`, a raise that costs more than winning can bring is not scored: it is never best.
        """
        seat = view.seat or 0
        players = self.players
        pays_anyway = self.losers_pay
        to_come = view.still_to_play - 1
        hand_size = len(view.hand)
        coin_worth = self.evaluator.coin_value[seat]
        leads = to_come == players - 1
        spent = -COINS_PER_CARD_POINT if hand_size > 1 else 0.0
        stakes = _StakeEvaluator(self.evaluator, view, (seat + 1) % players if leads else view.leading[-1])
        led = view.trick[0].card if to_come and not leads else None
        card = None
        action = None
        too_dear = inf
        scores = []
        for option in options:
            bid = option.move
            chance = option.chance
            cost = option.price * coin_worth
            if bid.card is not card:
                card = bid.card
                action = None
                too_dear = inf
                given = spent * (self._option_points(view, option) if self._has_trumps else bid.value)
            if cost > too_dear and option.stake == action:
                scores.append(-inf)
                continue
            if not chance:
                scores.append(given - cost - bid.points * RAISE_TIEBREAK)
                continue
            if option.stake != action:
                gain, loss = stakes.gain_and_loss(action := option.stake, card)
                if pays_anyway and not exact and not self._has_trumps:
                    too_dear = max(gain + loss, 0)
            if to_come:
                is_rich = loss * players > self.high_stake
                chance *= self._survival_against(led or card, bid.total, option.strength, hand_size, to_come, is_rich)
            if not pays_anyway:
                cost *= chance
            scores.append(
                given + (chance * (gain + loss) - (loss if leads else 0)) - cost - bid.points * RAISE_TIEBREAK
            )
        return scores

    def _option_points(self, view: View, option: Any) -> float:
        return (
            points_as_lead(view, option.move)
            if option.strength is None
            else effective_points(option.move, option.strength)
        )

    def auction_stake(self, view: View, action: str, rival: int) -> tuple[float, float]:
        own = next(play for play in view.trick if play.seat == view.seat)
        gain, loss = _StakeEvaluator(self.evaluator, view, rival).gain_and_loss(action, own.card)
        return gain + loss, self.rules.max_value + (own.strength or 0) - own.move.total


class _StakeEvaluator:
    """What the seat gains if it wins the trick, and loses if the `rival` does. A partner's win is no loss."""

    def __init__(self, evaluator: VariantEvaluator, view: View, rival: int) -> None:
        self._evaluator = ActionEvaluator(evaluator.score_model, view)
        self._profile = evaluator.profile
        self._seat = view.seat or 0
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
        alike = card if self._profile.has_card_effect else None
        if alike not in self._advantage_cache:
            self._advantage_cache[alike] = self._evaluator.trick_advantage(card, seat, self._rival)
        # Split as a payment to the winner would be.
        return gain + self._advantage_cache[alike] * (players - 1) / players, loss + self._advantage_cache[
            alike
        ] / players
