"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import inf
from operator import attrgetter
from typing import Any

from ..engine.lookahead import strengths_against
from ..engine.moves import Card, Move
from ..engine.options import Option
from ..engine.view import View
from .thinking import require_turn
from .trials import KEEP_PER_POINT
from .worth import Appraiser

RIVAL_RAISES = 0.5  # how often a rival who could pay to win a rich trick does so
RICH_TRICK = 1.5  # in prices of a point
RUNS_ON = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # of a start city's free neighbours' worth
THRIFT = 1e-6  # of equal moves it takes the one with fewer points
_CARD_VALUE = attrgetter("move.value")


class Policy:
    """Scores moves from the view of the seat to move. `opening` is any view of a game like those that it will see."""

    def __init__(self, opening: View, appraiser: Appraiser) -> None:
        self.opening, self.rules, self.edition = opening, opening.rules, opening.edition
        self.players = len(opening.seats)
        self.appraiser = appraiser
        self.pays_anyway, self.rich_trick = self.rules.raise_paid_by == "all", self.rules.raise_price * RICH_TRICK
        # By the size of the hand, the rivals to come and whether the trick is rich; then by colour and strength.
        self._holds: dict[tuple[int, int, bool], dict[object, float]] = defaultdict(dict)

    def _none_of(self, cards: int, hand_size: int) -> float:
        """The chance that a rival holds none of so many cards."""
        return (1 - cards / len(self.opening.deck)) ** hand_size

    def _hold_among(self, others: list[float], total: int, strength: float, hand_size: int, is_rich: bool) -> float:
        """The chance that a bid survives one rival, who may raise if the trick is rich. `others` follow colour."""
        limit, none_of = self.rules.max_value, partial(self._none_of, hand_size=hand_size)
        higher, equal = sum(other > strength for other in others), max(0, others.count(strength) - 1)
        plain = (none_of(higher) + none_of(higher + equal)) / 2
        within_reach = sum(other + limit > strength for other in others)
        raised = none_of(within_reach) if total < limit else (plain + none_of(higher) / 2) / 2
        return plain + RIVAL_RAISES * (raised - plain) if is_rich else plain

    def _work_out_hold(self, bid: Card, strength: float, hand_size: int, rivals: int, is_rich: bool) -> float:
        return self._hold_among(strengths_against(self.opening, bid), bid.total, strength, hand_size, is_rich) ** rivals

    def scores(self, view: View, options: Sequence[Option]) -> list[float]:
        """A score for each option; the highest is best."""
        phase, seat = view.phase, view.seat or 0
        if phase == "bid":
            return self._bids(view, options, exact=True)
        if phase == "target":
            return self.appraiser.targets(view, options)
        return self._auction(view, seat, options) if phase == "raise" else self._starts(view, seat, options)

    def best(self, view: View) -> Move:
        options = view.options()
        if len(options) < 2:
            if not options:
                require_turn(view)
            return options[0].move
        if view.phase != "bid":
            scores = self.scores(view, options)
        elif options[0].strength is None:  # cards that count come first, so it can only discard
            return self._discard(view, options)
        else:
            scores = self._bids(view, options, exact=False)
        return options[scores.index(max(scores))].move

    def _discard(self, view: View, options: Sequence[Option]) -> Move:
        return min(options, key=_CARD_VALUE).move

    def _starts(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners, neighbours = view.owners, self.edition.neighbours
        free = self.appraiser.cities(view, seat, [city for city in neighbours if city not in owners])
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(free.get(near, 0) for near in sorted(neighbours[option.move]))
            for option in options
        ]

    def _bids(self, view: View, options: Sequence[Any], exact: bool) -> list[float]:
        """Unless `exact`, a raise that costs more than winning can bring is not scored: it is never best."""
        seat, players, pays_anyway = view.seat or 0, self.players, self.pays_anyway
        to_come, hand_size = view.still_to_play - 1, len(view.hand)
        leads, spent = to_come == players - 1, -KEEP_PER_POINT if hand_size > 1 else 0.0
        action, too_dear, stakes, scores = None, inf, {}, []
        for option in options:
            if (cost := option.price) > too_dear and option.stake == action:
                scores.append(-inf)
                continue
            bid, chance = option.move, option.chance
            if not chance:
                scores.append(spent * bid.value - cost - bid.points * THRIFT)
                continue
            if option.stake != action:
                action = option.stake
                if action not in stakes:
                    worth, rival = self.appraiser.worths[action], (seat + 1) % players if leads else view.leading[-1]
                    stakes[action] = worth(view, seat), worth(view, rival) / (players - 1)
                gain, loss = stakes[action]
                swing, given_up, is_rich = gain + loss, loss if leads else 0, loss * players > self.rich_trick
                if pays_anyway and not exact:
                    too_dear = swing if swing > 0 else 0
                if to_come:
                    holds = self._holds[hand_size, to_come, is_rich]
            if to_come:
                alike = (bid.colour, option.strength)
                if alike not in holds:
                    holds[alike] = self._work_out_hold(bid, option.strength, hand_size, to_come, is_rich)
                chance *= holds[alike]
            if not pays_anyway:
                cost *= chance
            scores.append(spent * bid.value + (chance * swing - given_up) - cost - bid.points * THRIFT)
        return scores

    def _auction_stake(self, view: View, action: str, rival: int) -> tuple[float, float]:
        """What hangs on the trick, and the strength to which the seat's card can be raised."""
        worth = self.appraiser.worths[action]
        return worth(view, view.seat or 0) + worth(view, rival) / (self.players - 1), self.rules.max_value

    def _auction(self, view: View, seat: int, options: Sequence[Any]) -> list[float]:
        rival = next(other for other in view.leading if other != seat)
        stake, ceiling = self._auction_stake(view, options[0].stake, rival)
        pays_anyway, coin_worth, scores = self.pays_anyway, self.appraiser.coin_worth[seat], []
        for option in options:
            points, chance = option.move.points, option.chance
            if points and option.strength < ceiling:
                chance *= RUNS_ON
            scores.append(chance * stake - option.price * coin_worth * (1 if pays_anyway else chance) - points * THRIFT)
        return scores
