"""The state of one person's view of a room."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....room import Person, Room
from ....room.consent import Announcement
from ..table.model import ReviewModel, TableModel


@dataclass
class RoomModel:
    """What the `person` has typed and found. It is kept while their page reconnects."""

    room: Room
    person: Person
    typed_name: str = ""
    origin: str | None = None  # the address that the host has chosen for the link
    dismissed: list[Announcement] = field(default_factory=list)
    table: TableModel = field(default_factory=TableModel)
    review: ReviewModel = field(default_factory=ReviewModel)
    table_key: tuple[object, ...] = ()  # what those two models are for

    def __post_init__(self) -> None:
        self.typed_name = self.person.name

    @property
    def is_host(self) -> bool:
        return self.person is self.room.seating.host

    @property
    def is_inside(self) -> bool:
        """Whether the person has given a name, and has not been removed."""
        return self.person in self.room.seating.present

    @property
    def seat(self) -> int | None:
        """The person's seat, if they have one."""
        return self.room.seating.find_seat(self.person)

    @property
    def own_seats(self) -> list[int]:
        """That seat, or else the one in which a bot is standing in for the person."""
        return [
            at for at, seat in enumerate(self.room.seating.seats) if self.person in (seat.person, seat.absent_owner)
        ]
