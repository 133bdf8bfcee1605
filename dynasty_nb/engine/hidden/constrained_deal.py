"""Dealing the hidden cards afresh, so that the deal so far could have gone as it did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple, TypeVar

from ..moves import Card
from .knowledge import NONE_BARRED, Barred, Handling

Holder = TypeVar("Holder", bound=Hashable)
Hands = list[tuple[Card, ...]]


class Need(NamedTuple):
    size: int
    barred: Barred


def deal_out(unseen: Iterable[Card], needs: Mapping[Holder, Need], rng: Random) -> dict[Holder, list[Card]]:
    """Gives each holder its number of cards, none of them barred. If that cannot be done, someone is left short."""
    at_random = partial(next, iter(rng.random, None))  # a key that runs no Python code
    stock = sorted(unseen, key=at_random)
    hands: dict[Holder, list[Card]] = {holder: [] for holder in needs}

    def draw(holder: Holder, asked: set[Holder]) -> bool:
        barred = needs[holder].barred
        for at, card in enumerate(stock):
            if card not in barred:
                hands[holder].append(stock.pop(at))
                return True
        # Nothing suitable is left, so take a card from someone who can draw another.
        asked.add(holder)
        for other, hand in hands.items():
            spare = next((card for card in hand if card not in barred), None)
            if other not in asked and spare is not None and draw(other, asked):
                hand.remove(spare)
                hands[holder].append(spare)
                return True
        return False

    for holder in sorted(needs, key=lambda holder: -len({card.colour for card in needs[holder].barred})):
        for _ in range(needs[holder].size):
            draw(holder, set())
        if needs[holder].barred and needs[holder].size:
            stock.sort(key=at_random)  # the cards it skipped would otherwise all go to the next
    return hands


class Impossible(Exception):
    """The guesses made so far contradict what was seen."""


@dataclass(eq=False, slots=True)
class _Back:
    """A card as its back shows it, followed from hand to hand until its face is known."""

    face: Card | None = None
    barred: Barred = NONE_BARRED


class Course:
    """One way in which the deal may have gone: the `hands` before each handling and now, and the card of each."""

    def __init__(self, deck: Sequence[Card], sizes: Sequence[int], rng: Random, keeps_known: bool) -> None:
        """If it `keeps_known`, a card passed face down is one whose face nobody has shown, where there is one."""
        self._left, self._rng, self._keeps_known = Counter(deck), rng, keeps_known
        self._hands = [[_Back() for _ in range(size)] for size in sizes]
        self._earlier: list[list[list[_Back]]] = []
        self._handled: list[_Back] = []

    def _any_of(self, backs: list[_Back]) -> _Back:
        if not backs:
            raise Impossible
        # Where they are alike no guess is spent, so that the deal is the same as in a game with no rules.
        are_alike = len({back.barred for back in backs}) == 1
        return backs[0] if are_alike else backs[int(self._rng.random() * len(backs))]

    def _show(self, backs: list[_Back], card: Card) -> _Back:
        """The one of these that is the card."""
        if known := [back for back in backs if back.face == card]:
            return known[0]
        if self._left[card] < 1:
            raise Impossible
        back = self._any_of([back for back in backs if back.face is None and card not in back.barred])
        back.face = card
        self._left[card] -= 1
        return back

    def _face_down(self, backs: list[_Back]) -> _Back:
        candidates = [back for back in backs if back.face is None] if self._keeps_known else []
        if not (candidates := candidates or backs):
            raise Impossible
        return candidates[int(self._rng.random() * len(candidates))]

    def follow(self, handling: Handling, barred: Barred) -> None:
        self._earlier.append([hand.copy() for hand in self._hands])
        source = [_Back()] if handling.giver is None else self._hands[handling.giver]
        handled = self._show(source, handling.card) if handling.card else self._face_down(source)
        source.remove(handled)
        for back in source if barred else ():
            if back.face in barred:
                raise Impossible
            back.barred |= barred
        if handling.taker is not None:
            self._hands[handling.taker].append(handled)
        self._handled.append(handled)

    def hold(self, seat: int, hand: Sequence[Card]) -> None:
        """The seat's hand is known to be this."""
        backs = self._hands[seat].copy()
        for card in hand:
            backs.remove(self._show(backs, card))

    def fill(self) -> None:
        """Gives a face to each card that has none."""
        alike: dict[tuple[int, Barred], list[_Back]] = {}
        for seat, hand in enumerate(self._hands):
            for back in hand:
                if back.face is None:
                    alike.setdefault((seat, back.barred), []).append(back)
        needs = {key: Need(len(backs), backs[0].barred) for key, backs in alike.items()}
        for key, cards in deal_out(self._left.elements(), needs, self._rng).items():
            if len(cards) < len(alike[key]):
                raise Impossible
            for back, card in zip(alike[key], cards, strict=True):
                back.face = card

    def hands(self, before: int | None = None) -> Hands:
        """Now, or before one of the handlings."""
        backs = self._hands if before is None or before == len(self._earlier) else self._earlier[before]
        return [tuple(back.face for back in hand if back.face) for hand in backs]

    def card(self, handling: int) -> Card:
        face = self._handled[handling].face
        assert face is not None
        return face
