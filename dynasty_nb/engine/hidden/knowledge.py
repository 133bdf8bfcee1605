"""What a seat has seen happen to the cards since the deal."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from ..errors import DynastyError
from ..events import Log, entries_since_deal
from ..moves import Card
from ..state import State, TurnSnapshot
from ..tricks import playable_cards

ExcludedCards = frozenset[Card]
NO_EXCLUSIONS: ExcludedCards = frozenset()


class CardTransfer(NamedTuple):
    """A `card` that left the hand of a `giver`, reached that of a `taker`, or both; None where the seat did not see it.

    `log` is the log before it, and `secret` its number among the secrets. A card that was played has the `led` card
    that it followed, and under `cards` rules the `turn` as it then stood.
    """

    card: Card | None
    giver: int | None
    taker: int | None
    log: Log
    secret: int | None = None
    led: Card | None = None
    turn: TurnSnapshot | None = None


def _list_transfers(state: State, seat: int | None) -> list[CardTransfer]:
    turns = iter(state.hidden_info.turns if state.hidden_info else ())
    secrets = state.hidden_info.secrets[seat] if state.hidden_info and seat is not None else {}
    found = []
    led = None
    for log, event in entries_since_deal(state.log):
        if event.counted is not None:
            led = None if event.rule == "lead" else led
            found.append(CardTransfer(event.detail.card, event.seat, None, log, None, led, next(turns, None)))
            led = led or event.detail
        elif shown := event.shown_card:
            found.append(CardTransfer(shown, event.seat, None, log))
        elif event.kind in ("give", "draw"):
            giver, taker = (event.seat, event.other) if event.kind == "give" else (None, event.seat)
            card = secrets.get(event.detail.number)
            found.append(CardTransfer(card if isinstance(card, Card) else None, giver, taker, log, event.detail.number))
    return found


class SeatKnowledge:
    """One seat's, or with no seat an onlooker's."""

    def __init__(self, state: State, seat: int | None) -> None:
        self._state = state
        self.transfers = _list_transfers(state, seat)
        seen = Counter(() if seat is None else state.hands[seat])
        seen.update(each.card for each in self.transfers if each.card and each.taker is None)
        self.unseen = list((Counter(state.config.deck) - seen).elements())
        self._seat = seat

    @cached_property
    def excluded(self) -> list[ExcludedCards]:
        """For each handling, the cards that its player cannot have held then, or the play would have been refused."""
        return [NO_EXCLUSIONS if each.giver == self._seat else self._infer_excluded(each) for each in self.transfers]

    def _infer_excluded(self, played: CardTransfer) -> ExcludedCards:
        config = self._state.config
        if played.turn is None:
            if played.led and played.card and config.rules.follow_colour and played.card.colour != played.led.colour:
                return config.cards_by_colour[played.led.colour]
            return NO_EXCLUSIONS
        assert played.card is not None
        then = self.state_before(played)
        return frozenset(card for card in config.all_bids if not can_play_from(then, played.card, (played.card, card)))

    def state_before(self, played: CardTransfer) -> State:
        """The game as it stood before a card was played under `cards` rules."""
        assert played.turn is not None
        return self._state.copy_at_turn(played.turn, played.log)


def can_play_from(situation: State, card: Card, hand: tuple[Card, ...]) -> bool:
    """Whether the seat to move could have played the card from such a hand. A rule that fails tells nothing."""
    situation.hands[situation.to_move] = hand
    try:
        return card in playable_cards(situation, situation.to_move)
    except DynastyError:
        return True
