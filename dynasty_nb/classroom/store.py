"""A class's files, all in `classes/PORT/` in the teacher's home folder.

class.json     the link, the pupils, and the results of their games
pupils/ID/     a pupil's own home folder, with their progress and answers.json
rounds/N/      a home folder for the rooms of one round's tables
"""

from __future__ import annotations

import shutil
from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ..engine import error
from ..engine.game import MAX_NAME_LENGTH
from ..room.store import TOKEN_PATTERN
from ..teach.tasks import TaskKind
from ..text import LANGUAGES
from ..workspace import Workspace
from ..workspace.home import HomeRecord
from .comparison import MEASURES, RULE_CHOICES, Spread

Token = Annotated[str, Field(pattern=TOKEN_PATTERN)]
TABLE_SIZES = (3, 4)


class _Record(BaseModel, extra="forbid"):
    pass


class PupilRecord(_Record):
    """A `Pupil`."""

    id: Token
    token: Token
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    lang: Literal[LANGUAGES]  # type: ignore[valid-type]


class SeatResult(_Record):
    """The id of the seat's `pupil`, or None for a bot's own seat. If it `has_bot` too, that has stood in for them."""

    pupil: Token | None
    has_bot: bool
    coins: int
    is_winner: bool


class TableRecord(_Record):
    """One table's game so far. It has `measures` once it is over."""

    rule: Literal[tuple(RULE_CHOICES)]  # type: ignore[valid-type]
    seats: list[SeatResult] = []
    tricks: int = 0
    measures: dict[str, float] | None = None

    @property
    def has_pupils(self) -> bool:
        """Whether a pupil has a seat, or had one at the end."""
        return not all(seat.has_bot for seat in self.seats)


class RoundRecord(_Record):
    """The games that began together. `bots` has, by rule, how bots play at a table of this `size`."""

    seed: int
    size: Literal[TABLE_SIZES]  # type: ignore[valid-type]
    tables: list[TableRecord] = Field(min_length=1)
    bots: dict[str, dict[str, Spread]] = {}
    is_ended: bool = False

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        measured = [*map(set, self.bots.values()), *(set(each.measures) for each in self.tables if each.measures)]
        if any(names != set(MEASURES) for names in measured):
            raise ValueError("a measure is missing")
        return self

    @property
    def rules(self) -> list[str]:
        """The ids of those that its tables have, the usual rules first."""
        return sorted({table.rule for table in self.tables})


class ClassRecord(_Record):
    """A `Classroom`."""

    secret: Token
    teacher_token: Token
    test_seed: int
    is_locked: bool = False
    pupils: list[PupilRecord] = []
    rounds: list[RoundRecord] = []


class AnswerRecord(_Record):
    """A pupil's different `wrong` answers, and by lesson whether their first answer in the class's `test` was right."""

    wrong: list[tuple[TaskKind, str, str]] = []
    test: dict[str, bool] = {}


class AnswerFile(HomeRecord):
    """The file of one pupil's `AnswerRecord`."""

    def read(self) -> AnswerRecord:
        """The record, which is empty if there is no file."""
        return self._read(AnswerRecord, "progress_damaged") or AnswerRecord()

    def write(self, record: AnswerRecord) -> None:
        """Replaces the record. A damaged file is left as it is."""
        self.read()
        self._write_data(record.model_dump())


class _ClassFile(HomeRecord):
    def read(self) -> ClassRecord | None:
        return self._read(ClassRecord, "class_damaged")

    def write(self, record: ClassRecord) -> None:
        self._write_private_data(record.model_dump())


class ClassStore:
    """The files of the class on one port. Only the process that listens on that port uses them."""

    def __init__(self, workspace: Workspace, port: int) -> None:
        self.port = port
        self.folder = workspace.home / "classes" / str(port)
        self._file = _ClassFile(self.folder / "class.json")

    def read(self) -> ClassRecord | None:
        """The class as it was last written, if it was."""
        return self._file.read()

    def write(self, record: ClassRecord) -> None:
        """Replaces the class's record."""
        self._file.write(record)

    def make_workspace(self, *names: str) -> Workspace:
        """One in this folder of the class's. It has none of the teacher's files, and is made at the first write."""
        folder = self.folder.joinpath(*names)
        return Workspace(folder, folder)

    def delete(self, *names: str) -> None:
        """Deletes this folder of the class's, or with no name the whole class."""
        folder = self.folder.joinpath(*names)
        try:
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)
        except OSError as failure:
            raise error("not_deleted", path=folder, reason=failure.strerror) from None
