"""Who is in a room, and who sits where."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..bots.factory import get_bot_name
from ..engine import error
from ..files.saves import SaveMetadata
from ..match.seats import SeatOccupant, is_custom_bot, restore_seats
from .people import Person, Seat
from .setup import RoomSetup
from .store import PersonRecord, SeatRecord

MAX_GUESTS = 24


@dataclass(eq=False)
class Seating:
    """The `people`, of whom the first is the host, and the `seats`. Only its `Room` changes it."""

    people: list[Person]
    seats: list[Seat] = field(default_factory=list)
    absent_bots: dict[int, str] = field(default_factory=dict)  # by seat, the users' bots that ours have had to replace

    @staticmethod
    def from_records(
        people: Sequence[PersonRecord], seats: Sequence[SeatRecord], known_bots: Sequence[SeatOccupant]
    ) -> Seating:
        """The seating as it was stored. A user's bot is looked up by name in `known_bots`."""
        everyone = [Person(**each.model_dump()) for each in people]
        bots, absent = _find_bots(seats, known_bots)
        restored = []
        for seat, bot in zip(seats, bots, strict=True):
            owner = None if seat.person is None else everyone[seat.person]
            restored.append(
                Seat(seat.label, person=owner) if bot is None else Seat(seat.label, bot, absent_owner=owner)
            )
        return Seating(everyone, restored, absent)

    def people_records(self) -> list[PersonRecord]:
        """The people, to be stored."""
        return [
            PersonRecord(**{name: getattr(each, name) for name in PersonRecord.model_fields}) for each in self.people
        ]

    def seat_records(self) -> list[SeatRecord]:
        """The seats, to be stored. They keep the names of absent bots, so that these can get their seats back."""
        return [
            SeatRecord(
                label=seat.label,
                bot=None if seat.bot is None else self.absent_bots.get(at, get_bot_name(seat.bot)),
                is_own_bot=is_custom_bot(seat.bot) or at in self.absent_bots,
                person=self.people.index(owner) if (owner := seat.person or seat.absent_owner) else None,
            )
            for at, seat in enumerate(self.seats)
        ]

    def find_new_bots(self, known_bots: Sequence[SeatOccupant]) -> dict[int, SeatOccupant]:
        """By seat, those of the `known_bots` that have the name of a user's bot there, and are another object."""
        records = self.seat_records()
        bots, absent = _find_bots(records, known_bots)
        return {
            at: bot
            for at, bot in enumerate(bots)
            if records[at].is_own_bot and at not in absent and bot is not self.seats[at].bot
        }

    @property
    def host(self) -> Person:
        return self.people[0]

    @property
    def present(self) -> list[Person]:
        """The host, and the guests who have not been removed."""
        return [person for person in self.people if not person.is_removed]

    @property
    def players(self) -> list[Person]:
        """The people who have a seat."""
        return [seat.person for seat in self.seats if seat.person]

    @property
    def next_players(self) -> list[Person]:
        """Those, and the connected people for whom a bot is standing in."""
        return self.players + [owner for seat in self.seats if (owner := seat.absent_owner) and owner.pages]

    def return_seats(self) -> None:
        """After a game, a bot that has stood in keeps the seat only if its owner has gone."""
        for seat in self.seats:
            if seat.absent_owner and seat.absent_owner.pages:
                seat.bot = None
                seat.person = seat.absent_owner
            seat.absent_owner = None

    @property
    def watchers(self) -> list[Person]:
        """The guests who have no seat."""
        return [person for person in self.present[1:] if person not in self.players]

    @property
    def is_full(self) -> bool:
        """Whether every seat is taken."""
        return not any(seat.is_free for seat in self.seats)

    def find_seat(self, person: Person) -> int | None:
        """The number of the person's seat, if they have one."""
        return next((at for at, seat in enumerate(self.seats) if seat.person is person), None)

    def admit(self, person: Person) -> None:
        """Adds a guest, or lets a removed one back in."""
        if len(self.present) > MAX_GUESTS:
            raise error("room_full", limit=MAX_GUESTS)
        person.is_removed = False
        if person not in self.people:
            self.people.append(person)
        removed = [each for each in self.people if each.is_removed]
        if len(removed) > MAX_GUESTS:
            self.people.remove(removed[0])

    def unseat(self, person: Person) -> None:
        """Frees the person's seat, if they have one."""
        for seat in self.seats:
            if seat.person is person:
                seat.person = None
            if seat.absent_owner is person:
                seat.absent_owner = None

    def lay_out(self, setup: RoomSetup) -> None:
        """Replaces the seats with the setup's. A guest who had a seat gets the one with their name, or else any."""
        waiting = [person for person in self.players if person is not self.host]
        self.seats = [Seat(label, bot) for label, bot in zip(setup.labels, setup.bots, strict=True)]
        self.absent_bots = {}
        if setup.host_seat is not None:
            self.host.name = self.seats[setup.host_seat].label or self.host.name
            self.seats[setup.host_seat].person = self.host
        for needs_own_name in (True, False):
            for seat in (seat for seat in self.seats if seat.is_free):
                seat.person = next((each for each in waiting if not needs_own_name or each.name == seat.label), None)
                waiting = [each for each in waiting if each is not seat.person]


def _find_bots(
    seats: Sequence[SeatRecord], known_bots: Sequence[SeatOccupant]
) -> tuple[list[SeatOccupant], dict[int, str]]:
    own = [at for at, seat in enumerate(seats) if seat.is_own_bot]
    return restore_seats(SaveMetadata(bots=[seat.bot for seat in seats], own_bots=own), len(seats), known_bots)
