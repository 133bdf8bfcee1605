"""What one seat knows, and games that agree with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from . import tricks
from .chance import Seed, as_seed
from .errors import IllegalMove, problem
from .events import Event, unroll
from .flow import STEPS
from .hidden.knowledge import Knowledge
from .hidden.sampling import sampled
from .moves import Card, Move, Secret
from .options import Option, options_in, trick_options, understand
from .public import Public
from .state import UNSEEN, CardsBefore, Clues, State

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .game import Game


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
        self._known: Knowledge | None = None
        seen.chance = None  # type: ignore[assignment]
        seen.hands = [UNSEEN] * state.players
        if seat is not None:
            seen.hands[seat] = state.hands[seat]
        if seat != state.to_move and state.phase == "bid":
            seen.legal = ()
        if state.clues:
            _keep_to_own_secrets(seen, state.clues, seat)

    @property
    def events(self) -> list[Event]:
        """All that has happened, in order. Of the cards passed or picked in secret, it names the seat's own."""
        return self._with_own_secrets(unroll(self._state.log))

    @property
    def outcomes(self) -> list[Event]:
        """The events other than the moves themselves: deals, tricks, rolls, payments and so on."""
        return self._with_own_secrets(unroll(self._state.log, leave_out="move"))

    def _with_own_secrets(self, events: list[Event]) -> list[Event]:
        if self._state.clues is None or self.seat is None:
            return events
        known = self._state.clues.secrets[self.seat]
        return [
            event._replace(detail=known.get(event.detail.number, event.detail))
            if type(event.detail) is Secret
            else event
            for event in events
        ]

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
        if not state.trick:
            return None
        for play in self.trick:
            if play.seat == self.seat:
                return tricks.action_at_stake(state, play.seat, play.move)
        if self.seat is not None and state.setup.hooks["stake"]:
            stakes = set(tricks.stakes(state, self.seat, self.hand))
            return stakes.pop() if len(stakes) == 1 else None
        return tricks.action_at_stake(state, state.leader, state.trick[0]) if state.setup.usual_stakes else None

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

    def _knowledge(self) -> Knowledge:
        if self._known is None:
            self._known = Knowledge(self._state, self.seat)
        return self._known

    def sample(self, seed: Seed | None = 0) -> Game:
        """A game whose hidden cards and future dice are drawn afresh, in keeping with all that the seat has seen.

        A card that the seat has passed stays with its taker, unless the play has shown otherwise. The same view and
        seed give the same sample. No seed gives away the real game's cards or dice.

        >>> game = Game(3, seed=0, setup=Position(to_move=0))
        >>> sample = game.view(0).sample()
        >>> sample.hands[0] == game.hands[0], sample.hands[1] == game.hands[1]
        (True, False)
        """
        from .game import Game

        return Game._sampled(self._sample_state(as_seed(seed)), self.names)

    def _sample_state(self, seed: Seed) -> State:
        return sampled(self._state, self.seat, self.hand_sizes, self._knowledge(), seed)

    def plot(self, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
        """Draws all that the seat sees on the matplotlib axes `ax`, and returns them.

        With no `ax` it makes a figure of its own, which shows as a cell's last line.
        """
        from ..draw.plots import plot_view

        return plot_view(self, ax, lang)

    def __repr__(self) -> str:
        whose = "an onlooker" if self.seat is None else f"seat {self.seat}"
        return f"<View of {whose}: {self.phase}, hand {list(self.hand)}>"


class Glance(View):
    """The view of whoever is to move, which follows the game and copies nothing.

    Nothing is taken out of it, so it is only for our own bots, and only where they imagine no cards or dice.
    """

    __slots__ = ()

    def __init__(self, game: Game) -> None:
        self._state, self.seat, self.names = game._state, game.to_move, game.names

    def play_out(self, choosers: Sequence[Callable[[View], Any]], last_trick: int) -> None:
        """Plays on to the end, or until that trick's action is done. Only for a game that runs no user's code.

        Nothing is checked, so each seat's chooser must return one of the very moves that are on offer.
        """
        state = self._state
        while (phase := state.phase) != "over" and (state.tricks < last_trick or phase == "target"):
            self.seat = seat = state.to_move
            STEPS[phase](state, choosers[seat](self))


# For bots that remember what they have worked out. Each reads a view at the least cost.
moves_on_offer: Callable[[View], tuple[Any, ...]] = attrgetter("_state.legal")


def board_of(view: View) -> object:
    """All that the built-in actions depend on, but for the coins. It is equal for views that agree in that."""
    state = view._state
    return state.realms, state.markers, state.yarlyk, state.time, state.battles


Contest = tuple[
    object,  # equal wherever equal cards have equal prices, odds and strengths
    Iterable[Any],  # the cards that may be played
    str | None,  # the action at stake; None if that is each card's own
    int,  # how many seats play later
    int,  # the size of the hand
    int,  # the seat
    int,  # the last rival with the best card so far, or else the next to play
    int,  # the seat's coins
]
_is_raised = attrgetter("points")


def contest_in(view: View) -> Contest | None:
    """Where no user's rule has a say in tricks. None unless the seat has a choice of bids, and one of them counts."""
    state = view._state
    legal: tuple[Any, ...] = state.legal
    if state.phase != "bid" or len(legal) == 1:
        return None
    seat, trick, players = state.to_move, state.trick, state.players
    hand, coins = state.hands[seat], state.coins[seat]
    if not trick:
        return len(hand), hand, None, players - 1, len(hand), seat, (seat + 1) % players, coins
    led = trick[0]
    if legal[0].colour != led.colour:  # cards that count come first
        return None
    situation, to_come, place = _situation(led.colour, state.strengths, players, len(hand))
    stake, rival = led.action if state.setup.usual_stakes else None, (state.leader + place) % players
    return situation, filterfalse(_is_raised, legal), stake, to_come, len(hand), seat, rival, coins


@lru_cache(maxsize=1 << 14)
def _situation(colour: str, strengths: tricks.Strengths, players: int, hand_size: int) -> tuple[object, int, int]:
    to_come = players - 1 - len(strengths)
    situation = (colour, tricks.best_of(strengths), to_come, hand_size if to_come else min(hand_size, 2))
    return situation, to_come, tricks.strongest(strengths)[-1]


def ways_to_play(view: View, card: Card) -> list[Option]:
    """The options for a card of the seat's hand with each of its raises, whether or not the seat can pay."""
    state = view._state
    counts = tricks.strength_now(state, state.to_move, card) is not None
    return trick_options(state, state.setup.every_raise[card] if counts else (card,))


def _keep_to_own_secrets(seen: State, clues: Clues, seat: int | None) -> None:
    secrets = tuple([known if other == seat else {} for other, known in enumerate(clues.secrets)])
    seen.clues = Clues(clues.count_so_far, secrets, clues.turns)
    if seen.question and (before := seen.question.cards):
        hands = tuple([hand if other == seat else UNSEEN for other, hand in enumerate(before.hands)])
        seen.question = seen.question._replace(cards=CardsBefore(hands, before.secrets))
        if seat != seen.to_move:
            seen.legal = ()
