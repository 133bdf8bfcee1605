"""`Policy` under users' rules."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from math import inf
from typing import Any

from ...engine.errors import DynastyError
from ...engine.fastpath.unchecked_view import moves_on_offer
from ...engine.game import Game
from ...engine.lookahead import strengths_against, without
from ...engine.moves import Card, Move
from ...engine.options import Option
from ...engine.view import View
from ..policy import THRIFT, Policy
from ..trials import KEEP_PER_POINT, lead_of, points_as_lead, points_kept
from .action_evaluator import Weighing
from .evaluator import HouseAppraiser
from .rules_profile import survey


class HousePolicy(Policy):
    appraiser: HouseAppraiser

    def __init__(self, game: Game) -> None:
        """`game` is a new one like those that it will see."""
        opening = game.public_view()
        super().__init__(opening, HouseAppraiser(opening, survey(game)))
        self._has_trumps = "strength" in self.appraiser.standing.hooks
        self._hold_against = lru_cache(maxsize=1 << 15)(self._work_out_hold_against)
        self._rival_cards = lru_cache(maxsize=1 << 10)(self._work_out_rival_cards)

    def _work_out_rival_cards(self, led: Card) -> tuple[list[float], list[float]]:
        """The strengths of the cards in the led colour, and of any trumps, as the rules have them at the start."""
        try:
            return strengths_against(self.opening, led, True), strengths_against(self.opening, led, False)
        except DynastyError:  # the rule may need what a deal puts into memory
            return strengths_against(without(self.opening), led), []

    def _work_out_hold_against(
        self, led: Card, total: int, strength: float, hand_size: int, rivals: int, is_rich: bool
    ) -> float:
        in_colour, trumps = self._rival_cards(led)
        hold = self._hold_among(in_colour, total, strength, hand_size, is_rich)
        if trumps:
            may_trump = self._none_of(len(in_colour), hand_size) if self.rules.follow_colour else 1
            hold *= 1 - may_trump * (1 - self._none_of(sum(trump > strength for trump in trumps), hand_size))
        return hold**rivals

    def best(self, view: View) -> Move:
        if view.time >= self.endgame.first_step and (best := self._best_near_the_end(view)):
            return best
        if view.phase != "bid" or len(moves := moves_on_offer(view)) == 1:
            return self._best_uncontested(view)
        options = view.options()
        if options[0].strength is None:  # cards that count come first, so it can only discard
            if not self._has_trumps:
                return self._best_uncontested(view)
            move: Move = min(moves, key=partial(points_as_lead, view))
            return move
        scores = self._bids(view, options, exact=False)
        return options[scores.index(max(scores))].move

    def _starts(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        weighing, scores = Weighing(self.appraiser.standing, view), super()._starts(view, seat, options)
        for at, option in enumerate(options):
            if change := weighing.start(seat, option.move):
                scores[at] += lead_of(change, seat)
        return scores

    def _bids(self, view: View, options: Sequence[Any], exact: bool = True) -> list[float]:
        """The same sum as `Policy` makes, with the stakes, the chances and the cards as the rules have them.

        Unless `exact`, a raise that costs more than winning can bring is not scored: it is never best.
        """
        seat, players, pays_anyway = view.seat or 0, self.players, self.pays_anyway
        to_come, hand_size, coin_worth = view.still_to_play - 1, len(view.hand), self.appraiser.coin_worth[seat]
        leads, spent = to_come == players - 1, -KEEP_PER_POINT if hand_size > 1 else 0.0
        stakes = _Stakes(self.appraiser, view, (seat + 1) % players if leads else view.leading[-1])
        led = view.trick[0].card if to_come and not leads else None
        card, action, too_dear, scores = None, None, inf, []
        for option in options:
            bid, chance, cost = option.move, option.chance, option.price * coin_worth
            if bid.card is not card:
                card, action, too_dear = bid.card, None, inf
                given = spent * (self._points_kept(view, option) if self._has_trumps else bid.value)
            if cost > too_dear and option.stake == action:
                scores.append(-inf)
                continue
            if not chance:
                scores.append(given - cost - bid.points * THRIFT)
                continue
            if option.stake != action:
                gain, loss = stakes.of(action := option.stake, card)
                if pays_anyway and not exact and not self._has_trumps:
                    too_dear = max(gain + loss, 0)
            if to_come:
                is_rich = loss * players > self.rich_trick
                chance *= self._hold_against(led or card, bid.total, option.strength, hand_size, to_come, is_rich)
            if not pays_anyway:
                cost *= chance
            scores.append(given + (chance * (gain + loss) - (loss if leads else 0)) - cost - bid.points * THRIFT)
        return scores

    def _points_kept(self, view: View, option: Any) -> float:
        return (
            points_as_lead(view, option.move) if option.strength is None else points_kept(option.move, option.strength)
        )

    def _auction_stake(self, view: View, action: str, rival: int) -> tuple[float, float]:
        own = next(play for play in view.trick if play.seat == view.seat)
        gain, loss = _Stakes(self.appraiser, view, rival).of(action, own.card)
        return gain + loss, self.rules.max_value + (own.strength or 0) - own.move.total


class _Stakes:
    """What the seat gains if it wins the trick, and loses if the `rival` does. A partner's win is no loss."""

    def __init__(self, appraiser: HouseAppraiser, view: View, rival: int) -> None:
        self._weighing, self._survey = Weighing(appraiser.standing, view), appraiser.survey
        self._seat, self._rival, self._players = view.seat or 0, rival, appraiser.players
        self._of_actions: dict[str, tuple[float, float]] = {}
        self._edges: dict[Card | None, float] = {}

    def of(self, action: str, card: Card) -> tuple[float, float]:
        seat, players = self._seat, self._players
        if action not in self._of_actions:
            gain, own = self._weighing.action(action, seat)
            loss, rivals = self._weighing.action(action, self._rival)
            loss /= players - 1
            self._of_actions[action] = (
                gain + lead_of(own, seat) if own else gain,
                loss - lead_of(rivals, seat) if rivals else loss,
            )
        gain, loss = self._of_actions[action]
        if not self._survey.tricks_count:
            return gain, loss
        alike = card if self._survey.cards_count else None
        if alike not in self._edges:
            self._edges[alike] = self._weighing.trick_edge(card, seat, self._rival)
        # Split as a payment to the winner would be.
        return gain + self._edges[alike] * (players - 1) / players, loss + self._edges[alike] / players
