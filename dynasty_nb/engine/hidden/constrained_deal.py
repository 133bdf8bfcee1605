"""Deals the hidden cards at random, so that every move since the last deal would have been possible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple, TypeVar

from ..moves import Card
from .knowledge import NO_EXCLUSIONS, CardTransfer, ExcludedCards

Holder = TypeVar("Holder", bound=Hashable)
Hands = list[tuple[Card, ...]]


class HandConstraint(NamedTuple):
    """How many cards a hand needs, and which it must not get."""

    size: int
    excluded: ExcludedCards


@lru_cache(maxsize=1 << 10)
def _count_colours(cards: ExcludedCards) -> int:
    return len({card.colour for card in cards})


def deal_with_constraints(
    unseen: Iterable[Card], constraints: Mapping[Holder, HandConstraint], rng: Random
) -> dict[Holder, list[Card]]:
    """Gives each holder its number of cards, none of them excluded. If that is impossible, a hand is left short."""
    at_random = partial(next, iter(rng.random, None))  # a random sort key, faster than a lambda
    stock = sorted(unseen, key=at_random)
    hands: dict[Holder, list[Card]] = {holder: [] for holder in constraints}

    def draw(holder: Holder, asked: set[Holder]) -> bool:
        excluded = constraints[holder].excluded
        for at, card in enumerate(stock):
            if card not in excluded:
                hands[holder].append(stock.pop(at))
                return True
        # Nothing suitable is left, so take a card from someone who can draw another.
        asked.add(holder)
        for other, hand in hands.items():
            spare = next((card for card in hand if card not in excluded), None)
            if other not in asked and spare is not None and draw(other, asked):
                hand.remove(spare)
                hands[holder].append(spare)
                return True
        return False

    for holder in sorted(constraints, key=lambda holder: -_count_colours(constraints[holder].excluded)):
        size, excluded = constraints[holder]
        if not excluded and size <= len(stock):
            hands[holder] = stock[:size]
            del stock[:size]
            continue
        for _ in range(size):
            draw(holder, set())
        if excluded and size:
            stock.sort(key=at_random)  # the cards it skipped would otherwise all go to the next
    return hands


class InconsistentDeal(Exception):
    """The hidden cards that this attempt has dealt so far contradict what the seat has seen."""


@dataclass(eq=False, slots=True)
class _TrackedCard:
    """One hidden card, tracked as it moves between hands. `face` is None until it is known or guessed."""

    face: Card | None = None
    excluded: ExcludedCards = NO_EXCLUSIONS


class DealHistory:
    """One guess at the hands since the last deal: who held what before each transfer, and which card was moved."""

    def __init__(self, deck: Sequence[Card], sizes: Sequence[int], rng: Random, keeps_known: bool) -> None:
        """With `keeps_known`, a player who passes an unseen card is assumed to keep the cards that we know."""
        self._remaining = Counter(deck)
        self._rng = rng
        self._keeps_known = keeps_known
        self._hands = [[_TrackedCard() for _ in range(size)] for size in sizes]
        self._earlier_hands: list[list[list[_TrackedCard]]] = []
        self._moved_cards: list[_TrackedCard] = []

    def _pick_any(self, tracked_cards: list[_TrackedCard]) -> _TrackedCard:
        if not tracked_cards:
            raise InconsistentDeal
        # If the choice does not matter, no random number is used, so the sample is the same as without users' rules.
        are_alike = len({tracked.excluded for tracked in tracked_cards}) == 1
        return tracked_cards[0] if are_alike else tracked_cards[int(self._rng.random() * len(tracked_cards))]

    def _reveal(self, tracked_cards: list[_TrackedCard], card: Card) -> _TrackedCard:
        """Finds the tracked card with this face, or gives the face to one that could have it."""
        if known := [tracked for tracked in tracked_cards if tracked.face == card]:
            return known[0]
        if self._remaining[card] < 1:
            raise InconsistentDeal
        tracked = self._pick_any(
            [tracked for tracked in tracked_cards if tracked.face is None and card not in tracked.excluded]
        )
        tracked.face = card
        self._remaining[card] -= 1
        return tracked

    def _pick_face_down(self, tracked_cards: list[_TrackedCard]) -> _TrackedCard:
        candidates = [tracked for tracked in tracked_cards if tracked.face is None] if self._keeps_known else []
        if not (candidates := candidates or tracked_cards):
            raise InconsistentDeal
        return candidates[int(self._rng.random() * len(candidates))]

    def apply_transfer(self, transfer: CardTransfer, excluded: ExcludedCards) -> None:
        self._earlier_hands.append([hand.copy() for hand in self._hands])
        source = [_TrackedCard()] if transfer.giver is None else self._hands[transfer.giver]
        handled = self._reveal(source, transfer.card) if transfer.card else self._pick_face_down(source)
        source.remove(handled)
        for tracked in source if excluded else ():
            if tracked.face in excluded:
                raise InconsistentDeal
            tracked.excluded |= excluded
        if transfer.taker is not None:
            self._hands[transfer.taker].append(handled)
        self._moved_cards.append(handled)

    def set_known_hand(self, seat: int, hand: Sequence[Card]) -> None:
        """The seat's hand is known to be this."""
        tracked_cards = self._hands[seat].copy()
        for card in hand:
            tracked_cards.remove(self._reveal(tracked_cards, card))

    def fill_unknown(self) -> None:
        """Gives a face to each card that has none."""
        alike: dict[tuple[int, ExcludedCards], list[_TrackedCard]] = {}
        for seat, hand in enumerate(self._hands):
            for tracked in hand:
                if tracked.face is None:
                    alike.setdefault((seat, tracked.excluded), []).append(tracked)
        constraints = {
            key: HandConstraint(len(tracked_cards), tracked_cards[0].excluded) for key, tracked_cards in alike.items()
        }
        for key, cards in deal_with_constraints(self._remaining.elements(), constraints, self._rng).items():
            if len(cards) < len(alike[key]):
                raise InconsistentDeal
            for tracked, card in zip(alike[key], cards, strict=True):
                tracked.face = card

    def hands(self, before: int | None = None) -> Hands:
        """The hands now, or just `before` the transfer with that index."""
        tracked_cards = (
            self._hands if before is None or before == len(self._earlier_hands) else self._earlier_hands[before]
        )
        return [tuple(tracked.face for tracked in hand if tracked.face) for hand in tracked_cards]

    def transferred_card(self, transfer: int) -> Card:
        face = self._moved_cards[transfer].face
        assert face is not None
        return face
