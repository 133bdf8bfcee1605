"""The room: its people and seats, its game, and every change that a host or a guest can make."""

from __future__ import annotations

from asyncio import AbstractEventLoop
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..bots.history import GameHistory, compute_history
from ..engine import DynastyError, Edition, Game, error
from ..engine.game import MAX_PLAYERS, MIN_PLAYERS
from ..engine.history.record import make_record, replay_record
from ..engine.hooks.step_limit import limit_rule_steps
from ..files.saves import rules_to_data
from ..match import Match
from ..match.jobs import SharedComputation
from ..match.seats import SeatOccupant
from ..text import say
from ..text.variant_changes import BUILT_IN_EDITIONS, built_in_length
from ..workspace import file_watcher
from ..workspace.preferences import DEFAULT_PACE
from .consent import Consent, UndoRequest
from .linked_room import LinkedRoom, new_secret
from .people import Person, Seat, Signal, clean_name, is_same_secret, name_players, new_token
from .seating import Seating
from .setup import RoomSetup
from .store import RoomRecord, RoomStore

FILLING_BOT = "steady"


class Room(LinkedRoom):
    """A room waits for its players while `match` is None. Its listeners are called after each change and each move.

    It does not check who calls it: only the host's panel has the host's controls.
    """

    def __init__(
        self,
        setup: RoomSetup,
        store: RoomStore,
        list_origins: Callable[[], list[str]],
        loop: AbstractEventLoop | None = None,
    ) -> None:
        """Opens the room that is in the `store`, or else a new one."""
        super().__init__(store.port, list_origins, loop)
        self.setup = setup
        self.match: Match | None = None
        self.consent: Consent | None = None  # of that match
        self.problem: DynastyError | None = None  # for the host: a game that did not open, or a rule that failed
        self._store = store
        self._last_game: Game | None = None
        self.history: SharedComputation[GameHistory] | None = None  # once the game is over
        self._written: RoomRecord | None = None
        with self._changing():
            if store.has_expired:
                with self._storing():
                    store.delete()
            if record := store.read():
                self._restore(record)
            else:
                self._create()
            self._follow_setup(has_new_rules=False)

    def _create(self) -> None:
        self.secret = new_secret()
        self.seating = Seating([Person(new_token(), self.setup.lang, say("ui.host", self.setup.lang))])
        self.is_locked = False
        self.allows_hints = False
        self._players: list[str] = []  # of the setup from which the seats were laid out
        self._given_length: str | None = None
        self._chosen_length: str | None = None

    def _restore(self, record: RoomRecord) -> None:
        self.secret = record.secret
        self.seating = Seating.from_records(record.people, record.seats, self.setup.bots)
        self.is_locked = record.is_locked
        self.allows_hints = record.allows_hints
        self._players = record.players
        self._given_length = record.given_length
        self._chosen_length = record.chosen_length
        try:
            if found := self._store.load_game(self.setup.rules.extras):
                (game, metadata), path = found
                if len(game.seats) != len(self.seating.seats):
                    raise error("save_damaged", place="players")
                self._open_match(game, metadata.practice, path)
        except DynastyError as failure:
            self.problem = error("room_game_not_resumed", reason=DynastyError(*failure.problems))
            with self._storing():
                self._store.release_game()

    def _to_record(self) -> RoomRecord:
        return RoomRecord.model_validate(
            {
                "secret": self.secret,
                "people": self.seating.people_records(),
                "seats": self.seating.seat_records(),
                "players": self._players,
                "given_length": self._given_length,
                "chosen_length": self._chosen_length,
                "is_locked": self.is_locked,
                "allows_hints": self.allows_hints,
            }
        )

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Holds the lock. Afterwards it stores the room and calls the listeners."""
        with file_watcher.lock, limit_rule_steps():
            if self.is_closed:
                raise error("room_closed")
            yield
            if (record := self._to_record()) != self._written:
                with self._storing():
                    self._store.write(record)
                    self._written = record
                    self.save_failure = None
            self._notify()

    # The setup

    @property
    def edition(self) -> Edition:
        """That of the next game."""
        return BUILT_IN_EDITIONS[self._chosen_length]() if self._chosen_length else self.setup.edition

    @property
    def game(self) -> Game | None:
        """A copy of the game on the table, or between games of the last one."""
        with file_watcher.lock:
            game = self.match.game if self.match else self._last_game
            return game and game.copy()

    @property
    def has_pending_setup(self) -> bool:
        """Whether the game on the table was started with other players, rules or edition than the next will be."""
        if self.match is None:
            return False
        game = self.match.game
        has_same_players = self._players == self.setup.describe_players()
        return not (has_same_players and game.rules == self.setup.rules and game.edition == self.edition)

    def configure(self, setup: RoomSetup) -> None:
        """Takes a new setup, and keeps the people. An unfinished game goes on, with the new code if that replays it."""
        with self._changing():
            has_new_rules = setup.rules != self.setup.rules
            self.setup = setup
            self.problem = None
            for seat, bot in self.seating.find_new_bots(setup.bots).items():
                self._set_occupant(seat, bot, None)
            self._follow_setup(has_new_rules)

    def _follow_setup(self, has_new_rules: bool) -> None:
        if (length := built_in_length(self.setup.edition)) != self._given_length:
            self._given_length = length
            self._chosen_length = None
        match = self.match
        if match and has_new_rules and rules_to_data(match.game.rules) == rules_to_data(self.setup.rules):
            with suppress(DynastyError):  # the new code plays these moves differently, so it waits for the next game
                match.replace_game(replay_record(make_record(match.game)._replace(rules=self.setup.rules)))
        if match is None or (self.has_pending_setup and (match.game.over or not match.game.moves)):
            self._return_to_seating()

    def choose_length(self, length: str) -> None:
        """Sets the length of the next game, if the setup has one of the built-in editions."""
        with self._changing():
            self._chosen_length = length

    # People

    @property
    def host(self) -> Person:
        """Whoever has opened it."""
        return self.seating.host

    @property
    def lang(self) -> str:
        """That of its setup."""
        return self.setup.lang

    def find_person(self, token: str) -> Person | None:
        """The guest with this token, if there is one."""
        guests = self.seating.people[1:]
        return next((each for each in guests if is_same_secret(token, each.token)), None)

    def count_page(self, person: Person, change: int) -> None:
        """Notes that a page of this person's has connected (1) or gone (-1)."""
        with file_watcher.lock:
            was_connected = person.pages > 0
            person.pages += change
            if was_connected != (person.pages > 0) and person in self.seating.people:
                self._notify()

    def join(self, person: Person, name: str, seat: int | None = None) -> None:
        """Lets a newcomer in, or renames someone who is. Before the game they may take a free `seat`."""
        with self._changing():
            seating = self.seating
            is_new = person not in seating.present
            if person.is_removed or (is_new and self.is_locked):
                raise error("room_locked")
            if seat is not None and (self.match or seat >= len(seating.seats) or not seating.seats[seat].is_free):
                raise error("seat_taken")
            name = clean_name(name) or person.name or ("" if seat is None else clean_name(seating.seats[seat].label))
            if not name:
                raise error("guest_name_needed")
            if is_new:
                seating.admit(person)
            person.name = name
            if seat is not None:
                seating.unseat(person)
                seating.seats[seat].person = person

    def leave_seat(self, person: Person) -> None:
        """Frees the person's seat before the game."""
        with self._changing():
            if self.match is None:
                self.seating.unseat(person)

    def set_preferences(self, person: Person, lang: str, signal: Signal) -> None:
        """Stores a person's language, and what their device does at their turn."""
        with self._changing():
            person.lang = lang
            person.signal = signal

    # The host's controls

    def set_options(self, is_locked: bool, allows_hints: bool) -> None:
        """A locked room lets in only those who have given their name."""
        with self._changing():
            self.is_locked = is_locked
            self.allows_hints = allows_hints

    def set_seat_count(self, count: int) -> None:
        """Before the game, adds free seats or removes the last ones. A free seat goes before one that is taken."""
        with self._changing():
            seats = self.seating.seats
            if self.match is None and MIN_PLAYERS <= count <= MAX_PLAYERS:
                Game(count, self.setup.rules, self.edition)  # raises if the deck or the map is too small
                seats += [Seat() for _ in range(len(seats), count)]
                while len(seats) > count:
                    seats.remove(min(reversed(seats), key=lambda seat: (not seat.is_free, seat.person is not None)))
                self.seating.absent_bots = {}

    def may_sit(self, person: Person, seat: int) -> bool:
        """Whether the host may give this seat to the person. In one game nobody sees the cards of two seats."""
        return person in self.seating.present and (self.match is None or person.played_seat in (None, seat))

    def give_seat(self, seat: int, holder: Person | SeatOccupant) -> None:
        """Gives a seat to a person or a bot, or with None frees it. During a game everyone is told."""
        with self._changing():
            place = self.seating.seats[seat]
            owner = place.person or place.absent_owner
            previous_holders = [person for person in self.seating.people if person.played_seat == seat]
            if isinstance(holder, Person):
                if not self.may_sit(holder, seat):
                    raise error("seat_not_allowed", name=holder.name)
                self.seating.unseat(holder)
                self._set_occupant(seat, None, holder)
            else:
                self._set_occupant(seat, holder, None)
            place.absent_owner = owner if self.match and place.bot is not None else None
            if self.consent:
                self.consent.announce_seat(seat, previous_holders)
            self._carry_out_agreed()

    def _set_occupant(self, seat: int, bot: SeatOccupant, person: Person | None) -> None:
        self.seating.seats[seat].bot = bot
        self.seating.seats[seat].person = person
        self.seating.absent_bots.pop(seat, None)
        if self.match:
            if person:
                person.played_seat = seat
            self.match.set_occupant(seat, bot)

    def remove_guest(self, person: Person) -> None:
        """Their pages then show nothing of the room. Their seat is free until the host gives it to someone."""
        with self._changing():
            person.is_removed = True
            if (seat := self.seating.find_seat(person)) is not None:
                self.give_seat(seat, None)
            self.seating.unseat(person)

    def readmit_guest(self, person: Person) -> None:
        """Undoes `remove_guest`. They get their seat in this game back, if it is still free."""
        with self._changing():
            self.seating.admit(person)
            if self.match and person.played_seat is not None and self.seating.seats[person.played_seat].is_free:
                self.give_seat(person.played_seat, person)

    def report_problem(self, failure: DynastyError | None) -> None:
        """Shows the host why a person's move has failed, or with None stops showing that."""
        if failure or self.problem:
            with self._changing():
                self.problem = failure

    # Games

    def start(self) -> None:
        """Starts the game, with bots in the seats that are still free."""
        with self._changing():
            if self.match:
                return
            if not self.seating.players:
                raise error("nobody_seated")
            seats = [Seat(seat.label, FILLING_BOT) if seat.is_free else seat for seat in self.seating.seats]
            game = Game(name_players(seats, self.setup.lang), self.setup.rules, self.edition, self.setup.seed)
            self.seating.seats = seats
            self.problem = None
            for person in self.seating.people:
                person.played_seat = self.seating.find_seat(person)
            with self._storing():  # before the game is, so that a stored game always has its own seats
                self._store.write(self._to_record())
                self._store.release_game()
            self._open_match(game)

    def _open_match(self, game: Game, practice: bool = False, resumed: Path | None = None) -> None:
        bots = [seat.bot for seat in self.seating.seats]
        absent = dict(self.seating.absent_bots)
        match = Match(game, bots, practice=practice, absent=absent, resumed=resumed, is_hosted=True, loop=self.loop)
        match.autosaver.is_needed |= resumed is None
        match.pace = DEFAULT_PACE
        with suppress(DynastyError):  # the host's other panels report damaged preferences
            if (pace := self._store.workspace.preferences.read().pace) is not None:
                match.pace = pace
        self.match = match
        self.consent = Consent(match, self.seating)
        self.history = None
        match.subscribe(self._on_match_change)  # before any screen, which may then ask for the history
        match.start(self._store.autosaves)

    def _on_match_change(self) -> None:
        match = self.match
        if match and match.game.over and self.history is None:
            self.history = SharedComputation(compute_history(match.game.copy()))
            with self._storing():
                self._store.publish_game()
        if self.consent:
            self.consent.drop_outdated_request()
        self._notify()

    def end_game(self) -> None:
        """Returns to the choice of seats. The game stays among the host's saved games."""
        with self._changing():
            self._return_to_seating()

    def _return_to_seating(self) -> None:
        if match := self.match:
            match.stop()
            self.match = None
            self.consent = None
            self._last_game = match.game
            with self._storing():
                self._store.release_game()
        self.seating.return_seats()
        if self._players != self.setup.describe_players():
            self._players = self.setup.describe_players()
            self.seating.lay_out(self.setup)

    # What needs everyone's consent

    @contextmanager
    def _asking(self) -> Iterator[Consent]:
        """Afterwards, carries out whatever everyone has now agreed to."""
        with self._changing():
            if self.consent is None:
                raise error("outdated")
            yield self.consent
            self._carry_out_agreed()

    def _carry_out_agreed(self) -> None:
        if consent := self.consent:
            consent.undo_if_agreed()
            if consent.is_rematch_agreed:
                self._return_to_seating()
                if self.seating.is_full:
                    self.start()

    def request_undo(self, person: Person) -> None:
        """Asks the other people at the table to go back to this person's last decision."""
        with self._asking() as consent:
            consent.request_undo(person)

    def answer_undo(self, person: Person, request: UndoRequest, agrees: bool) -> None:
        """Agrees to the request, or refuses or withdraws it."""
        with self._asking() as consent:
            consent.answer_undo(person, request, agrees)

    def vote_for_rematch(self, person: Person) -> None:
        """The next game starts when everyone at the table has asked for it."""
        with self._asking() as consent:
            consent.wants_rematch.add(person)

    # Closing

    def suspend(self) -> None:
        """Stops the room, and keeps its files, so that it can open again at the same link."""
        with file_watcher.lock:
            if not self.is_closed:
                self.is_closed = True
                if self.match:
                    self.match.stop()
                self._notify()

    def close(self) -> None:
        """Ends the room and its link for good. The game stays among the host's saved games."""
        with file_watcher.lock:
            if not self.is_closed:
                self.is_ended = True
                if self.match:
                    self.match.stop()
                try:
                    self._store.delete()
                finally:
                    self.suspend()
