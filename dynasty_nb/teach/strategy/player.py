"""A bot that plays by the rules of thumb, using only what a person at the table can see and count.

The rules are worded in `text/messages/strategy.toml`, each with what the bot does without it. Keep the two alike.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import cast

from ...engine import Card, Move, View
from ...engine.moves import raise_card
from ...engine.rules import MARKETS
from ...text.advice import TOPICS

CITY_COINS_PER_STEP = 20
AVERAGE_CITY_COINS = 150  # for a bot that gives a city one price all game
CAMPAIGN_COINS = 150
PAY_UP_TO = 2.0  # times the worth of the action
YARLYK_COINS = 100
YARLYK_STEPS_LEFT = range(2, 5)
CLOCK_STEPS_LEFT = 3
_get_value = attrgetter("value")


def steps_left(view: View) -> int:
    """How many more Time tricks end the game."""
    return len(view.timeline) - 1 - view.time


class ThumbPlayer:
    """Follows the rules of thumb on these `topics`, in a game with the default rules and edition.

    Whatever its topics, it tries for every trick: with its highest card, or as the last player with the lowest that
    wins. If it cannot win, it plays its lowest. It picks the battle or city that brings most on average.
    """

    def __init__(self, topics: Collection[str] = TOPICS, pay_up_to: float = PAY_UP_TO) -> None:
        self.topics = frozenset(topics)
        self.pay_up_to = pay_up_to

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        moves = view.legal_moves()
        if len(moves) == 1 or view.phase == "start":
            return moves[0]
        if view.phase == "target":
            return self.choose_target(view)
        cards = [card for card in cast("list[Card]", moves) if not card.points]
        return self.choose_lead(view, cards) if view.still_to_play == len(view.seats) else self._follow(view, cards)

    def worth(self, view: View, action: str) -> int:
        """The coins at which it values an action."""
        seat = cast(int, view.seat)
        if action in ("city", "key", "annex"):
            return CITY_COINS_PER_STEP * steps_left(view) if "worth" in self.topics else AVERAGE_CITY_COINS
        if action == "merchant":
            return view.profit(seat)
        if action in MARKETS:
            return view.profit(seat) + cast(int, getattr(view.rules, action)) * view.bonus_count(seat)
        if action == "yarlyk":
            return 0 if "yarlyk" in self.topics and steps_left(view) not in YARLYK_STEPS_LEFT else YARLYK_COINS
        if action == "campaign":
            return CAMPAIGN_COINS if view.battles else 0
        if action == "time":
            step = view.timeline[view.time + 1]
            return (step.amount or 0) if step.event == "gain" else self.worth(view, step.event)
        if action == "gift":
            return view.rules.gift * (len(view.seats) - 1)
        return view.rules.treasure if action == "treasure" else 0

    def choose_lead(self, view: View, cards: Sequence[Card]) -> Card:
        """Which of these unraised cards it leads."""
        if margin := self._closing_margin(view):
            cards = [card for card in cards if (card.action == "time") == (margin > 0)] or cards
        if "lead" in self.topics:
            highest = max(map(_get_value, cards))
            cards = [card for card in cards if card.value == highest]
        return max(cards, key=lambda card: (self.worth(view, card.action), card.value))

    def choose_target(self, view: View) -> Move:
        """Which city or battle it picks."""
        options = [option for option in view.options() if option.chance]
        capital = next((option for option in options if option.move == view.edition.capital), None)
        if capital and ("moscow" not in self.topics or capital.chance == 1 or len(options) == 1):
            return capital.move
        owners = view.owners
        others = [option for option in options if option is not capital]
        return max(others, key=lambda option: ((option.chance or 0) * (option.gain or 0), option.move in owners)).move

    def _closing_margin(self, view: View) -> int:
        """Its coins less those of its richest rival, while the rule on the clock applies. Otherwise 0."""
        if "clock" not in self.topics or steps_left(view) > CLOCK_STEPS_LEFT:
            return 0
        coins = list(view.coins)
        return coins.pop(cast(int, view.seat)) - max(coins)

    def _follow(self, view: View, cards: Sequence[Card]) -> Card:
        if view.options()[0].strength is None:
            return self._give_up(view, cards)
        trick = view.trick
        best = max(play.total or 0 for play in trick)
        highest = max(cards, key=_get_value)
        if highest.value > best:
            is_last = view.still_to_play == 1
            return min((card for card in cards if card.value > best), key=_get_value) if is_last else highest
        if "raise" in self.topics and (raised := self._raise(view, highest, best, trick[0].card.action)):
            return raised
        return highest if highest.value == best else self._give_up(view, cards)

    def _raise(self, view: View, card: Card, best: int, action: str) -> Card | None:
        total = min(best + 1, view.rules.max_value)
        price = (total - card.value) * view.rules.raise_price
        limit = self.pay_up_to * self.worth(view, action) / (1 if total > best else 2)
        is_cheap = 0 < price <= min(limit, view.coins[cast(int, view.seat)])
        return raise_card(card, total - card.value) if is_cheap else None

    def _give_up(self, view: View, cards: Sequence[Card]) -> Card:
        if margin := self._closing_margin(view):
            cards = [card for card in cards if (card.action == "time") == (margin < 0)] or cards
        return min(cards, key=_get_value)
