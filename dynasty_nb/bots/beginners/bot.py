"""How a beginner picks a move."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import cast

from ...engine import Card, Move, Option, Seed, View
from ...engine.fastpath.unchecked_view import is_rule_asking
from ..incremental import require_turn
from ..policy import Policy
from ..steady import Steady, get_policy
from ..trials import seat_of
from .attention import Consideration, draw_noticed
from .limits import does_nothing, is_needed_raise, is_plainly_behind

SHORT_SIGHT = 0.15  # the share of a city's or the Yarlyk's value that is left if future income is overlooked
_INVESTMENTS = ("city", "key", "annex", "yarlyk")
Noticed = Container[Consideration]


class Beginner:
    """Takes what looks best to it now. It answers a question of a user's rule as "steady" does."""

    def __init__(self, level: str, seed: Seed) -> None:
        self.__name__ = level
        self._seed = seed

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        require_turn(view)
        if is_rule_asking(view) or len(view.legal_moves()) < 2:
            return Steady(self._seed).choose(view)
        policy = get_policy(view)
        noticed = draw_noticed(self.__name__, view, self._seed)
        options = view.options()
        preferred = policy.endgame.preferred_moves(view)
        if len(preferred) < len(options) and ("standings" in noticed or is_plainly_behind(view)):
            options = [option for option in options if option.move in preferred]
        if view.phase in ("bid", "raise"):
            return _Bidding(view, policy, noticed).pick(options).move
        return _pick_target(view, policy, noticed, options).move


def _pick_target(view: View, policy: Policy, noticed: Noticed, options: Sequence[Option]) -> Option:
    """The greatest prize among the targets that do it any good; times the odds, if it thinks of those."""
    scores = policy.score_in_coins(view, options)

    def appeal(at: int) -> tuple[float, float, float]:
        chance = options[at].chance or 0.0
        prize = (options[at].gain or 0) * (chance if "odds" in noticed else 1)
        return prize, chance, scores[at]

    useful = [at for at, score in enumerate(scores) if score > 0]
    return options[max(useful, key=appeal) if useful else scores.index(max(scores))]


def _is_free(option: Option) -> bool:
    """If only the winner pays, a pass has the price of the seat's earlier raises."""
    return option.price <= 0 or not option.move.points


class _Bidding:
    """One choice of a card, or of a raise in an auction."""

    def __init__(self, view: View, policy: Policy, noticed: Noticed) -> None:
        seat = seat_of(view)
        rival = next((other for other in reversed(view.leading) if other != seat), (seat + 1) % policy.players)
        self._view = view
        self._policy = policy
        self._noticed = noticed
        self._seat = seat
        self._gain_and_loss: Callable[[str, Card], tuple[float, float]] = cache(
            policy.make_stake_evaluator(view, seat, rival)
        )

    def pick(self, options: Sequence[Option]) -> Option:
        """The best of these. If all cost something, they are the ways to win the game, and it takes the cheapest."""
        considered = [option for option in options if _is_free(option) or self._may_pay_for(option, options)]
        if not considered:
            return min(options, key=lambda option: option.price)
        if self._view.still_to_play > 1 and "contesting" not in self._noticed and considered[0].strength is not None:
            return min((option for option in considered if option.strength is not None), key=self._caution)
        return max(considered, key=self._appeal)

    def _caution(self, option: Option) -> tuple[float, float, float]:
        """It risks its lowest card. Of equal ones, it plays that whose action it likes best."""
        card = self._card_of(option)
        return option.price, option.strength or 0, -self._perceive(card.action, card)[0]

    def _may_pay_for(self, option: Option, options: Sequence[Option]) -> bool:
        if "raising" not in self._noticed or option.stake is None or not is_needed_raise(self._view, option, options):
            return False
        gain, loss = self._perceive(option.stake, self._card_of(option))
        return gain + loss > self._cost(option) and not does_nothing(self._view, option.stake)

    def _card_of(self, option: Option) -> Card:
        if self._view.phase == "bid":
            return cast(Card, option.move).card
        return next(play.card for play in self._view.trick if play.seat == self._seat)

    def _cost(self, option: Option) -> float:
        cost = option.price * self._policy.evaluator.coin_value[self._seat]
        return cost if self._policy.losers_pay or option.chance else 0.0

    def _perceive(self, action: str, card: Card) -> tuple[float, float]:
        """What it expects to gain by winning the action, and to lose if the rival wins it."""
        view = self._view
        gain, loss = self._gain_and_loss(action, card)
        if "rival_gain" not in self._noticed:
            loss = min(loss, 0.0)  # it still knows that a partner's win is as good as its own
        kind = view.timeline[view.time + 1].event if action == "time" else action
        if kind in _INVESTMENTS and "future_income" not in self._noticed:
            return gain * SHORT_SIGHT, loss * SHORT_SIGHT
        if kind == "campaign" and view.battles and "odds" not in self._noticed:
            mean_prize = max(self._policy.evaluator.battle_values[id] for id in view.battles)
            factor = max(view.edition.battles[id].prize for id in view.battles) / mean_prize if mean_prize else 1
            return gain * factor, loss * factor
        return gain, loss

    def _chance(self, option: Option) -> float:
        view = self._view
        chance = option.chance or 0.0
        if view.phase == "raise" or option.strength is None or "later_cards" not in self._noticed:
            return chance
        bid = cast(Card, option.move)
        rivals = view.still_to_play - 1
        return chance * self._policy.survival_chance(view, bid, option.strength, len(view.hand), rivals, False)

    def _appeal(self, option: Option) -> tuple[float, float, float]:
        """The coins that it expects. The card that it uses up only breaks ties, so it takes any free trick."""
        view = self._view
        card = self._card_of(option)
        coins = -self._cost(option)
        if option.chance and option.stake:
            gain, loss = self._perceive(option.stake, card)
            coins += self._chance(option) * (gain + loss) - (0.0 if view.trick else loss)
        strength = option.strength or 0
        if view.phase == "raise":
            return coins, strength if coins > 0 else -strength, 0
        if "card_values" in self._noticed:
            return coins, self._policy.spending_penalty(view, option, len(view.hand)), strength
        if option.chance:
            return coins, 1, strength  # its highest card, though a lower one may do
        return coins, 0, -self._perceive(card.action, card)[0]  # it keeps the actions that it likes, high or low
