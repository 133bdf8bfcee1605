"""What one seat knows, and games that agree with it."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import TYPE_CHECKING

from .bidding import offer_cards
from .chance import Chance, Seed, stream
from .events import newest_first
from .moves import Card, Move
from .public import Public
from .state import State

if TYPE_CHECKING:
    from .game import Game


class View(Public):
    """The public state and one seat's hand. It holds no other hand, no deck and no dice."""

    __slots__ = ("_hand_sizes", "_unknown", "names", "seat")

    def __init__(self, state: State, seat: int, names: tuple[str, ...]) -> None:
        self._state = seen = state.copy()
        self.seat, self.names = seat, names
        self._hand_sizes = tuple(map(len, state.hands))
        self._unknown: tuple[list[Card], list[set[str]]] | None = None
        seen.chance = None  # type: ignore[assignment]
        seen.hands = [()] * state.players
        seen.hands[seat] = state.hands[seat]
        if seat != state.to_move and state.phase == "bid":
            seen.legal = ()

    @property
    def hand(self) -> tuple[Card, ...]:
        return self._state.hands[self.seat]

    def legal_moves(self) -> list[Move]:
        """The seat's moves; none when it is not the seat's turn."""
        return list(self._state.legal) if self.seat == self._state.to_move else []

    def unseen(self) -> list[Card]:
        """The cards that may be in rivals' hands or left out of this deal."""
        return list(self._knowledge()[0])

    def _knowledge(self) -> tuple[list[Card], list[set[str]]]:
        """The unseen cards, and the colours that each seat has shown to lack."""
        if self._unknown is None:
            state = self._state
            seen = Counter(self.hand)
            lacks: list[set[str]] = [set() for _ in self.seats]
            followers: list[tuple[int, str]] = []
            for _, kind, rule, seat, _, _, bid in newest_first(state.log):
                if kind == "deal":
                    break
                if kind in ("move", "laid") and rule in ("lead", "follow"):
                    seen[bid.card] += 1
                    followers.append((seat, bid.colour))
                    if rule == "lead":
                        for follower, colour in followers:
                            if colour != bid.colour and state.setup.rules.follow_colour:
                                lacks[follower].add(bid.colour)
                        followers = []
            self._unknown = list((Counter(state.setup.deck) - seen).elements()), lacks
        return self._unknown

    def sample(self, seed: Seed = 0) -> Game:
        """A game whose hidden cards and future dice are drawn afresh, in keeping with all that the seat has seen."""
        from .game import Game

        return Game._from_state(self._sample_state(seed), self.names)

    def _sample_state(self, seed: Seed) -> State:
        state = with_fresh_chance(self._state, seed)
        unseen, lacks = self._knowledge()
        sizes = {seat: size for seat, size in enumerate(self._hand_sizes) if seat != self.seat}
        for seat, hand in _deal_hidden(unseen, sizes, lacks, stream(seed, "hands")).items():
            state.hands[seat] = tuple(hand)
        if state.to_move != self.seat and state.phase == "bid":
            offer_cards(state, state.to_move)
        return state

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {self.phase}, hand {list(self.hand)}>"


def with_fresh_chance(state: State, seed: Seed, dice: tuple[int, ...] = ()) -> State:
    """A copy whose future rolls are `dice` and then the seed's. An unfinished action keeps the rolls it has made."""
    twin = state.copy()
    made = state.question.rolls if state.question else []
    twin.chance = Chance(seed, [*[1] * (state.rolled - len(made)), *made, *dice])
    twin.dealt = 0
    return twin


def _deal_hidden(
    unseen: list[Card], sizes: dict[int, int], lacks: list[set[str]], rng: Random
) -> dict[int, list[Card]]:
    """Deals each seat its number of cards, none of a colour that it lacks."""
    random = rng.random
    stock = sorted(unseen, key=lambda _: random())
    hands: dict[int, list[Card]] = {seat: [] for seat in sizes}

    def draw(seat: int, asked: set[int]) -> bool:
        for at, card in enumerate(stock):
            if card.colour not in lacks[seat]:
                hands[seat].append(stock.pop(at))
                return True
        # Nothing suitable is left, so take a card from a seat that can draw another.
        asked.add(seat)
        for other, hand in hands.items():
            spare = next((card for card in hand if card.colour not in lacks[seat]), None)
            if other not in asked and spare is not None and draw(other, asked):
                hand.remove(spare)
                hands[seat].append(spare)
                return True
        return False

    for seat in sorted(sizes, key=lambda seat: -len(lacks[seat])):
        for _ in range(sizes[seat]):
            draw(seat, set())
        if lacks[seat]:
            stock.sort(key=lambda _: random())  # the cards it skipped would otherwise all go to the next seat
    return hands
