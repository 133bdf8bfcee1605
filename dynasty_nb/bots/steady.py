"""A fast heuristic: what an action is worth to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..engine.chance import Seed
from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.lookahead import strengths_against
from ..engine.moves import Card, Move
from ..engine.options import Option
from ..engine.rules import Rules
from ..engine.view import View
from .thinking import require_turn
from .worth import Appraiser

KEEP_PER_POINT = 9.0  # coins that a point of value is worth in a later trick of the hand
RIVAL_RAISES = 0.5  # how often a rival who could pay to win a rich trick does so
RICH_TRICK = 1.5  # in prices of a point
RUNS_ON = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # of a start city's free neighbours' worth
THRIFT = 1e-6  # of equal moves it takes the one with fewer points


class Policy:
    """Scores moves from the view of the seat to move. `opening` is any view of a game like those that it will see."""

    def __init__(self, opening: View) -> None:
        self.opening, self.rules, self.edition = opening, opening.rules, opening.edition
        self.players = len(opening.seats)
        self.appraiser = Appraiser(opening)
        self.holds = lru_cache(maxsize=None)(self._holds)

    def _holds(self, bid: Card, strength: int, hand_size: int) -> tuple[float, float]:
        """The chance that a bid survives one rival: one who does not raise, and one who raises to the limit."""
        cards, others = len(self.opening.deck), strengths_against(self.opening, bid)

        def none_of(count: int) -> float:
            return (1 - count / cards) ** hand_size

        higher, equal = sum(other > strength for other in others), max(0, others.count(strength) - 1)
        plain = (none_of(higher) + none_of(higher + equal)) / 2
        return plain, (none_of(len(others)) if bid.total < self.rules.max_value else (plain + none_of(higher) / 2) / 2)

    def scores(self, view: View, options: Sequence[Option]) -> list[float]:
        """A score for each option; the highest is best."""
        phase, seat = view.phase, view.seat or 0
        if phase == "bid":
            return self._bids(view, seat, options)
        if phase == "target":
            return self.appraiser.targets(view, options)
        return self._auction(view, seat, options) if phase == "raise" else self._starts(view, seat, options)

    def best(self, view: View) -> Move:
        options = view.options()
        if len(options) == 1:
            return options[0].move
        scores = self.scores(view, options)
        return options[scores.index(max(scores))].move

    def _starts(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners, neighbours = view.owners, self.edition.neighbours
        free = {city: self.appraiser.city(view, seat, city, None) for city in neighbours if city not in owners}
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(free.get(near, 0) for near in sorted(neighbours[option.move]))
            for option in options
        ]

    def _stakes(self, view: View, seat: int, action: str, rival: int) -> tuple[float, float]:
        """What winning the action is worth to the seat, and what the rival's winning it costs the seat."""
        worth = self.appraiser.worth_of(action)
        return worth(view, seat), worth(view, rival) / (self.players - 1)

    def _bids(self, view: View, seat: int, options: Sequence[Any]) -> list[float]:
        players, laid, hand_size = self.players, len(view.trick), len(view.hand)
        keep = KEEP_PER_POINT if hand_size > 1 else 0.0
        rival = view.leading[-1].seat if laid else (seat + 1) % players
        to_come, rich = players - 1 - laid, self.rules.raise_price * RICH_TRICK
        pays_anyway = self.rules.raise_paid_by == "all"
        stakes: dict[str, tuple[float, float]] = {}
        scores = []
        for option in options:
            bid, cost, chance = option.move, option.price, option.chance
            score = -keep * bid.value
            if chance:
                action = option.stake
                if action not in stakes:
                    stakes[action] = self._stakes(view, seat, action, rival)
                gain, loss = stakes[action]
                if to_come:
                    holds, against_raise = self.holds(bid, option.strength, hand_size)
                    if loss * players > rich:
                        holds += RIVAL_RAISES * (against_raise - holds)
                    chance *= holds**to_come
                score += chance * (gain + loss) - (0 if laid else loss)
                if not pays_anyway:
                    cost *= chance
            scores.append(score - cost - bid.points * THRIFT)
        return scores

    def _auction(self, view: View, seat: int, options: Sequence[Any]) -> list[float]:
        rival = next(play.seat for play in view.leading if play.seat != seat)
        stake = sum(self._stakes(view, seat, options[0].stake, rival))
        pays_anyway, scores = self.rules.raise_paid_by == "all", []
        for option in options:
            points, chance = option.move.points, option.chance
            if points and option.strength < self.rules.max_value:
                chance *= RUNS_ON
            scores.append(chance * stake - option.price * (1 if pays_anyway else chance) - points * THRIFT)
        return scores


@lru_cache(maxsize=16)
def _policy(edition: Edition, rules: Rules, players: int) -> Policy:
    return Policy(Game(players, rules, edition, seed=0).public_view())


def policy_for(view: View) -> Policy:
    return _policy(view.edition, view.rules, len(view.seats))


class Steady:
    """Weighs what an action is worth to it and to its rivals against the chance and price of winning."""

    def __init__(self, seed: Seed) -> None:
        """It leaves nothing to chance, so the seed is not used."""
        self._game_kind: tuple[object, ...] = ()

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        require_turn(view)
        # Comparing with the last game is far quicker than looking the policy up.
        if (kind := (view.edition, view.rules, len(view.names))) != self._game_kind:
            self._policy, self._game_kind = policy_for(view), kind
        return self._policy.best(view)

    def __reduce__(self) -> tuple[Any, ...]:
        return Steady, (0,)
