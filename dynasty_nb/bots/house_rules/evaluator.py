"""`Appraiser` under users' rules."""

from __future__ import annotations

from collections.abc import Sequence

from ...engine.errors import DynastyError
from ...engine.lookahead import final_scores
from ...engine.moves import Card
from ...engine.options import Option
from ...engine.view import View
from ..evaluator import Appraiser
from ..trials import KEEP_PER_POINT, lead_of, points_as_lead
from .action_evaluator import Weighing
from .rules_profile import Survey
from .score_model import Standing

LUCK_WITHOUT_COINS = 2  # where cities or tricks decide the game; the best fit under `shelf.most_cities`


class HouseAppraiser(Appraiser):
    """Its fortunes are those of the score that the rules give, partners included."""

    def __init__(self, opening: View, survey: Survey) -> None:
        super().__init__(opening, survey.forecast)
        self.survey, self.standing = survey, Standing(opening, survey)
        self.coin_worth, self.partners = survey.exchange.coin_worth, self.standing.partners
        self.is_slow |= bool(self.standing.counted or self.standing.is_mixed)
        scored, mixing = survey.exchange.scored, survey.exchange.mixing or [[0.0]]
        by_coins = max(abs(row[0] + scored * (holder == 0)) for holder, row in enumerate(mixing))
        self.luck = max(by_coins, (1 - scored) * LUCK_WITHOUT_COINS)

    def fortunes(self, view: View) -> list[float]:
        return self.standing.fortunes(view)

    def score_and_future(self, view: View) -> tuple[Sequence[float], list[float]]:
        standing, exchange = self.standing, self.survey.exchange
        if not standing.is_scored:
            return super().score_and_future(view)
        try:
            scores = [score / exchange.scale for score in final_scores(view)]
        except DynastyError:  # a faulty rule is reported when it is really played, not when it is thought about
            return super().score_and_future(view)
        # Coins that the score does not count serve only for raising, and so are worth less as time runs out.
        idle = (1 - exchange.scored) * (1 - (1 - view.time / (len(self.timeline) - 1)) ** 2)
        parts = zip(self.fortunes(view), scores, standing.plain.fortunes(view), strict=True)
        return scores, [fortune - score - idle * in_coins for fortune, score, in_coins in parts]

    def targets(self, view: View, options: Sequence[Option]) -> list[float]:
        question = view.question
        if question and question.kind == "card" and question.action in self.survey.take_cards_away:
            cards = [option.move for option in options if isinstance(option.move, Card)]
            if len(cards) == len(options):
                return [-KEEP_PER_POINT * points_as_lead(view, card) for card in cards]
        worths = super().targets(view, options)
        standing = self.standing
        if question and self.has_formula(view) and (standing.is_scored or "city" in standing.hooked):
            # A real trial can show what the survey has missed; under a score that only pools coins there is nothing.
            weighing, is_exact = Weighing(standing, view), bool(standing.counted) or not standing.is_mixed
            deed = weighing.victory if question.kind == "battle" else weighing.capture
            for at, option in enumerate(options):
                if option.chance and (change := deed(question.seat, option.move, is_exact)):
                    worths[at] += option.chance * lead_of(change, question.seat)
        return worths
