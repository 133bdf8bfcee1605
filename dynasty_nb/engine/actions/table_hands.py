"""The part of a `Table` that sees and moves the players' cards."""

from __future__ import annotations

from collections import Counter

from ..errors import error, format_value
from ..events import Detail, EventKind, entries_since_deal
from ..moves import Card, find_card
from ..public_state import PublicState
from ..state import HandsSnapshot, HiddenHand, HiddenInfo
from ..state_reader import check_seat
from .interrupts import HandsNeeded


class TableHands(PublicState):
    """The base class that lets an action read, pass, discard and draw cards, hiding secret ones in the log."""

    __slots__ = ("_hands_before", "_rule")
    _hands_before: HandsSnapshot | None  # None until the action has touched a hand
    _rule: str

    def _log_event(
        self, kind: EventKind, seat: int | None, other: int | None, amount: int, detail: Detail, rule: str = ""
    ) -> None:
        state = self._state
        state.log = (state.log, kind, rule or self._rule, seat, other, amount, detail)

    def _snapshot_hands(self) -> HandsSnapshot:
        """Saves the hands the first time that an action uses them, as it may have to be run again."""
        state = self._state
        if self._hands_before is None:
            if HiddenHand in map(type, state.hands):
                raise HandsNeeded
            state.hidden_info = state.hidden_info or HiddenInfo.empty(state.players)
            self._hands_before = HandsSnapshot(tuple(state.hands), state.hidden_info.secret_count)
        return self._hands_before

    def hand(self, seat: int) -> tuple[Card, ...]:
        """The seat's cards. Take care not to reveal them: everyone sees `memory` and every payment."""
        seat = check_seat(self._state, seat)
        self._snapshot_hands()
        return self._state.hands[seat]

    def _take_from_hand(self, seat: int, typed: Card | str) -> Card:
        hand = self.hand(seat)
        config = self._state.config
        card = typed if type(typed) is Card else find_card(typed, config.deck, config.custom)
        if card not in hand:
            raise error("not_of_the_hand", value=format_value(typed))
        at = hand.index(card)
        self._state.hands[seat] = hand[:at] + hand[at + 1 :]
        return card

    def give_card(self, giver: int, taker: int, card: Card | str) -> None:
        """Moves a card from one hand to another, face down: only those two learn which it is."""
        giver = check_seat(self._state, giver)
        taker = check_seat(self._state, taker)
        given = self._take_from_hand(giver, card)
        self._state.hands[taker] += (given,)
        self._log_event("give", giver, taker, 0, self._state.add_secret(given, giver, taker))

    def discard(self, seat: int, card: Card | str) -> None:
        """Puts a card of the seat's hand away until the next deal, face up."""
        seat = check_seat(self._state, seat)
        self._log_event("discard", seat, None, 0, self._take_from_hand(seat, card))

    def draw(self, seat: int | None = None) -> Card | None:
        """Draws one of the cards that were not dealt: into the seat's hand, or with no seat, face up.

        Returns the card, or None if there is none left.
        """
        state = self._state
        before = self._snapshot_hands()
        if seat is not None:
            seat = check_seat(self._state, seat)
            if not any(before.hands) and not state.trick:
                raise error("nothing_dealt")
        if (card := self._draw_from_stock()) is None:
            return None
        self._hands_before = before._replace(drawn=(*before.drawn, card))
        if seat is None:
            self._log_event("draw", None, None, 0, card)
        else:
            state.hands[seat] += (card,)
            self._log_event("draw", seat, None, 0, state.add_secret(card, seat))
        return card

    def _draw_from_stock(self) -> Card | None:
        state = self._state
        if state.hidden_info and (redraws := state.hidden_info.redraws):
            state.hidden_info = state.hidden_info._replace(redraws=redraws[1:])
            return redraws[0]
        stock = Counter(state.config.deck)
        draws = 0
        stock.subtract(card for hand in state.hands for card in hand)
        for _, event in entries_since_deal(state.log):
            draws += event.kind == "draw"
            if shown := event.shown_card:
                stock[shown] -= 1
        left = list(stock.elements())
        return state.chance.pick_card(state.dealt, draws, left) if left else None
