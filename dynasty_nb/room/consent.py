"""What needs the consent of everyone at the table, an undo and a rematch, and what everyone must be told."""

from __future__ import annotations

import time
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ..engine import error
from ..match import Match
from .people import Person
from .seating import Seating

MAX_ANNOUNCEMENTS = 3
MIN_ANNOUNCEMENT_SECONDS = 8
MAX_REQUESTS_PER_MOVE = 3  # so that nobody can pester the others by asking and withdrawing


class Announcement(NamedTuple):
    """A line for everyone, made at a `turn` of the match and a monotonic `time`. `key` is in room.toml."""

    key: str
    names: dict[str, str]
    turn: int
    time: float


@dataclass(eq=False)
class UndoRequest:
    """A `person` wants to take back the move with this index, and those in `agreed` have said yes."""

    person: Person
    move: int
    agreed: set[Person] = field(default_factory=set)


class Consent:
    """The open requests of one game. Only its `Room` changes it."""

    def __init__(self, match: Match, seating: Seating) -> None:
        self.undo_request: UndoRequest | None = None
        self.wants_rematch: set[Person] = set()
        self._match = match
        self._seating = seating
        self._request_counts: Counter[int] = Counter()  # by the index of the move
        self._announcements: deque[Announcement] = deque(maxlen=MAX_ANNOUNCEMENTS)

    @property
    def announcements(self) -> list[Announcement]:
        """The latest, for about a trick. A later one does not hide that a seat has gone to another person."""
        first_turn = self._match.turn - len(self._seating.seats)
        first_time = time.monotonic() - MIN_ANNOUNCEMENT_SECONDS
        recent = [each for each in self._announcements if each.turn >= first_turn or each.time >= first_time]
        return [each for each in recent if each is recent[-1] or each.key == "seat_to_person"]

    def announce(self, key: str, **names: str) -> None:
        """Tells everyone in the room."""
        self._announcements.append(Announcement(key, names, self._match.turn, time.monotonic()))

    def announce_seat(self, seat: int, previous_holders: list[Person]) -> None:
        """Tells everyone who has this seat now."""
        player = self._match.game.names[seat]
        person = self._seating.seats[seat].person
        if person is None:
            self.announce("seat_freed" if self._seating.seats[seat].is_free else "seat_to_bot", player=player)
        elif person in previous_holders:
            self.announce("seat_returned", player=player)
        else:
            self.announce("seat_moved" if person.name == player else "seat_to_person", player=player, name=person.name)

    def find_last_move(self, person: Person) -> int | None:
        """The index of the move that this person could ask to take back. None once the game is over."""
        seat = self._seating.find_seat(person)
        return None if seat is None or self._match.game.over else self._match.find_last_move([seat])

    def request_undo(self, person: Person) -> None:
        """Opens a request. A move that has been refused cannot be asked for again."""
        if (move := self.find_last_move(person)) is None:
            raise error("nothing_to_undo")
        if self.undo_request:
            if self.undo_request.person is not person:
                raise error("undo_pending")
        elif self._request_counts[move] >= MAX_REQUESTS_PER_MOVE:
            raise error("undo_refused")
        else:
            self._request_counts[move] += 1
            self.undo_request = UndoRequest(person, move, {person})

    def answer_undo(self, person: Person, request: UndoRequest, agrees: bool) -> None:
        """One refusal ends the request. A refusal by the person who has asked only withdraws it."""
        if request is not self.undo_request or person not in self._seating.players:
            return
        if agrees:
            request.agreed.add(person)
            return
        self.undo_request = None
        if person is not request.person:
            self._request_counts[request.move] = MAX_REQUESTS_PER_MOVE
            self.announce("undo_declined", name=person.name)

    def drop_outdated_request(self) -> None:
        """A request lapses when its person moves again or loses the seat, or the game ends."""
        if self.undo_request and self.find_last_move(self.undo_request.person) != self.undo_request.move:
            self.undo_request = None

    def undo_if_agreed(self) -> None:
        """Takes the move back, and all later ones, once everyone who has a seat has agreed."""
        self.drop_outdated_request()
        request = self.undo_request
        if request and request.agreed.issuperset(self._seating.players):
            seat = self._seating.find_seat(request.person)
            assert seat is not None
            self.undo_request = None
            self._request_counts.clear()
            self._match.undo([seat])
            self.announce("undone", name=request.person.name)

    @property
    def is_rematch_agreed(self) -> bool:
        """Whether the game is over, and everyone who would play in the next wants it."""
        players = self._seating.next_players
        return self._match.game.over and bool(players) and self.wants_rematch.issuperset(players)
