"""Lists the legal bids from tables that `GameConfig` has made in advance, or that are filled as cards come up."""

from __future__ import annotations

from functools import lru_cache

from ..config import GameConfig
from ..moves import Card
from ..state import State
from ..tricks import current_strength, list_bids, playable_cards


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


@lru_cache(maxsize=1 << 10)
def _known_bids(config: GameConfig, led_colour: str | None, points: int) -> dict[Card, tuple[Card, ...]]:
    """For each card, the bids that count. Starts empty, and is filled by the caller."""
    return {}


def list_fixed_bids(state: State, seat: int) -> tuple[Card, ...]:
    """The same cards as `tricks.list_bids`, for a game that `has_fixed_bids`."""
    config = state.config
    coins = state.coins[seat]
    points = config.max_points if coins >= config.max_raise_price else coins // config.rules.raise_price
    known = _known_bids(config, state.trick[0].colour if state.trick else None, points)
    bids: tuple[Card, ...] = ()
    discards: tuple[Card, ...] = ()
    for card in playable_cards(state, seat):
        if (counting := known.get(card)) is None:
            raises = () if current_strength(state, seat, card) is None else config.bids_by_points[points][card]
            counting = known[card] = tuple(bid for bid in raises if current_strength(state, seat, bid) is not None)
        if counting:
            bids += counting
        else:
            discards += (card,)
    return list_bids(state, seat) if discards and not state.trick else bids + discards  # it warns of a led discard


def list_any_bids(state: State, seat: int) -> tuple[Card, ...]:
    """The same cards as `tricks.list_bids`, in the fastest way that the rules allow."""
    config = state.config
    if config.has_plain_tricks:
        return list_plain_bids(state, seat)
    return list_fixed_bids(state, seat) if config.has_fixed_bids else list_bids(state, seat)
