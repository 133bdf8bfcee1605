"""What one seat knows, and games that agree with it."""

from __future__ import annotations

from collections import Counter
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from . import tricks
from .chance import ImaginedChance, Seed, as_seed, stream
from .errors import IllegalMove, problem
from .events import newest_first
from .flow import offer_cards
from .moves import Card, Move
from .options import Option, options_in, understand
from .public import Public
from .state import State

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .game import Game


class _Knowledge(NamedTuple):
    unseen: list[Card]
    lacks: list[set[str]]  # for each seat, the colours that it has shown to lack


class View(Public):
    """The public state and one seat's hand, as they stood when `game.view(seat)` was called.

    It holds no other hand, no deck and no dice, and is all that a bot or a panel gets. `names` are the players', and
    `seat` is whose view it is: None for an onlooker's.

    >>> game = Game(2, setup=Position(hands=[["red 5 gift"], ["red 4 city"]]))
    >>> game.play("red 5 gift")
    >>> view = game.view(1)
    >>> view.hand, view.stake, [play.strength for play in view.trick]
    (('red 4 city',), 'gift', [5])
    """

    __slots__ = ("_hand_sizes", "_known", "names", "seat")

    def __init__(self, state: State, seat: int | None, names: tuple[str, ...]) -> None:
        self._state = seen = state.copy()
        self.seat, self.names = seat, names
        self._hand_sizes = [*map(len, state.hands)]
        self._known: _Knowledge | None = None
        seen.chance = None  # type: ignore[assignment]
        seen.hands = [()] * state.players
        if seat is not None:
            seen.hands[seat] = state.hands[seat]
        if seat != state.to_move and state.phase == "bid":
            seen.legal = ()

    @property
    def hand(self) -> tuple[Card, ...]:
        """The seat's cards."""
        return () if self.seat is None else self._state.hands[self.seat]

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return tuple(self._hand_sizes)

    @property
    def still_to_play(self) -> int:
        """How many seats have yet to play a card into this trick."""
        return self._state.players - len(self._state.trick)

    @property
    def leading(self) -> tuple[int, ...]:
        """The seats whose cards are the strongest on the table so far, in the order of play."""
        state = self._state
        return tricks.leading_seats(state.strengths, state.leader, state.players)

    @property
    def stake(self) -> str | None:
        """The action that the seat carries out if it wins this trick. None while that depends on the card it plays."""
        state = self._state
        own = [play.card for play in self.trick if play.seat == self.seat]
        if own or (state.trick and state.setup.rules.action_from == "lead"):
            return tricks.action_at_stake(state, own[0] if own else state.trick[0])
        return None

    def legal_moves(self) -> list[Move]:
        """The seat's moves; none when it is not the seat's turn."""
        return [*self._state.legal] if self.seat == self._state.to_move else []

    def options(self) -> list[Option]:
        """The legal moves in the same order, each with its price, its odds and what is at stake.

        >>> view = Game(2, setup=Position(trick=["red 5 gift"], hands=[[], ["red 4 city"]])).view(1)
        >>> [(option.move, option.price, str(option.odds), option.stake) for option in view.options()]
        [('red 4 city', 0, '0', 'gift'), ('red 4 city +1', 100, '1/2', 'gift'), ('red 4 city +2', 200, '1', 'gift')]
        """
        return options_in(self._state) if self.seat == self._state.to_move else []

    def refusal(self, move: Move | str) -> IllegalMove | None:
        """The error that playing this move would raise; None if it is legal.

        >>> Game().view(0).refusal("moscow").rule
        'start'
        """
        if self.seat != self._state.to_move and not self.over:
            return IllegalMove("trick", problem("not_your_turn"))
        try:
            understand(self._state, move)
        except IllegalMove as refusal:
            return refusal
        return None

    def unseen(self) -> list[Card]:
        """The cards that may be in rivals' hands or left out of this deal."""
        return list(self._knowledge().unseen)

    def _knowledge(self) -> _Knowledge:
        if self._known is None:
            self._known = self._worked_out()
        return self._known

    def _worked_out(self) -> _Knowledge:
        state, seen = self._state, Counter(self.hand)
        lacks: list[set[str]] = [set() for _ in self.seats]
        discarders: list[int] = []
        for event in newest_first(state.log):
            if event.kind == "deal":
                break
            if event.counted is None:
                continue
            seen[event.detail.card] += 1
            if not event.counted and state.setup.rules.follow_colour:
                discarders.append(event.seat or 0)
            if event.rule == "lead":
                while discarders:
                    lacks[discarders.pop()].add(event.detail.colour)
        return _Knowledge(list((Counter(state.setup.deck) - seen).elements()), lacks)

    def sample(self, seed: Seed | None = 0) -> Game:
        """A game whose hidden cards and future dice are drawn afresh, in keeping with all that the seat has seen.

        The same view and seed give the same sample. No seed gives away the real game's cards or dice.

        >>> game = Game(3, seed=0, setup=Position(to_move=0))
        >>> sample = game.view(0).sample()
        >>> sample.hands[0] == game.hands[0], sample.hands[1] == game.hands[1]
        (True, False)
        """
        from .game import Game

        return Game._sampled(self._sample_state(as_seed(seed)), self.names)

    def _sample_state(self, seed: Seed) -> State:
        state = with_imagined_chance(self._state, seed)
        sizes = {seat: size for seat, size in enumerate(self.hand_sizes) if seat != self.seat}
        for seat, hand in _deal_hidden(self._knowledge(), sizes, stream(seed, "hands")).items():
            state.hands[seat] = tuple(hand)
        if state.to_move != self.seat and state.phase == "bid":
            offer_cards(state, state.to_move)
        return state

    def plot(self, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
        """Draws all that the seat sees on the matplotlib axes `ax`, and returns them.

        With no `ax` it makes a figure of its own, which shows as a cell's last line.
        """
        from ..draw.plots import plot_view

        return plot_view(self, ax, lang)

    def __repr__(self) -> str:
        whose = "an onlooker" if self.seat is None else f"seat {self.seat}"
        return f"<View of {whose}: {self.phase}, hand {list(self.hand)}>"


def with_imagined_chance(state: State, seed: Seed, dice: tuple[int, ...] = (), *, resuming: bool = True) -> State:
    """A copy whose future rolls are `dice` and then the seed's. If `resuming`, an open action keeps its rolls."""
    twin = state.copy()
    made = state.question.rolls if state.question and resuming else []
    twin.chance = ImaginedChance(seed, [*[1] * (state.rolled - len(made)), *made, *dice])
    twin.dealt = 0
    return twin


def _deal_hidden(known: _Knowledge, sizes: dict[int, int], rng: Random) -> dict[int, list[Card]]:
    """Deals each seat its number of cards, none of a colour that it lacks."""
    lacks, at_random = known.lacks, partial(next, iter(rng.random, None))  # a key that runs no Python code
    stock = sorted(known.unseen, key=at_random)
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
            stock.sort(key=at_random)  # the cards it skipped would otherwise all go to the next seat
    return hands
