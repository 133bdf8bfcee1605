"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from math import inf
from typing import Any

from ..engine.fastpath.bid_context import contest_in, ways_to_play
from ..engine.fastpath.board_snapshot import Board
from ..engine.fastpath.unchecked_view import moves_on_offer
from ..engine.lookahead import strengths_against
from ..engine.moves import Card, Move
from ..engine.options import Option
from ..engine.view import View
from .endgame import Endgame
from .evaluator import Appraiser
from .trials import KEEP_PER_POINT
from .win_model import WinModel

RIVAL_RAISES = 0.5  # how often a rival who could pay to win a rich trick does so
RICH_TRICK = 1.5  # in prices of a point
RUNS_ON = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # of a start city's free neighbours' worth
OUT_OF_THE_QUESTION = 1e6  # taken from the score of a move that the end of the game speaks against
THRIFT = 1e-6  # of equal moves it takes the one with fewer points
# Plain tuples unpack the quickest. A bid, its price, its chance to win, its expected cost and its `THRIFT`:
_Rung = tuple[Card, int, float, float, float]
# A card's chance unraised; the least that must hang on the trick for a raise to pay; and the raises that may win:
_Ladder = tuple[float, float, tuple[_Rung, ...]]
# The action that a card may win, if any; the worth of keeping it, below 0; and its ladder in a plain and a rich trick:
_Terms = tuple[str | None, float, tuple[_Ladder, _Ladder]]


def _kept(card: Card, hand_size: int) -> float:
    return -KEEP_PER_POINT * card.value if hand_size > 1 else 0.0


def _ladder(unraised: _Rung, *raises: _Rung) -> _Ladder:
    least = unraised[2]
    hopeful = tuple(rung for rung in raises if rung[2])
    pays_from = [cost / (chance - least) for _, _, chance, cost, _ in hopeful if chance > least]
    if any(chance < least for _, _, chance, _, _ in hopeful):  # it could pay in a trick that is better lost
        return least, -inf, hopeful
    return least, min(pays_from, default=inf), hopeful


class Policy:
    """Scores moves from the view of the seat to move. `opening` is any view of a game like those that it will see."""

    def __init__(self, opening: View, appraiser: Appraiser) -> None:
        self.opening, self.rules, self.edition = opening, opening.rules, opening.edition
        self.players = len(opening.seats)
        self.appraiser, self.endgame = appraiser, Endgame(opening)
        self.pays_anyway, self.rich_trick = self.rules.raise_paid_by == "all", self.rules.raise_price * RICH_TRICK
        self._terms: dict[object, dict[Card, _Terms]] = defaultdict(dict)  # by the situation
        self._unknown_to_all = (None,) * self.players
        # A board, and each action's worth on it to each seat, as far as that has been worked out.
        self._board: tuple[Board, dict[str, list[float | None]]] = Board(opening), {}
        self._holds: dict[object, float] = {}

    @cached_property
    def win_model(self) -> WinModel:
        return WinModel(self.appraiser)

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
        scores, preferred = self._scores_in_coins(view, options), self.endgame.preferred_moves(view)
        return [
            score if option.move in preferred else score - OUT_OF_THE_QUESTION
            for option, score in zip(options, scores, strict=True)
        ]

    def _scores_in_coins(self, view: View, options: Sequence[Option]) -> list[float]:
        phase, seat = view.phase, view.seat or 0
        if phase == "bid":
            return self._bids(view, options)
        if phase == "target":
            return self.appraiser.targets(view, options)
        return self._auction(view, seat, options) if phase == "raise" else self._starts(view, seat, options)

    def best(self, view: View) -> Move:
        """For the view of the seat to move: the first of the moves with the highest score.

        It finds a bid several times sooner than `_bids`: a card's terms are remembered, and idle raises are left out.
        """
        if view.time >= self.endgame.first_step and (move := self._best_near_the_end(view)):
            return move
        if (contest := contest_in(view)) is None:
            return self._best_uncontested(view)
        situation, cards, fixed_stake, to_come, hand_size, seat, rival, coins = contest
        best: Card
        terms, top = self._terms[situation], -inf
        weighed, worths, swing, given_up, is_rich = None, None, 0.0, 0.0, False
        for card in cards:
            if card.points:
                continue
            try:
                action, kept, ladders = terms[card]
            except KeyError:
                action, kept, ladders = terms[card] = self._terms_of(view, card, hand_size, to_come)
            if action and (action := fixed_stake or action) is not weighed:
                if worths is None:
                    players, (board, worths) = self.players, self._board
                    if self.appraiser.is_slow or not board.is_seen_in(view):  # what is tried may depend on more
                        self._board = board, worths = Board(view), {}
                    leads = to_come == players - 1
                if action not in worths:
                    worths[action] = [*self._unknown_to_all]
                known = worths[action]
                if (gain := known[seat]) is None:
                    gain = known[seat] = self.appraiser.worths[action](board, seat)
                if (loss := known[rival]) is None:
                    loss = known[rival] = self.appraiser.worths[action](board, rival)
                weighed, loss = action, loss / (players - 1)
                swing, given_up, is_rich = gain + loss, loss if leads else 0.0, loss * players > self.rich_trick
            chance, pays_from, raises = ladders[is_rich]
            if (score := kept + (chance * swing - given_up)) > top:
                best, top = card, score
            if swing > pays_from:
                for bid, price, chance, cost, thrift in raises:
                    if price > coins:
                        break
                    if (score := kept + (chance * swing - given_up) - cost - thrift) > top:
                        best, top = bid, score
        return best

    def _best_near_the_end(self, view: View) -> Move | None:
        """None where the end of the game rules no move out."""
        preferred = self.endgame.preferred_moves(view)
        if len(preferred) == len(moves_on_offer(view)):
            return None
        if len(preferred) == 1:
            return preferred[0]
        options = [option for option in view.options() if option.move in preferred]
        scores = self._scores_in_coins(view, options)
        return options[scores.index(max(scores))].move

    def _best_uncontested(self, view: View) -> Move:
        moves: Sequence[Any] = moves_on_offer(view)
        best = moves[0]
        if len(moves) > 1 and view.phase == "bid":  # it can only discard
            for card in moves:  # `min` takes several times as long
                if card.value < best.value:
                    best = card
        elif len(moves) > 1:
            scores = self.scores(view, view.options())
            best = moves[scores.index(max(scores))]
        move: Move = best
        return move

    def _starts(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners, neighbours = view.owners, self.edition.neighbours
        free = self.appraiser.cities(view, seat, [city for city in neighbours if city not in owners])
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(free.get(near, 0) for near in sorted(neighbours[option.move]))
            for option in options
        ]

    def _rung(self, option: Any, hand_size: int, to_come: int, is_rich: bool) -> _Rung:
        bid, price, chance = option.move, option.price, option.chance
        if chance:
            chance *= self._hold(bid, option.strength, hand_size, to_come, is_rich)
        return (
            bid,
            price,
            chance,
            price if self.pays_anyway or not option.chance else price * chance,
            bid.points * THRIFT,
        )

    def _terms_of(self, view: View, card: Card, hand_size: int, to_come: int) -> _Terms:
        ways = ways_to_play(view, card)
        plain, rich = (_ladder(*(self._rung(way, hand_size, to_come, rich) for way in ways)) for rich in (False, True))
        return ways[0].stake if ways[-1].chance else None, _kept(card, hand_size), (plain, rich)

    def _bids(self, view: View, options: Sequence[Any]) -> list[float]:
        seat, players, hand_size, to_come = view.seat or 0, self.players, len(view.hand), view.still_to_play - 1
        leads = to_come == players - 1
        rival, worth = (seat + 1) % players if leads else view.leading[-1], self.appraiser.worths
        stakes = {
            action: (worth[action](view, seat), worth[action](view, rival) / (players - 1))
            for action in dict.fromkeys(option.stake for option in options if option.chance)
        }
        scores = []
        for option in options:
            gain, loss = stakes.get(option.stake, (0.0, 0.0))
            bid, _, chance, cost, thrift = self._rung(option, hand_size, to_come, loss * players > self.rich_trick)
            scores.append(_kept(bid, hand_size) + (chance * (gain + loss) - (loss if leads else 0.0)) - cost - thrift)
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
