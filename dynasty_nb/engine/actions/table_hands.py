"""The part of a `Table` that sees and moves the players' cards."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..errors import brief, error
from ..events import links_since_deal
from ..moves import Card, find_card
from ..public_state import Public
from ..state import CardsBefore, Clues, Unseen
from .interrupts import NeedsHands


class Hands(Public):
    __slots__ = ("_cards_before", "_rule")
    _cards_before: CardsBefore | None  # None until the action has touched a hand
    _rule: str

    def _report(self, kind: str, seat: int | None, other: int | None, amount: int, detail: Any, rule: str = "") -> None:
        state = self._state
        state.log = (state.log, kind, rule or self._rule, seat, other, amount, detail)

    def _reach_for_cards(self) -> CardsBefore:
        """Notes how the hands stand, as the action may have to be run again."""
        state = self._state
        if self._cards_before is None:
            if any(isinstance(hand, Unseen) for hand in state.hands):
                raise NeedsHands
            state.clues = state.clues or Clues.none(state.players)
            self._cards_before = CardsBefore(tuple(state.hands), state.clues.count_so_far)
        return self._cards_before

    def hand(self, seat: int) -> tuple[Card, ...]:
        """The seat's cards. Whatever a rule puts into `memory` or pays for them, everyone sees."""
        seat = self._seat(seat)
        self._reach_for_cards()
        return self._state.hands[seat]

    def _take_from_hand(self, seat: int, typed: Card | str) -> Card:
        hand, setup = self.hand(seat), self._state.setup
        card = typed if type(typed) is Card else find_card(typed, setup.deck, setup.own)
        if card not in hand:
            raise error("not_of_the_hand", value=brief(typed))
        at = hand.index(card)
        self._state.hands[seat] = hand[:at] + hand[at + 1 :]
        return card

    def give_card(self, giver: int, taker: int, card: Card | str) -> None:
        """Moves a card from one hand to another, face down: only those two learn which it is."""
        giver, taker = self._seat(giver), self._seat(taker)
        given = self._take_from_hand(giver, card)
        self._state.hands[taker] += (given,)
        self._report("give", giver, taker, 0, self._state.keep_secret(given, giver, taker))

    def discard(self, seat: int, card: Card | str) -> None:
        """Puts a card of the seat's hand away until the next deal, face up."""
        seat = self._seat(seat)
        self._report("discard", seat, None, 0, self._take_from_hand(seat, card))

    def draw(self, seat: int | None = None) -> Card | None:
        """Takes a card of those that were not dealt: into the seat's hand, or with no seat, face up for all to see.

        Returns it, or None if there is none left.
        """
        state, before = self._state, self._reach_for_cards()
        if seat is not None:
            seat = self._seat(seat)
            if not any(before.hands) and not state.trick:
                raise error("nothing_dealt")
        if (card := self._top_of_stock()) is None:
            return None
        self._cards_before = before._replace(drawn=(*before.drawn, card))
        if seat is None:
            self._report("draw", None, None, 0, card)
        else:
            state.hands[seat] += (card,)
            self._report("draw", seat, None, 0, state.keep_secret(card, seat))
        return card

    def _top_of_stock(self) -> Card | None:
        state = self._state
        if state.clues and (redraws := state.clues.redraws):
            state.clues = state.clues._replace(redraws=redraws[1:])
            return redraws[0]
        stock, draws = Counter(state.setup.deck), 0
        stock.subtract(card for hand in state.hands for card in hand)
        for _, event in links_since_deal(state.log):
            draws += event.kind == "draw"
            if shown := event.shown_card:
                stock[shown] -= 1
        left = list(stock.elements())
        return state.chance.pick(state.dealt, draws, left) if left else None
