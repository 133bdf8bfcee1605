"""The class: its pupils and games, and every change that a teacher or a pupil can make."""

from __future__ import annotations

import secrets
import time
from asyncio import AbstractEventLoop
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ..engine import DynastyError, error
from ..engine.names import normalize_name
from ..room import Person
from ..room.linked_room import LinkedRoom, new_secret
from ..room.people import clean_name, is_same_secret, new_token
from ..teach.tasks import Task
from ..workspace import file_watcher
from .pupil import Pupil
from .store import ClassRecord, ClassStore, PupilRecord, RoundRecord
from .tables import Tables, plan_round

MAX_PUPILS = 60


class WrongAnswer(NamedTuple):
    """An `answer` to a `task`, as `TaskListener` has it."""

    task: Task
    answer: str


Shown = Literal["invitation", "results"] | WrongAnswer  # what is on the big screen


class Classroom(LinkedRoom):
    """Its listeners are called when a pupil joins or the teacher acts, and not for each answer or move.

    It does not check who calls it: only the teacher's panel has the teacher's controls. `claims` has, for each visitor
    who has asked to continue on a new device, the pupil who they say they are.
    """

    def __init__(
        self, store: ClassStore, lang: str, list_origins: Callable[[], list[str]], loop: AbstractEventLoop | None = None
    ) -> None:
        """Opens the class that is in the `store`, or else a new one."""
        super().__init__(store.port, list_origins, loop)
        self._store = store
        self._written = store.read()
        new = ClassRecord(secret=new_secret(), teacher_token=new_token(), test_seed=secrets.randbits(32))
        record = (self._written or new).model_copy(deep=True)
        self._teacher = Person(record.teacher_token, lang)
        self.secret = record.secret
        self.test_seed = record.test_seed
        self.is_locked = record.is_locked
        self.rounds = record.rounds
        self.pupils = [self._restore_pupil(each) for each in record.pupils]
        self.claims: dict[Pupil, Pupil] = {}
        self.tables: Tables | None = None  # of the latest round
        self.shown: Shown = "invitation"
        self.shows_solution = False  # of the wrong answer that is shown
        with self._changing():
            if self.rounds:
                self.tables = tables = self._make_tables(self.rounds[-1], len(self.rounds))
                if not tables.record.is_ended:
                    tables.resume()
                tables.start_bot_games()

    def _make_pupil(self, id: str, token: str, lang: str) -> Pupil:
        return Pupil(id, token, lang, self._store.make_workspace("pupils", id), self.test_seed)

    def _restore_pupil(self, record: PupilRecord) -> Pupil:
        pupil = self._make_pupil(record.id, record.token, record.lang)
        pupil.name = record.name
        pupil.load()
        return pupil

    def _make_tables(self, record: RoundRecord, number: int) -> Tables:
        workspace = self._store.make_workspace("rounds", str(number))
        return Tables(record, workspace, self.lang, self.loop, self._store_and_notify)

    def _store_and_notify(self) -> None:
        record = ClassRecord(
            secret=self.secret,
            teacher_token=self._teacher.token,
            test_seed=self.test_seed,
            is_locked=self.is_locked,
            pupils=[PupilRecord(id=each.id, token=each.token, name=each.name, lang=each.lang) for each in self.pupils],
            rounds=self.rounds,
        )
        if record != self._written:
            with self._storing():
                self._store.write(record)
                self._written = record.model_copy(deep=True)
                self.save_failure = None
        self._notify()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Holds the lock. Afterwards it stores the class and calls the listeners."""
        with file_watcher.lock:
            if self.is_closed:
                raise error("room_closed")
            yield
            self.pupils.sort(key=lambda pupil: pupil.name.casefold().replace("ё", "е"))
            self._store_and_notify()

    @property
    def host(self) -> Person:
        """The teacher."""
        return self._teacher

    @property
    def lang(self) -> str:
        """The teacher's."""
        return self._teacher.lang

    @property
    def problems(self) -> list[DynastyError]:
        """For the teacher: the files that could not be read or written."""
        found = [self.save_failure, *(pupil.problem for pupil in self.pupils)]
        if self.tables:
            found.append(self.tables.problem)
            found += [room.match.autosaver.failure for room in self.tables.rooms.values() if room.match]
        return [each for each in found if each]

    # Pupils

    def find_pupil(self, token: str) -> Pupil | None:
        """The pupil whose device has this token, if there is one."""
        return next((each for each in self.pupils if is_same_secret(token, each.token)), None)

    def make_visitor(self, token: str, lang: str) -> Pupil:
        """Someone who has opened the link. Nothing is stored until they give a name."""
        return self._make_pupil(secrets.token_hex(8), token, lang)

    def count_page(self, person: Person, change: int) -> None:
        """Notes that a page of this person's has connected (1) or gone (-1)."""
        with file_watcher.lock:
            person.pages += change
            if isinstance(person, Pupil):
                person.last_seen = time.monotonic()
                if self.tables and (place := self.tables.find_place(person)):
                    self.tables.rooms[place[0]].count_page(place[1], change)

    def find_namesake(self, name: str) -> Pupil | None:
        """The pupil with this name, in whichever case it is typed."""
        return next((each for each in self.pupils if normalize_name(each.name) == normalize_name(name)), None)

    def set_name(self, pupil: Pupil, typed: str) -> None:
        """Lets a visitor in under this name, or renames a pupil."""
        with self._changing():
            is_new = pupil not in self.pupils
            if not (name := clean_name(typed)):
                raise error("guest_name_needed")
            if self.find_namesake(name) not in (None, pupil):
                raise error("class_name_taken", name=name)
            if is_new and (self.is_locked or pupil.is_removed):
                raise error("class_locked")
            if is_new and len(self.pupils) >= MAX_PUPILS:
                raise error("class_full", limit=MAX_PUPILS)
            pupil.name = name
            if is_new:
                self.claims.pop(pupil, None)
                self.pupils.append(pupil)

    def set_language(self, person: Person, lang: str) -> None:
        """Of a pupil's pages, or of the teacher's."""
        with self._changing():
            person.lang = lang

    def claim(self, visitor: Pupil, pupil: Pupil) -> None:
        """Asks the teacher to let the visitor's device go on as this pupil."""
        with self._changing():
            if pupil in self.pupils and visitor not in self.pupils:
                self.claims = {each: claimed for each, claimed in self.claims.items() if each.pages}
                self.claims[visitor] = pupil

    def answer_claim(self, visitor: Pupil, agrees: bool) -> None:
        """If the teacher agrees, the pupil's old device is no longer theirs."""
        with self._changing():
            if (pupil := self.claims.pop(visitor, None)) and agrees:
                pupil.token = visitor.token

    def remove_pupil(self, pupil: Pupil) -> None:
        """Deletes their progress. A bot takes their seat."""
        with self._changing():
            if pupil in self.pupils:
                self._store.delete("pupils", pupil.id)
                if self.tables:
                    self.tables.give_seat_to_bot(pupil)
                self.pupils.remove(pupil)
                pupil.is_removed = True
                self.claims = {visitor: each for visitor, each in self.claims.items() if each is not pupil}

    def set_locked(self, is_locked: bool) -> None:
        """A locked class lets in only those who have given their name."""
        with self._changing():
            self.is_locked = is_locked

    # Wrong answers and the big screen

    def count_wrong_answers(self) -> Counter[WrongAnswer]:
        """How many pupils have given each, however often they gave it."""
        wrong = (each for pupil in self.pupils for each in pupil.answers.wrong)
        return Counter(WrongAnswer(Task(kind, id), answer) for kind, id, answer in wrong)

    def show(self, shown: Shown, with_solution: bool = False) -> None:
        """Changes what is on the big screen."""
        with self._changing():
            self.shown = shown
            self.shows_solution = with_solution

    # Games

    def start_games(self, size: int, other_rule: str) -> None:
        """Seats the pupils who are present at tables of this `size`. `other_rule` is one of the `RULE_CHOICES`."""
        with self._changing():
            if self.tables and self.tables.unfinished:
                raise error("outdated")
            if not (present := [pupil for pupil in self.pupils if pupil.is_present]):
                raise error("class_empty")
            record = plan_round(len(present), size, other_rule)
            if self.tables:
                self.tables.record.is_ended = True
                self.tables.stop()
            self._store.delete("rounds")  # the results of earlier rounds are in the class's record
            self.rounds.append(record)
            self.tables = self._make_tables(record, len(self.rounds))
            self.tables.start(present)
            self.tables.start_bot_games()

    def end_games(self) -> None:
        """Leaves the unfinished games as they are, and closes the tables. The results stay."""
        with self._changing():
            if self.tables:
                self.tables.record.is_ended = True
                self.tables.close_rooms()

    def take_bot_seat(self, pupil: Pupil) -> None:
        """Gives a pupil their seat back, or a latecomer a bot's."""
        with self._changing():
            if self.tables:
                self.tables.take_bot_seat(pupil)

    def give_seat_to_bot(self, pupil: Pupil) -> None:
        """Lets a bot stand in for a pupil, until they take their seat back."""
        with self._changing():
            if self.tables:
                self.tables.give_seat_to_bot(pupil)

    # Closing

    def _stop(self) -> None:
        self.is_closed = True
        self._notify()
        if self.tables:
            self.tables.stop()

    def suspend(self) -> None:
        """Stops the class, and keeps its files, so that it can open again at the same link."""
        with file_watcher.lock:
            if not self.is_closed:
                self._store_and_notify()
                self._stop()

    def delete(self) -> None:
        """Deletes every file of the class, and ends its links for good. If a file cannot be deleted, it stays open."""
        with file_watcher.lock:
            if not self.is_closed:
                self.end_games()
                self._written = None
                self._store.delete()
                self.is_ended = True
                self._stop()
