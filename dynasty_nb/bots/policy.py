"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from math import inf
from typing import Any

from ..engine.fastpath.bid_context import card_options, get_bid_context
from ..engine.fastpath.board_snapshot import BoardSnapshot
from ..engine.fastpath.unchecked_view import get_legal_moves
from ..engine.lookahead import strengths_against
from ..engine.moves import Card, Move
from ..engine.options import Option
from ..engine.view import View
from .endgame import Endgame
from .evaluator import Evaluator
from .trials import COINS_PER_CARD_POINT
from .win_model import WinModel

RIVAL_RAISE_RATE = 0.5  # how often a rival who could pay to win a rich trick does so
HIGH_STAKE_FACTOR = 1.5  # in prices of a point
AUCTION_END_CHANCE = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # of a start city's free neighbours' worth
ENDGAME_PENALTY = 1e6  # taken from the score of a move that the end of the game speaks against
RAISE_TIEBREAK = 1e-6  # of equal moves it takes the one with fewer points
# Plain tuples unpack the quickest. A bid, its price, its chance to win, its expected cost and its `RAISE_TIEBREAK`:
_BidEstimate = tuple[Card, int, float, float, float]
# A card's chance unraised; the least that must hang on the trick for a raise to pay; and the raises that may win:
_RaiseOptions = tuple[float, float, tuple[_BidEstimate, ...]]
# The action that a card may win, if any; the worth of keeping it, below 0; and its ladder in a plain and a rich trick:
_CardEstimate = tuple[str | None, float, tuple[_RaiseOptions, _RaiseOptions]]


def _spending_penalty(card: Card, hand_size: int) -> float:
    return -COINS_PER_CARD_POINT * card.value if hand_size > 1 else 0.0


def _make_raise_options(unraised: _BidEstimate, *raises: _BidEstimate) -> _RaiseOptions:
    least = unraised[2]
    hopeful = tuple(rung for rung in raises if rung[2])
    pays_from = [cost / (chance - least) for _, _, chance, cost, _ in hopeful if chance > least]
    if any(chance < least for _, _, chance, _, _ in hopeful):  # it could pay in a trick that is better lost
        return least, -inf, hopeful
    return least, min(pays_from, default=inf), hopeful


class Policy:
    """Scores moves from the view of the seat to move. `initial_view` is any view of the same kind of game."""

    def __init__(self, initial_view: View, evaluator: Evaluator) -> None:
        self.initial_view = initial_view
        self.rules = initial_view.rules
        self.edition = initial_view.edition
        self.players = len(initial_view.seats)
        self.evaluator = evaluator
        self.endgame = Endgame(initial_view)
        self.losers_pay = self.rules.raise_paid_by == "all"
        self.high_stake = self.rules.raise_price * HIGH_STAKE_FACTOR
        self._card_estimates: dict[object, dict[Card, _CardEstimate]] = defaultdict(dict)  # by the situation
        self._empty_values = (None,) * self.players
        # A board, and each action's worth on it to each seat, as far as that has been worked out.
        self._board_cache: tuple[BoardSnapshot, dict[str, list[float | None]]] = BoardSnapshot(initial_view), {}
        self._survival_cache: dict[object, float] = {}

    @cached_property
    def win_model(self) -> WinModel:
        return WinModel(self.evaluator)

    def chance_of_none(self, cards: int, hand_size: int) -> float:
        """The chance that a rival holds none of so many cards."""
        return (1 - cards / len(self.initial_view.deck)) ** hand_size

    def survival_per_rival(
        self, others: list[float], total: int, strength: float, hand_size: int, is_rich: bool
    ) -> float:
        """The chance that a bid survives one rival, who may raise if the trick is rich. `others` follow colour."""
        limit = self.rules.max_value
        none_of = partial(self.chance_of_none, hand_size=hand_size)
        higher = sum(other > strength for other in others)
        equal = max(0, others.count(strength) - 1)
        plain = (none_of(higher) + none_of(higher + equal)) / 2
        within_reach = sum(other + limit > strength for other in others)
        raised = none_of(within_reach) if total < limit else (plain + none_of(higher) / 2) / 2
        return plain + RIVAL_RAISE_RATE * (raised - plain) if is_rich else plain

    def _survival_chance(self, bid: Card, strength: float, hand_size: int, rivals: int, is_rich: bool) -> float:
        """The chance that a bid survives all the rivals to come."""
        alike = (bid.colour, strength, hand_size, is_rich)
        if alike not in self._survival_cache:
            others = strengths_against(self.initial_view, bid)
            self._survival_cache[alike] = self.survival_per_rival(others, bid.total, strength, hand_size, is_rich)
        return self._survival_cache[alike] ** rivals

    def score_options(self, view: View, options: Sequence[Option]) -> list[float]:
        """A score for each option; the highest is best."""
        scores = self._score_in_coins(view, options)
        preferred = self.endgame.preferred_moves(view)
        return [
            score if option.move in preferred else score - ENDGAME_PENALTY
            for option, score in zip(options, scores, strict=True)
        ]

    def _score_in_coins(self, view: View, options: Sequence[Option]) -> list[float]:
        phase = view.phase
        seat = view.seat or 0
        if phase == "bid":
            return self.score_bids(view, options)
        if phase == "target":
            return self.evaluator.evaluate_targets(view, options)
        return (
            self._score_raises(view, seat, options)
            if phase == "raise"
            else self.score_start_cities(view, seat, options)
        )

    def best_move(self, view: View) -> Move:
        """For the view of the seat to move: the first of the moves with the highest score.

        It finds a bid several times sooner than `score_bids`: a card's terms are remembered, and idle raises are left
        out.
        """
        if view.time >= self.endgame.first_step and (move := self.best_endgame_move(view)):
            return move
        if (context := get_bid_context(view)) is None:
            return self.best_uncontested_move(view)
        situation, cards, fixed_stake, to_come, hand_size, seat, rival, coins = context
        best: Card
        terms = self._card_estimates[situation]
        top = -inf
        weighed = None
        worths = None
        swing = 0.0
        given_up = 0.0
        is_rich = False
        for card in cards:
            if card.points:
                continue
            try:
                action, kept, ladders = terms[card]
            except KeyError:
                action, kept, ladders = terms[card] = self._estimate_card(view, card, hand_size, to_come)
            if action and (action := fixed_stake or action) is not weighed:
                if worths is None:
                    players = self.players
                    (board, worths) = self._board_cache
                    if self.evaluator.is_slow or not board.matches(view):  # what is tried may depend on more
                        self._board_cache = board, worths = BoardSnapshot(view), {}
                    leads = to_come == players - 1
                if action not in worths:
                    worths[action] = [*self._empty_values]
                known = worths[action]
                if (gain := known[seat]) is None:
                    gain = known[seat] = self.evaluator.action_values[action](board, seat)
                if (loss := known[rival]) is None:
                    loss = known[rival] = self.evaluator.action_values[action](board, rival)
                weighed = action
                loss = loss / (players - 1)
                swing = gain + loss
                given_up = loss if leads else 0.0
                is_rich = loss * players > self.high_stake
            chance, pays_from, raises = ladders[is_rich]
            if (score := kept + (chance * swing - given_up)) > top:
                best = card
                top = score
            if swing > pays_from:
                for bid, price, chance, cost, thrift in raises:
                    if price > coins:
                        break
                    if (score := kept + (chance * swing - given_up) - cost - thrift) > top:
                        best = bid
                        top = score
        return best

    def best_endgame_move(self, view: View) -> Move | None:
        """None where the end of the game rules no move out."""
        preferred = self.endgame.preferred_moves(view)
        if len(preferred) == len(get_legal_moves(view)):
            return None
        if len(preferred) == 1:
            return preferred[0]
        options = [option for option in view.options() if option.move in preferred]
        scores = self._score_in_coins(view, options)
        return options[scores.index(max(scores))].move

    def best_uncontested_move(self, view: View) -> Move:
        moves: Sequence[Any] = get_legal_moves(view)
        best = moves[0]
        if len(moves) > 1 and view.phase == "bid":  # it can only discard
            for card in moves:  # `min` takes several times as long
                if card.value < best.value:
                    best = card
        elif len(moves) > 1:
            scores = self.score_options(view, view.options())
            best = moves[scores.index(max(scores))]
        move: Move = best
        return move

    def score_start_cities(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners = view.owners
        neighbours = self.edition.neighbours
        free = self.evaluator.evaluate_captures(view, seat, [city for city in neighbours if city not in owners])
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(free.get(near, 0) for near in sorted(neighbours[option.move]))
            for option in options
        ]

    def _estimate_bid(self, option: Any, hand_size: int, to_come: int, is_rich: bool) -> _BidEstimate:
        bid = option.move
        price = option.price
        chance = option.chance
        if chance:
            chance *= self._survival_chance(bid, option.strength, hand_size, to_come, is_rich)
        return (
            bid,
            price,
            chance,
            price if self.losers_pay or not option.chance else price * chance,
            bid.points * RAISE_TIEBREAK,
        )

    def _estimate_card(self, view: View, card: Card, hand_size: int, to_come: int) -> _CardEstimate:
        ways = card_options(view, card)
        plain, rich = (
            _make_raise_options(*(self._estimate_bid(way, hand_size, to_come, rich) for way in ways))
            for rich in (False, True)
        )
        return ways[0].stake if ways[-1].chance else None, _spending_penalty(card, hand_size), (plain, rich)

    def score_bids(self, view: View, options: Sequence[Any]) -> list[float]:
        seat = view.seat or 0
        players = self.players
        hand_size = len(view.hand)
        to_come = view.still_to_play - 1
        leads = to_come == players - 1
        rival = (seat + 1) % players if leads else view.leading[-1]
        worth = self.evaluator.action_values
        stakes = {
            action: (worth[action](view, seat), worth[action](view, rival) / (players - 1))
            for action in dict.fromkeys(option.stake for option in options if option.chance)
        }
        scores = []
        for option in options:
            gain, loss = stakes.get(option.stake, (0.0, 0.0))
            bid, _, chance, cost, thrift = self._estimate_bid(
                option, hand_size, to_come, loss * players > self.high_stake
            )
            scores.append(
                _spending_penalty(bid, hand_size) + (chance * (gain + loss) - (loss if leads else 0.0)) - cost - thrift
            )
        return scores

    def auction_stake(self, view: View, action: str, rival: int) -> tuple[float, float]:
        """What hangs on the trick, and the strength to which the seat's card can be raised."""
        worth = self.evaluator.action_values[action]
        return worth(view, view.seat or 0) + worth(view, rival) / (self.players - 1), self.rules.max_value

    def _score_raises(self, view: View, seat: int, options: Sequence[Any]) -> list[float]:
        rival = next(other for other in view.leading if other != seat)
        stake, ceiling = self.auction_stake(view, options[0].stake, rival)
        pays_anyway = self.losers_pay
        coin_worth = self.evaluator.coin_value[seat]
        scores = []
        for option in options:
            points = option.move.points
            chance = option.chance
            if points and option.strength < ceiling:
                chance *= AUCTION_END_CHANCE
            scores.append(
                chance * stake - option.price * coin_worth * (1 if pays_anyway else chance) - points * RAISE_TIEBREAK
            )
        return scores
