"""What a seat has seen happen to the cards since the deal."""

from __future__ import annotations

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..config import GameConfig
from ..errors import DynastyError
from ..events import Log, entries_since_deal
from ..moves import Card, Secret
from ..state import State, TurnSnapshot
from ..tricks import base_playable_cards, playable_cards

ExcludedCards = frozenset[Card]
NO_EXCLUSIONS: ExcludedCards = frozenset()


class CardTransfer(NamedTuple):
    """A `card` that left the hand of a `giver`, reached that of a `taker`, or both. It is None if it was not seen.

    `log` is the log just before, and `secret` is the number of the card's `Secret`. A card that was played has the
    `led` card that it followed, and if there are `cards` rules, the public state at that `turn`.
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
        detail = event.detail
        if isinstance(detail, Card) and event.strengths:
            led = None if event.rule == "lead" else led
            found.append(CardTransfer(detail.card, event.seat, None, log, None, led, next(turns, None)))
            led = led or detail.card
        elif shown := event.shown_card:
            found.append(CardTransfer(shown, event.seat, None, log))
        elif event.kind in ("give", "draw") and isinstance(detail, Secret):
            giver, taker = (event.seat, event.other) if event.kind == "give" else (None, event.seat)
            card = secrets.get(detail.number)
            found.append(CardTransfer(card if isinstance(card, Card) else None, giver, taker, log, detail.number))
    return found


@lru_cache(maxsize=1 << 13)
def _excluded_by_base_rules(config: GameConfig, led: Card, played: Card) -> ExcludedCards:
    return frozenset(
        held for held in config.deck if played not in base_playable_cards(config.rules, (led,), (played, held))
    )


class SeatKnowledge:
    """The card `transfers` that a seat has seen, and the cards still `unseen`. With no seat, an onlooker's."""

    def __init__(self, state: State, seat: int | None) -> None:
        self._state = state
        self.transfers = _list_transfers(state, seat)
        seen = Counter(() if seat is None else state.hands[seat])
        seen.update(each.card for each in self.transfers if each.card and each.taker is None)
        self.unseen = list((Counter(state.config.deck) - seen).elements())
        self._seat = seat

    @cached_property
    def excluded(self) -> list[ExcludedCards]:
        """For each transfer, the cards that its giver cannot have held, as the play would then have been illegal."""
        return [NO_EXCLUSIONS if each.giver == self._seat else self._infer_excluded(each) for each in self.transfers]

    @cached_property
    def excluded_by_seat(self) -> list[ExcludedCards]:
        """The cards that each seat cannot hold now, provided that no rule has moved cards."""
        by_seat = [NO_EXCLUSIONS] * self._state.players
        for played, cards in zip(self.transfers, self.excluded, strict=True):
            if played.giver is not None:
                by_seat[played.giver] |= cards
        return by_seat

    def _infer_excluded(self, played: CardTransfer) -> ExcludedCards:
        config = self._state.config
        if played.turn is None:
            return _excluded_by_base_rules(config, played.led, played.card) if played.led else NO_EXCLUSIONS
        assert played.card is not None
        then = self.state_before(played)
        return frozenset(card for card in config.all_bids if not can_play_from(then, played.card, (played.card, card)))

    def state_before(self, played: CardTransfer) -> State:
        """The game as it stood before a card was played under `cards` rules."""
        assert played.turn is not None
        return self._state.copy_at_turn(played.turn, played.log)


def can_play_from(situation: State, card: Card, hand: tuple[Card, ...]) -> bool:
    """Whether the seat to move could have played the card from such a hand. True if a rule fails."""
    situation.hands[situation.to_move] = hand
    try:
        return card in playable_cards(situation, situation.to_move)
    except DynastyError:
        return True
