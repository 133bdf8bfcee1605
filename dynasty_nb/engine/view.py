"""`View`: what one seat can see of a game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import tricks
from .errors import IllegalMove, problem
from .events import Event, list_events
from .fastpath.option_cache import list_cached_options
from .hidden.knowledge import SeatKnowledge
from .hidden.sampling import sample_state
from .hooks.secrets import DealtSecret, SecretValue
from .moves import Card, Move, Secret
from .options import Option, list_options, resolve_move
from .options.trial_odds import list_tried_options
from .public_state import PublicState
from .randomness import Seed, as_seed
from .state import HIDDEN_HAND, HandsSnapshot, HiddenInfo, State

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .game import Game


class View(PublicState):
    """The public state and one seat's hand, as they stood when `game.view(seat)` was called.

    It holds no other hand or secret, no deck and no dice, and is all that a bot or a panel gets. `seat` is whose view
    it is: None for an onlooker's. Where a rule reads another seat's secret, as for `scores`, it gets a guess until the
    game is over.

    >>> game = Game(2, setup=Position(hands=[["red 5 gift"], ["red 4 city"]]))
    >>> game.play("red 5 gift")
    >>> view = game.view(1)
    >>> view.hand, view.stake, [play.strength for play in view.trick]
    (('red 4 city',), 'gift', [5])
    """

    __slots__ = ("_cached_knowledge", "_hand_sizes", "seat")

    def __init__(self, state: State, seat: int | None) -> None:
        seen = state.copy()
        self._state = seen
        self.seat = seat
        self._hand_sizes = [*map(len, state.hands)]
        self._cached_knowledge: SeatKnowledge | None = None
        seen.chance = None  # type: ignore[assignment]
        seen.hands = [HIDDEN_HAND] * state.players
        if seat is not None:
            seen.hands[seat] = state.hands[seat]
        if seat != state.to_move and state.phase == "bid":
            seen.legal = ()
        if state.hidden_info:
            _hide_other_secrets(seen, state.hidden_info, seat)
        if state.secrets and state.phase != "over":
            seen.secrets = state.secrets.as_guessed_by(seat)

    @property
    def events(self) -> list[Event]:
        """All that has happened, in order. A secret shows as "secret", unless this seat knows it."""
        return self._reveal_own_secrets(list_events(self._state.log))

    @property
    def outcomes(self) -> list[Event]:
        """The events other than the moves themselves: deals, tricks, rolls, payments and so on."""
        return self._reveal_own_secrets(list_events(self._state.log, leave_out="move"))

    def _reveal_own_secrets(self, events: list[Event]) -> list[Event]:
        state = self._state
        if self.seat is None or not (state.hidden_info or state.secrets):
            return events
        known = state.hidden_info.secrets[self.seat] if state.hidden_info else {}
        for at, event in enumerate(events):
            if type(event.detail) is Secret:
                events[at] = event.with_detail(known.get(event.detail.number, event.detail))
            elif event.kind == "secret" and event.seat == self.seat and state.secrets:
                events[at] = event.with_detail(state.secrets.dealt[event.amount].value)
        return events

    @property
    def secrets(self) -> dict[str, SecretValue]:
        """What rules have dealt to the seat with `table.deal_secret`, by name."""
        return {} if self.seat is None else self._state.secrets_of(self.seat)

    @property
    def dealt_secrets(self) -> list[DealtSecret]:
        """The same secrets, each with its `name`, its `value` and the `rule` that dealt it."""
        secrets = self._state.secrets
        return [] if secrets is None or self.seat is None else [*secrets.held_by(self.seat)]

    @property
    def revealed_secrets(self) -> list[DealtSecret]:
        """Every seat's secrets once the game is over; until then, none."""
        secrets = self._state.secrets
        return [secret for seat in self.seats for secret in secrets.held_by(seat)] if secrets and self.over else []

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
        if not state.config.hooks["stake"]:
            return state.trick[0].action if state.config.rules.action_from == "lead" else None
        stakes = set() if self.seat is None else set(tricks.actions_at_stake(state, self.seat, self.hand))
        return stakes.pop() if len(stakes) == 1 else None

    def legal_moves(self) -> list[Move]:
        """The seat's moves; none when it is not the seat's turn."""
        return [*self._state.legal] if self.seat == self._state.to_move else []

    def options(self) -> list[Option]:
        """The legal moves in the same order, each with its price, its odds and what is at stake.

        >>> view = Game(2, setup=Position(trick=["red 5 gift"], hands=[[], ["red 4 city"]])).view(1)
        >>> [(option.move, option.price, str(option.odds), option.stake) for option in view.options()]
        [('red 4 city', 0, '0', 'gift'), ('red 4 city +1', 100, '1/2', 'gift'), ('red 4 city +2', 200, '1', 'gift')]
        """
        state = self._state
        if self.seat != state.to_move:
            return []
        if state.question and state.question.asked:
            return list_tried_options(state)
        return list_cached_options(state) if state.config.has_plain_options else list_options(state)

    def refusal(self, move: Move | str) -> IllegalMove | None:
        """The error that playing this move would raise; None if it is legal.

        >>> Game().view(0).refusal("moscow").rule
        'start'
        """
        if self.seat != self._state.to_move and not self.over:
            return IllegalMove("trick", problem("not_your_turn"))
        try:
            resolve_move(self._state, move)
        except IllegalMove as refusal:
            return refusal
        return None

    def unseen(self) -> list[Card]:
        """The cards that may be in rivals' hands or left out of this deal."""
        return list(self._get_knowledge().unseen)

    def _get_knowledge(self) -> SeatKnowledge:
        if self._cached_knowledge is None:
            self._cached_knowledge = SeatKnowledge(self._state, self.seat)
        return self._cached_knowledge

    def sample(self, seed: Seed | None = 0) -> Game:
        """A game whose hidden cards, others' secrets and future dice are drawn afresh, to fit what the seat has seen.

        A card that the seat has passed stays with the player who got it, unless play has shown otherwise. The same view
        and seed give the same sample. No seed gives away the real game's cards or dice.

        >>> game = Game(3, seed=0, setup=Position(to_move=0))
        >>> sample = game.view(0).sample()
        >>> sample.hands[0] == game.hands[0], sample.hands[1] == game.hands[1]
        (True, False)
        """
        from .game import make_sample_game

        return make_sample_game(sample_from_view(self, as_seed(seed)))

    def story(self, lang: str | None = None) -> str:
        """The log as text, with the cards and secrets that the seat has seen, and no others."""
        from ..text.story import tell_story

        return tell_story(self, lang)

    def plot(self, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
        """Draws all that the seat sees on the matplotlib axes `ax`, and returns them.

        With no `ax` it makes a figure of its own, which shows as a cell's last line.
        """
        from ..render.plots import plot_view

        return plot_view(self, ax, lang)

    def __repr__(self) -> str:
        whose = "an onlooker" if self.seat is None else f"seat {self.seat}"
        return f"<View of {whose}: {self.phase}, hand {list(self.hand)}>"


def sample_from_view(view: View, seed: Seed) -> State:
    """A full state that agrees with the view."""
    return sample_state(view._state, view.seat, view.hand_sizes, view._get_knowledge(), seed)


def _hide_other_secrets(seen: State, hidden_info: HiddenInfo, seat: int | None) -> None:
    secrets = tuple([known if other == seat else {} for other, known in enumerate(hidden_info.secrets)])
    seen.hidden_info = HiddenInfo(hidden_info.secret_count, secrets, hidden_info.turns)
    if seen.question and (before := seen.question.hands_before):
        hands = tuple([hand if other == seat else HIDDEN_HAND for other, hand in enumerate(before.hands)])
        seen.question = seen.question._replace(hands_before=HandsSnapshot(hands, before.secret_count))
        if seat != seen.to_move:
            seen.legal = ()
            if asked := seen.question.asked:
                seen.question = seen.question._replace(asked=asked._replace(prompt=None))
