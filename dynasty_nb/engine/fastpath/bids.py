"""Lists the legal bids from tables that `GameConfig` has made in advance."""

from __future__ import annotations

from ..moves import Card
from ..state import State


def list_plain_bids(state: State, seat: int) -> tuple[Card, ...]:
    """The same cards as `tricks.list_bids`, for a game that `has_plain_tricks`."""
    config = state.config
    hand = state.hands[seat]
    coins = state.coins[seat]
    if coins >= config.max_raise_price:
        affordable = config.all_bids
    else:
        affordable = config.bids_by_points[coins // config.rules.raise_price]
    bids: tuple[Card, ...] = ()
    if state.trick:
        colour = state.trick[0].colour
        for card in hand:
            if card.colour == colour:
                bids += affordable[card]
    else:
        for card in hand:
            bids += affordable[card]
    return bids or hand
