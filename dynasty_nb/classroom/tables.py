"""One round of games: the class at tables of one size, with the same deals at each."""

from __future__ import annotations

import math
import random
import secrets
from asyncio import AbstractEventLoop
from collections.abc import Sequence
from functools import partial

from ..engine import DynastyError, Edition, error
from ..match.jobs import Callback, Job, JobRunner
from ..room import Person, Room, RoomSetup, RoomStore
from ..room.room import FILLING_BOT
from ..workspace import Workspace, file_watcher
from .comparison import RULE_CHOICES, USUAL_RULES, Spread, compute_bot_games, measure_game
from .pupil import Pupil
from .store import RoundRecord, SeatResult, TableRecord


def plan_round(pupil_count: int, size: int, other_rule: str) -> RoundRecord:
    """As few tables as will do. Every second one has the `other_rule`, and with one there are at least two."""
    if other_rule != USUAL_RULES and pupil_count < 2:
        raise error("class_too_small")
    count = max(math.ceil(pupil_count / size), 1 if other_rule == USUAL_RULES else 2)
    tables = [TableRecord(rule=other_rule if number % 2 else USUAL_RULES) for number in range(count)]
    return RoundRecord(seed=secrets.randbits(63), size=size, tables=tables)


def _run_locked(action: Callback) -> None:
    with file_watcher.lock:
        action()


class Tables:
    """The round's `rooms`, by the index of their table. Only its `Classroom` changes it.

    Each room has a `Person` of its own for each of its pupils, whose token is the pupil's id. `on_change` is called
    when the `record` has something new to store.
    """

    def __init__(
        self, record: RoundRecord, workspace: Workspace, lang: str, loop: AbstractEventLoop | None, on_change: Callback
    ) -> None:
        self.record = record
        self.rooms: dict[int, Room] = {}
        self.problem: DynastyError | None = None  # why a game could not be continued
        self._workspace = workspace
        self._lang = lang
        self._loop = loop
        self._on_change = on_change
        self._runner = JobRunner(_run_locked, loop)

    def _open_room(self, store: RoomStore, table: TableRecord) -> Room:
        size = self.record.size
        rules = RULE_CHOICES[table.rule]
        setup = RoomSetup([None] * size, [""] * size, None, rules, Edition.short(), self._lang, self.record.seed)
        return Room(setup, store, list, self._loop)

    def _make_store(self, index: int) -> RoomStore:
        """A table is not served by itself, so its number takes the place of a port."""
        return RoomStore(self._workspace, index + 1)

    def _follow(self, index: int, room: Room) -> None:
        self.rooms[index] = room
        room.subscribe(partial(self._copy_result, index))
        self._copy_result(index)

    def start(self, pupils: Sequence[Pupil]) -> None:
        """Seats the pupils at random and evenly, with bots in the seats that are left, and starts the games."""
        shuffled = random.SystemRandom().sample(pupils, len(pupils))
        for index, table in enumerate(self.record.tables):
            room = self._open_room(self._make_store(index), table)
            for seat, pupil in enumerate(shuffled[index :: len(self.record.tables)]):
                room.join(Person(pupil.id, pupil.lang, pages=pupil.pages), pupil.name, seat)
            room.start()
            self._follow(index, room)

    def resume(self) -> None:
        """Goes on with the games that were stored."""
        for index, table in enumerate(self.record.tables):
            try:
                if not (store := self._make_store(index)).has_expired:
                    room = self._open_room(store, table)
                    self.problem = self.problem or room.problem
                    if room.match:
                        self._follow(index, room)
            except DynastyError as failure:
                self.problem = failure

    def start_bot_games(self) -> None:
        """Plays in the background the bots' games that the record lacks."""
        for rule in self.record.rules:
            if rule not in self.record.bots:
                self._runner.start(Job(compute_bot_games(rule, self.record.size), partial(self._add_bot_games, rule)))

    def _add_bot_games(self, rule: str, spreads: dict[str, Spread]) -> None:
        self.record.bots[rule] = spreads
        self._on_change()

    def _copy_result(self, index: int) -> None:
        room = self.rooms[index]
        assert room.match is not None
        game = room.match.game
        table = self.record.tables[index]
        table.tricks = game.tricks
        table.seats = [
            SeatResult(
                pupil=owner.token if (owner := seat.person or seat.absent_owner) else None,
                has_bot=seat.bot is not None,
                coins=game.coins[at],
                is_winner=at in game.winners,
            )
            for at, seat in enumerate(room.seating.seats)
        ]
        if game.over and table.measures is None:
            table.measures = measure_game(game)
            self._on_change()

    @property
    def unfinished(self) -> list[Room]:
        """The rooms whose games are going on."""
        return [room for room in self.rooms.values() if room.match and not room.match.game.over]

    def find_place(self, pupil: Pupil) -> tuple[int, Person] | None:
        """The index of the pupil's table, and who they are there."""
        found = ((index, room.find_person(pupil.id)) for index, room in self.rooms.items())
        return next(((index, person) for index, person in found if person), None)

    def find_bot_seat(self, pupil: Pupil) -> tuple[Room, int] | None:
        """The seat in which a bot stands in for the pupil, or for a latecomer any bot's own."""
        place = self.find_place(pupil)
        owner = place[1] if place else None
        found = (
            (room, at)
            for room in self.unfinished
            for at, seat in enumerate(room.seating.seats)
            if seat.bot is not None and seat.absent_owner is owner
        )
        return next(found, None)

    def take_bot_seat(self, pupil: Pupil) -> None:
        """Gives the pupil that seat."""
        if (found := self.find_bot_seat(pupil)) is None:
            raise error("seat_taken")
        room, seat = found
        person = room.find_person(pupil.id) or Person(pupil.id, pupil.lang, pages=pupil.pages)
        room.join(person, pupil.name)
        room.give_seat(seat, person)

    def give_seat_to_bot(self, pupil: Pupil) -> None:
        """Lets a bot stand in for the pupil, if they are playing."""
        if place := self.find_place(pupil):
            room = self.rooms[place[0]]
            if room in self.unfinished and (seat := room.seating.find_seat(place[1])) is not None:
                room.give_seat(seat, FILLING_BOT)

    def close_rooms(self) -> None:
        """Stops the games. Their files stay."""
        for room in self.rooms.values():
            room.suspend()
        self.rooms = {}

    def stop(self) -> None:
        """Stops the bots' own games too."""
        self._runner.stop()
        self.close_rooms()
