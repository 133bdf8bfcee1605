"""`Evaluator` under users' rules."""

from __future__ import annotations

from collections.abc import Sequence
from operator import add
from typing import cast

from ...engine import Card, DynastyError, Move, Option, View
from ...engine.lookahead import final_scores
from ..evaluator import Evaluator
from ..trials import COINS_PER_CARD_POINT, lead_over_rivals, points_as_lead
from .action_evaluator import ActionEvaluator
from .rules_profile import RulesProfile
from .score_model import ScoreModel

NON_COIN_VOLATILITY = 2  # where cities or tricks decide the game; the best fit under `shelf.most_cities`


class VariantEvaluator(Evaluator):
    """Values seats by the score that users' rules give, partners included."""

    def __init__(self, initial_view: View, profile: RulesProfile) -> None:
        super().__init__(initial_view, profile.forecast)
        self.profile = profile
        self.score_model = ScoreModel(initial_view, profile)
        self.coin_value = profile.conversion.coin_value
        self.partners = self.score_model.partners
        self.is_slow |= bool(self.score_model.scoring_actions or self.score_model.has_shared_coins)
        scored = profile.conversion.scored_share
        sharing = profile.conversion.sharing or [[0.0]]
        by_coins = max(abs(row[0] + scored * (holder == 0)) for holder, row in enumerate(sharing))
        self.volatility = max(by_coins, (1 - scored) * NON_COIN_VOLATILITY)

    def seat_values(self, view: View) -> list[float]:
        return self.score_model.seat_values(view)

    def played_out_values(self, view: View) -> list[float]:
        return [*map(add, self.score_model.base.seat_values(view), self.score_model.score_surplus(view))]

    def score_and_future(self, view: View) -> tuple[Sequence[float], list[float]]:
        model = self.score_model
        conversion = self.profile.conversion
        if not model.has_custom_score:
            return super().score_and_future(view)
        try:
            scores = [score / conversion.scale for score in final_scores(view)]
        except DynastyError:  # a faulty rule is reported when it is really played
            return super().score_and_future(view)
        # Coins that the score does not count serve only for raising, and so are worth less as time runs out.
        idle = (1 - conversion.scored_share) * (1 - (1 - view.time / (len(self.timeline) - 1)) ** 2)
        parts = zip(self.seat_values(view), scores, model.base.seat_values(view), strict=True)
        return scores, [value - score - idle * in_coins for value, score, in_coins in parts]

    def known_answer_values(self, view: View) -> dict[Move, float] | None:
        question = view.question
        assert question is not None
        if question.id not in self.profile.card_taking_questions or question.may_pass:
            return None
        cards = cast("Sequence[Card]", question.targets)
        has_trumps = "strength" in self.score_model.hooks
        return {
            card: -COINS_PER_CARD_POINT * (points_as_lead(view, card) if has_trumps else card.value) for card in cards
        }

    def evaluate_targets(self, view: View, options: Sequence[Option]) -> list[float]:
        question = view.question
        values = super().evaluate_targets(view, options)
        model = self.score_model
        if question and (model.has_custom_score or "city" in model.hooked_actions):
            # A trial can show what the profile has missed, unless the score only adds up partners' coins.
            action_evaluator = ActionEvaluator(model, view)
            is_exact = bool(model.scoring_actions) or not model.has_shared_coins
            adjust = (
                action_evaluator.victory_adjustment
                if question.kind == "battle"
                else action_evaluator.capture_adjustment
            )
            for at, option in enumerate(options):
                if option.chance and (change := adjust(question.seat, option.move, is_exact)):
                    values[at] += option.chance * lead_over_rivals(change, question.seat)
        return values
