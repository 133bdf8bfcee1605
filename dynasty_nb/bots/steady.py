"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from ..engine.bidding import auction_gap, auction_price, price
from ..engine.chance import Seed
from ..engine.errors import error
from ..engine.moves import Card, Move
from ..engine.setup import Setup
from ..engine.state import State
from ..engine.view import View
from .worth import appraiser

KEEP_PER_POINT = 9.0  # coins that a point of value is worth in a later trick of the hand
RIVAL_RAISES = 0.5  # how often a rival who could pay to win a rich trick does so


def require_turn(view: View) -> State:
    if view.to_move != view.seat:
        raise error("not_your_turn")
    return view._state


class Policy:
    """Scores moves from the public state and the hand of the seat to move."""

    def __init__(self, setup: Setup, players: int) -> None:
        self.setup, self.players = setup, players
        self.appraiser = appraiser(setup, players)
        self.holds = lru_cache(maxsize=None)(self._holds)

    def _holds(self, colour: str, total: int, hand_size: int) -> tuple[float, float]:
        """The chance that a total survives one rival: one who does not raise, and one who raises to the limit."""
        deck, limit = self.setup.deck, self.setup.rules.max_value
        values = [card.value for card in deck if card.colour == colour]

        def none_of(count: int) -> float:
            return (1 - count / len(deck)) ** hand_size

        higher, equal = sum(value > total for value in values), max(0, values.count(total) - 1)
        plain = (none_of(higher) + none_of(higher + equal)) / 2
        return plain, (none_of(len(values)) if total < limit else (plain + none_of(higher) / 2) / 2)

    def scores(self, state: State) -> list[float]:
        """A score for each legal move; the highest is best."""
        if state.phase == "bid":
            return self._bids(state)
        if state.phase == "target":
            return [self.appraiser.target(state, move) for move in state.legal]
        return self._auction(state) if state.phase == "raise" else self._starts(state)

    def best(self, state: State) -> Move:
        legal = state.legal
        if len(legal) == 1:
            return legal[0]
        scores = self.scores(state)
        return legal[scores.index(max(scores))]

    def _starts(self, state: State) -> list[float]:
        seat, worth = state.to_move, self.appraiser.city
        return [
            worth(state, seat, city)
            + 0.05
            * sum(worth(state, seat, near) for near in sorted(self.setup.neighbours[city]) if near not in state.owners)
            for city in state.legal
        ]

    def _stakes(self, state: State, action: str, rival: int) -> tuple[float, float]:
        """What winning the action is worth to the mover, and what the rival's winning it costs the mover."""
        worth = self.appraiser.action
        return worth(state, state.to_move, action), worth(state, rival, action) / (self.players - 1)

    def _bids(self, state: State) -> list[float]:
        seat, trick, setup, players = state.to_move, state.trick, self.setup, self.players
        legal: Any = state.legal
        hand_size = len(state.hands[seat])
        keep = KEEP_PER_POINT if hand_size > 1 else 0.0
        best, tied, rival, colour = -1, 0, (seat + 1) % players, None
        if trick:
            colour = trick[0].colour
            for at, bid in enumerate(trick, state.leader):
                if bid.colour == colour and bid.total >= best:
                    best, tied, rival = bid.total, tied + 1 if bid.total == best else 1, at % players
        to_come, unit = players - 1 - len(trick), setup.rules.raise_price
        led = trick[0].action if trick and setup.rules.action_from == "lead" else None
        stakes: dict[str, tuple[float, float]] = {}
        scores = []
        for bid in legal:
            score, total = -keep * bid.value, bid.total
            cost = price(state, seat, bid.points) if setup.priced_by_hooks else bid.points * unit
            if total >= best and (colour is None or bid.colour == colour):
                action = led or bid.action
                if action not in stakes:
                    stakes[action] = self._stakes(state, action, rival)
                gain, loss = stakes[action]
                chance = 1.0 if total > best else 1 / (tied + 1)
                if to_come:
                    holds, against_raise = self.holds(bid.colour, total, hand_size)
                    if loss * players > unit * 1.5:
                        holds += RIVAL_RAISES * (against_raise - holds)
                    chance *= holds**to_come
                score += chance * (gain + loss) - (0 if trick else loss)
                cost *= 1 if setup.pay_at_once else chance
            scores.append(score - cost - bid.points * 1e-6)
        return scores

    def _auction(self, state: State) -> list[float]:
        seat, limit = state.to_move, self.setup.rules.max_value
        gap, mine = auction_gap(state, seat), state.trick[(seat - state.leader) % self.players]
        rivals = [
            at % self.players
            for at, bid in enumerate(state.trick, state.leader)
            if at % self.players != seat and bid.colour == mine.colour and bid.total == mine.total + gap
        ]
        own: Card = state.trick[0] if self.setup.rules.action_from == "lead" else mine
        stake, share = sum(self._stakes(state, own.action, rivals[0])), 1 / (len(rivals) + 1)
        scores = []
        for move in state.legal:
            chance = 0.0 if move.points < gap else share if move.points == gap else 1.0
            chance *= 1.0 if mine.total + move.points >= limit or not move.points else 0.7
            cost = auction_price(state, seat, move.points)
            scores.append(chance * stake - cost * (1 if self.setup.pay_at_once else chance) - move.points * 1e-6)
        return scores


@lru_cache(maxsize=16)
def policy(setup: Setup, players: int) -> Policy:
    return Policy(setup, players)


class Steady:
    def __init__(self, seed: Seed) -> None:
        """It leaves nothing to chance, so the seed is not used."""

    def choose(self, view: View) -> Move:
        state = require_turn(view)
        return policy(state.setup, state.players).best(state)
