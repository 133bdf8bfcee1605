"""What a choice of card depends on, in a form by which a bot can remember what it has worked out."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .. import tricks
from ..moves import Card
from ..options import Option, trick_options
from ..view import View

BidContext = tuple[
    object,  # equal wherever equal cards have equal prices, odds and strengths
    Iterable[Any],  # the cards that may be played, perhaps with their raises among them
    str | None,  # the action at stake; None if that is each card's own
    int,  # how many seats play later
    int,  # the size of the hand
    int,  # the seat
    int,  # the last rival with the best card so far, or else the next to play
    int,  # the seat's coins
]


def get_bid_context(view: View) -> BidContext | None:
    """Where no user's rule has a say in tricks. None unless the seat has a choice of bids, and one of them counts."""
    state = view._state
    legal: tuple[Any, ...] = state.legal
    if state.phase != "bid" or len(legal) == 1:
        return None
    seat = state.to_move
    trick = state.trick
    players = state.players
    hand = state.hands[seat]
    coins = state.coins[seat]
    if not trick:
        return len(hand), hand, None, players - 1, len(hand), seat, (seat + 1) % players, coins
    led = trick[0]
    if legal[0].colour != led.colour:  # cards that count come first
        return None
    situation, to_come, place = _context_key(led.colour, state.strengths, players, len(hand))
    stake = led.action if state.config.has_default_stakes else None
    rival = (state.leader + place) % players
    return situation, legal, stake, to_come, len(hand), seat, rival, coins


@lru_cache(maxsize=1 << 14)
def _context_key(colour: str, strengths: tricks.Strengths, players: int, hand_size: int) -> tuple[object, int, int]:
    """The situation is a string, as that keeps its hash."""
    to_come = players - 1 - len(strengths)
    situation = f"{colour} {tricks.best_strength(strengths)} {to_come} {hand_size if to_come else min(hand_size, 2)}"
    return sys.intern(situation), to_come, tricks.strongest_places(strengths)[-1]


def card_options(view: View, card: Card) -> list[Option]:
    """The options for a card of the seat's hand with each of its raises, whether or not the seat can pay."""
    state = view._state
    counts = tricks.current_strength(state, state.to_move, card) is not None
    return trick_options(state, state.config.all_bids[card] if counts else (card,))
