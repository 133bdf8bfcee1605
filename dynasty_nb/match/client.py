"""One screen's access to a match."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from ..bots.history import GameHistory, compute_history
from ..bots.incremental import Computation
from ..engine import DynastyError, View, error
from ..engine.errors import is_extra_failure, redact_rule_failure
from ..text.narrator import learner_seat
from .match import Match
from .observable import Observable

Status = Literal["over", "your_turn", "hand_over", "forced", "thinking", "slow", "stuck"]


class SeatClient(Observable):
    """What one screen may see of a match and do in it. It gives out no other seat's cards, and never the seed.

    A player's own screen holds one of the `seats`, and a spectator's holds none. A shared screen holds several, and
    shows a hand only on its owner's turn, after `hand_over`.
    """

    def __init__(self, match: Match, seats: Iterable[int] = ()) -> None:
        super().__init__()
        self.seats = tuple(seats)
        if not set(self.seats) <= set(match.people):
            raise ValueError(f"A client can hold only people's seats, which are {match.people}.")
        self._match = match
        self._at_screen = self.seats[0] if len(self.seats) == 1 else None
        self._unsubscribe = match.subscribe(self._on_change)

    def close(self) -> None:
        """Stops listening to the match, which goes on."""
        self._unsubscribe()

    def _on_change(self) -> None:
        if len(self.seats) > 1 and not self.may_move:
            self._at_screen = None
        self._notify()

    @property
    def view(self) -> View:
        """What this screen may show now."""
        game = self._match.game
        return game.public_view() if self._at_screen is None or game.over else game.view(self._at_screen)

    @property
    def static_view(self) -> View:
        """The view for a still picture. On a shared screen it has no hand, as any of the players may see it."""
        return self.view if len(self.seats) == 1 else self._match.game.public_view()

    @property
    def viewer(self) -> int | None:
        """The seat that this screen calls "you". A shared screen has one only if a player's name is "You"."""
        if len(self.seats) == 1:
            return self.seats[0]
        seat = learner_seat(self._match.game.names)
        return seat if seat in self.seats else None

    @property
    def status(self) -> Status:
        """What the match is waiting for. Another screen's forced move is "thinking", which hides its hand."""
        match = self._match
        seat = match.game.to_move
        if seat is None:
            return "over"
        if match.stuck:
            return "stuck"
        if seat not in self.seats:
            return "slow" if match.is_bot_slow else "thinking"
        if not match.waits_for_person:
            return "forced"
        return "your_turn" if seat == self._at_screen else "hand_over"

    @property
    def may_move(self) -> bool:
        """Whether the person at this screen is the one who must decide."""
        return self.status == "your_turn"

    @property
    def turn(self) -> int:
        """The number of the position that `view` shows now. Pass it to `play` with the move."""
        return self._match.turn

    @property
    def move_count(self) -> int:
        """How many moves have been played."""
        return len(self._match.game.moves)

    def compute_history(self) -> Computation[GameHistory]:
        """The chances to win and the turning points of the game so far, which any screen may see."""
        return compute_history(self._match.game.copy())

    @property
    def is_practice(self) -> bool:
        """Whether a player may know future dice rolls, as after an undo."""
        return self._match.practice

    @property
    def problem(self) -> DynastyError | None:
        """Why a bot has not moved, or else a warning about a user's rule."""
        stuck = self._match.stuck
        return self._redact(stuck) if stuck else self._match.rule_warning

    def _redact(self, failure: DynastyError) -> DynastyError:
        """A rule's exception may quote a hidden card, so only a screen that holds every person gets its text.

        In a hosted match none does.
        """
        if is_extra_failure(failure) and (self._match.is_hosted or set(self.seats) != set(self._match.people)):
            return redact_rule_failure(failure)
        return failure

    @property
    def save_failure(self) -> DynastyError | None:
        """Why the last autosave failed."""
        return self._match.autosaver.failure

    def play(self, move: str, turn: int) -> None:
        """Plays the move of the person at the screen, chosen while `turn` was shown."""
        if self._at_screen is None:
            raise error("outdated" if self.refresh() or turn != self.turn else "not_your_turn")
        try:
            self._match.submit(self._at_screen, move, turn)
        except DynastyError as failure:
            raise self._redact(failure) from None

    @property
    def allows_hints(self) -> bool:
        """Whether the person at this screen may ask the coach."""
        return True

    @property
    def can_undo(self) -> bool:
        """Whether `request_undo` would succeed."""
        return self._match.can_undo(self.seats)

    def request_undo(self) -> None:
        """Takes back this screen's last decision. It is refused once a person at another screen has moved."""
        self._match.undo(self.seats)

    def refresh(self) -> bool:
        """Picks up any moves that a notebook cell has played on the game directly. Returns whether there were any."""
        return self._match.catch_up()

    def hand_over(self) -> None:
        """Shows the hand of the person to move, who has confirmed that they are at this shared screen."""
        seat = self._match.game.to_move
        if seat in self.seats and self.status == "hand_over":
            self._at_screen = seat
            self._notify()

    def hide_hand(self) -> None:
        """Hides the hand on a shared screen. Call it when another person may have come to the screen."""
        if len(self.seats) > 1 and self._at_screen is not None:
            self._at_screen = None
            self._notify()

    @property
    def auto(self) -> bool:
        """Whether the forced moves of this screen's seats are played automatically."""
        return not self._match.auto_seats.isdisjoint(self.seats)

    @auto.setter
    def auto(self, is_on: bool) -> None:
        self._match.set_auto(self.seats, is_on)

    @property
    def controls_bots(self) -> bool:
        """Whether this screen may delay or replace the bots. A spectator may only if no person is playing."""
        return bool(self.seats) or not self._match.people

    @property
    def sets_pace(self) -> bool:
        """Whether this screen may change the `pace`."""
        return self.controls_bots

    @property
    def pace(self) -> float:
        """The seconds that a bot waits before it moves. All screens share this setting."""
        return self._match.pace

    @pace.setter
    def pace(self, seconds: float) -> None:
        if self.sets_pace:
            self._match.pace = seconds

    def stand_in(self) -> None:
        """Lets "steady" move for a bot that is stuck or slow."""
        if self.controls_bots:
            self._match.stand_in()

    def hold_bots(self, seconds: float) -> None:
        """Asks for time to show the last change before a bot moves. The longest request of any screen counts."""
        if self.controls_bots:
            self._match.animation_delay = max(self._match.animation_delay, seconds)

    def release_bots(self) -> None:
        """Cancels `hold_bots` and calls the listeners, which may ask for time again."""
        if self.controls_bots:
            self._match.restart_wait()
        else:
            self._notify()
