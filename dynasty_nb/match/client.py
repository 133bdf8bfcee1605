"""One screen's access to a match."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from ..engine.errors import DynastyError, error
from ..engine.view import View
from ..text.narrator import learner_seat
from .jobs import Callback
from .listeners import Listeners
from .match import Match

Status = Literal["over", "your_turn", "hand_over", "forced", "thinking", "slow", "stuck"]


class SeatClient:
    """What one screen may see of a match and do in it. It gives out no other seat's cards, and never the seed.

    A player's own screen holds one of the `seats`, and a spectator's holds none. A shared screen holds several, and
    shows a hand only on its owner's turn, after `hand_over`.
    """

    def __init__(self, match: Match, seats: Iterable[int] = ()) -> None:
        self.seats = tuple(seats)
        if not set(self.seats) <= set(match.people):
            raise ValueError(f"A client can hold only people's seats, which are {match.people}.")
        self._match = match
        self._at_screen = self.seats[0] if len(self.seats) == 1 else None
        self._listeners = Listeners()
        self._unsubscribe = match.subscribe(self._on_change)

    def subscribe(self, listener: Callback) -> Callback:
        """Calls `listener`, with no arguments, after each change. Returns the function that unsubscribes it."""
        return self._listeners.add(listener)

    def close(self) -> None:
        """Stops listening to the match, which goes on."""
        self._unsubscribe()

    def _on_change(self) -> None:
        if len(self.seats) > 1 and not self.may_move:
            self._at_screen = None
        self._listeners.notify()

    @property
    def view(self) -> View:
        """What this screen may show now."""
        game = self._match.game
        return game.public_view() if self._at_screen is None or game.over else game.view(self._at_screen)

    @property
    def lasting_view(self) -> View:
        """For a picture that stays on the screen, and so may be seen by any of its seats."""
        return self.view if len(self.seats) == 1 else self._match.game.public_view()

    @property
    def viewer(self) -> int | None:
        """The seat that this screen calls "you". On a shared screen, only one that chose to be called so."""
        if len(self.seats) == 1:
            return self.seats[0]
        seat = learner_seat(self._match.game.names)
        return seat if seat in self.seats else None

    @property
    def status(self) -> Status:
        """What the match is waiting for. That another screen's move is forced is not told."""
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
        """Pass it to `play`, with a move that was chosen from the present `view`."""
        return self._match.turn

    @property
    def move_count(self) -> int:
        return len(self._match.game.moves)

    @property
    def is_practice(self) -> bool:
        """Whether the dice have been seen, as after an undo."""
        return self._match.practice

    @property
    def problem(self) -> DynastyError | None:
        """Why a bot has not moved, or else a warning about a user's rule."""
        return self._match.stuck or self._match.rule_warning

    @property
    def save_failure(self) -> DynastyError | None:
        """Why the last autosave failed."""
        return self._match.unsaved

    def play(self, move: str, turn: int) -> None:
        """Plays the move of the person at the screen, chosen while `turn` was shown."""
        if self._at_screen is None:
            raise error("outdated" if self.refresh() or turn != self.turn else "not_your_turn")
        self._match.submit(self._at_screen, move, turn)

    @property
    def can_undo(self) -> bool:
        return self._match.can_undo(self.seats)

    def request_undo(self) -> None:
        """Takes back this screen's last decision. It is refused once a person at another screen has moved."""
        self._match.undo(self.seats)

    def refresh(self) -> bool:
        """Notices moves that a cell has made on the game itself. True if there were any."""
        return self._match.catch_up()

    def hand_over(self) -> None:
        """The person to move says that they are the one at this shared screen."""
        if self.status == "hand_over":
            self._at_screen = self._match.game.to_move
            self._listeners.notify()

    def hide_hand(self) -> None:
        """For when a shared screen has shown something else, as it may have changed hands meanwhile."""
        if len(self.seats) > 1 and self._at_screen is not None:
            self._at_screen = None
            self._listeners.notify()

    @property
    def auto(self) -> bool:
        """Whether the forced moves of these seats play themselves."""
        return not self._match.auto_seats.isdisjoint(self.seats)

    @auto.setter
    def auto(self, is_on: bool) -> None:
        self._match.set_auto(self.seats, is_on)

    @property
    def controls_bots(self) -> bool:
        """Whether it may set the pace and call a stand-in. A spectator may only where no person plays."""
        return bool(self.seats) or not self._match.people

    @property
    def pace(self) -> float:
        """The seconds that a bot waits. All screens share it."""
        return self._match.pace

    @pace.setter
    def pace(self, seconds: float) -> None:
        if self.controls_bots:
            self._match.pace = seconds

    def stand_in(self) -> None:
        """Lets "steady" move for a bot that is stuck or slow."""
        if self.controls_bots:
            self._match.stand_in()

    def hold_bots(self, seconds: float) -> None:
        """Asks for time to show the last change before a bot moves. The longest request of any screen counts."""
        if self.controls_bots:
            self._match.linger = max(self._match.linger, seconds)

    def release_bots(self) -> None:
        """Withdraws that request. The listeners are called, and may make another."""
        self._match.restart_wait()
