"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..engine.lookahead import strengths_against
from ..engine.moves import Card, Move
from ..engine.options import Option
from ..engine.view import View, board_of, contest_in, moves_on_offer
from .trials import KEEP_PER_POINT
from .worth import Appraiser

RIVAL_RAISES = 0.5  # how often a rival who could pay to win a rich trick does so
RICH_TRICK = 1.5  # in prices of a point
RUNS_ON = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # of a start city's free neighbours' worth
THRIFT = 1e-6  # of equal moves it takes the one with fewer points
# Of a bid: the action that it may win, if any; the worth of keeping its card, below 0; its `THRIFT`; and its chance to
# win with its expected cost, in a plain trick and in a rich one. Plain tuples unpack the quickest.
_Terms = tuple[str | None, float, float, tuple[tuple[float, float], tuple[float, float]]]


class Policy:
    """Scores moves from the view of the seat to move. `opening` is any view of a game like those that it will see."""

    def __init__(self, opening: View, appraiser: Appraiser) -> None:
        self.opening, self.rules, self.edition = opening, opening.rules, opening.edition
        self.players = len(opening.seats)
        self.appraiser = appraiser
        self.pays_anyway, self.rich_trick = self.rules.raise_paid_by == "all", self.rules.raise_price * RICH_TRICK
        self._terms: dict[object, dict[Move, _Terms]] = defaultdict(dict)  # by the contest
        self._board: tuple[object, dict[tuple[str, int], float]] = None, {}
        self._holds: dict[object, float] = {}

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

    def _hold(self, bid: Card, strength: float, hand_size: int, rivals: int, is_rich: bool) -> float:
        """The chance that a bid survives all the rivals to come."""
        alike = (bid.colour, strength, hand_size, is_rich)
        if alike not in self._holds:
            others = strengths_against(self.opening, bid)
            self._holds[alike] = self._hold_among(others, bid.total, strength, hand_size, is_rich)
        return self._holds[alike] ** rivals

    def scores(self, view: View, options: Sequence[Option]) -> list[float]:
        """A score for each option; the highest is best."""
        phase, seat = view.phase, view.seat or 0
        if phase == "bid":
            return self._bids(view, options)
        if phase == "target":
            return self.appraiser.targets(view, options)
        return self._auction(view, seat, options) if phase == "raise" else self._starts(view, seat, options)

    def best(self, view: View) -> Move:
        """For the view of the seat to move."""
        moves = moves_on_offer(view)
        if len(moves) == 1:
            best: Move = moves[0]
        else:
            scores = self._scores_of_cards(view, moves) if view.phase == "bid" else self.scores(view, view.options())
            best = moves[scores.index(max(scores))]
        return best

    def _starts(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners, neighbours = view.owners, self.edition.neighbours
        free = self.appraiser.cities(view, seat, [city for city in neighbours if city not in owners])
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(free.get(near, 0) for near in sorted(neighbours[option.move]))
            for option in options
        ]

    def _terms_of(self, option: Any, hand_size: int, to_come: int) -> _Terms:
        bid, price = option.move, option.price
        kept, thrift = -KEEP_PER_POINT * bid.value if hand_size > 1 else 0.0, bid.points * THRIFT
        if not option.chance:
            return None, kept, thrift, ((0.0, price), (0.0, price))
        chances = [option.chance * self._hold(bid, option.strength, hand_size, to_come, rich) for rich in (False, True)]
        plain, rich = ((chance, price if self.pays_anyway else price * chance) for chance in chances)
        return option.stake, kept, thrift, (plain, rich)

    def _worths_on(self, view: View) -> dict[tuple[str, int], float]:
        """What has been worked out for the board as it stands. What is found by trial may depend on more."""
        board, (known_board, worths) = board_of(view), self._board
        if board != known_board or self.appraiser.is_slow:
            self._board = board, (worths := {})
        return worths

    def _bids(self, view: View, options: Sequence[Any]) -> list[float]:
        return self._scores_of_cards(view, [option.move for option in options])

    def _scores_of_cards(self, view: View, bids: Sequence[Card]) -> list[float]:
        contest, fixed_stake, to_come, hand_size = contest_in(view)
        terms, scores = self._terms[contest], []
        weighed, worths, swing, given_up, is_rich = None, None, 0.0, 0.0, False
        for bid in bids:
            try:
                action, kept, thrift, outlooks = terms[bid]
            except KeyError:
                terms.update({each.move: self._terms_of(each, hand_size, to_come) for each in view.options()})
                action, kept, thrift, outlooks = terms[bid]
            if action and (action := fixed_stake or action) is not weighed:
                if worths is None:
                    seat, players, worths = view.seat or 0, self.players, self._worths_on(view)
                    leads = to_come == players - 1
                    rival = (seat + 1) % players if leads else view.leading[-1]
                if (gain := worths.get((action, seat))) is None:
                    gain = worths[action, seat] = self.appraiser.worths[action](view, seat)
                if (loss := worths.get((action, rival))) is None:
                    loss = worths[action, rival] = self.appraiser.worths[action](view, rival)
                weighed, loss = action, loss / (players - 1)
                swing, given_up, is_rich = gain + loss, loss if leads else 0.0, loss * players > self.rich_trick
            chance, cost = outlooks[is_rich]
            scores.append(kept + (chance * swing - given_up) - cost - thrift)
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
