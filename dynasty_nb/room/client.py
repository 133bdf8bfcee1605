"""One person's access to the match in a room."""

from __future__ import annotations

from ..bots.history import GameHistory
from ..bots.incremental import Computation
from ..engine import DynastyError, error
from ..engine.errors import is_extra_failure
from ..match import SeatClient
from ..match.jobs import Job, JobRunner
from ..workspace import file_watcher
from .people import Person
from .room import Room

MAX_PROMPT_WATCHERS = 3  # if more pages are watching, they are redrawn after the players' have been answered


class RoomClient(SeatClient):
    """Holds the seat that the `person` has now, unless it `is_public`. Make a new one when that seat changes."""

    def __init__(self, room: Room, person: Person, is_public: bool = False) -> None:
        assert room.match is not None
        seat = None if is_public else room.seating.find_seat(person)
        super().__init__(room.match, [] if seat is None else [seat])
        self._room = room
        self._person = person
        self._is_host = person is room.seating.host
        self._allows_hints = room.allows_hints
        self._is_redraw_due = False
        self._runner = JobRunner(lambda finish: finish(), room.loop)
        self._unsubscribe_from_room = room.subscribe(self._on_room_change)

    def close(self) -> None:
        """Stops listening to the match and the room."""
        super().close()
        self._unsubscribe_from_room()
        self._runner.stop()

    def _is_crowded(self) -> bool:
        return sum(person.pages for person in self._room.seating.watchers) > MAX_PROMPT_WATCHERS

    def _on_change(self) -> None:
        if self._is_host or self.seats or not self._is_crowded():
            super()._on_change()
        elif not self._is_redraw_due:
            self._is_redraw_due = True
            self._runner.start(Job(self._redraw(), bool))

    def _redraw(self) -> Computation[None]:
        """As a job, it takes turns with the others on the loop, and a player's click can come between."""
        with file_watcher.lock:
            self._is_redraw_due = False
            self._notify()
        yield None

    def _on_room_change(self) -> None:
        """A table that is redrawn forgets the selected card, so the room's other changes are not passed on."""
        if self._allows_hints != self._room.allows_hints:
            self._allows_hints = self._room.allows_hints
            self._notify()

    @property
    def allows_hints(self) -> bool:
        """Only if the host has allowed them."""
        return bool(self.seats) and self._room.allows_hints

    @property
    def controls_bots(self) -> bool:
        """The host does, and the players unless a rule has failed, which no other bot could mend."""
        stuck = self._match.stuck
        return self._is_host or (bool(self.seats) and not (stuck and is_extra_failure(stuck)))

    @property
    def sets_pace(self) -> bool:
        """Only the host does."""
        return self._is_host

    @property
    def problem(self) -> DynastyError | None:
        """For a guest, only that the game has stopped: the details quote the host's code."""
        if self._is_host:
            return super().problem
        return error("room_game_stopped") if self._match.stuck else None

    @property
    def save_failure(self) -> DynastyError | None:
        """Only for the host, as it names a file."""
        return super().save_failure if self._is_host else None

    def play(self, move: str, turn: int) -> None:
        """Plays the move, if the person still has this seat. If a rule fails, the host is shown where."""
        room = self._room
        if room.is_closed or room.match is not self._match or (room.seating.find_seat(self._person),) != self.seats:
            raise error("outdated")
        try:
            super().play(move, turn)
        except DynastyError as failure:
            if is_extra_failure(failure) and not self._is_host:
                room.report_problem(failure)
            raise
        room.report_problem(None)

    @property
    def can_undo(self) -> bool:
        """Whether there is a move that the others could let this person take back."""
        return not self._match.game.over and super().can_undo

    def request_undo(self) -> None:
        """Asks the other people at the table."""
        self._room.request_undo(self._person)

    def compute_history(self) -> Computation[GameHistory]:
        """The history, without the move that a decision is compared with: it may be a card that nobody else saw."""
        shared = self._room.history
        history = yield from (shared.join() if shared else super().compute_history())
        points = [
            point if point.decision and point.decision.seat in self.seats else point._replace(alternative=None)
            for point in history.turning_points
        ]
        return history._replace(turning_points=points)
