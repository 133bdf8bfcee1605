"""The state of a pupil's pages and of the teacher's. It is kept while a page reconnects."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ....classroom import Classroom, Pupil
from ....classroom.comparison import USUAL_RULES
from ....classroom.store import TABLE_SIZES
from ..course.model import CourseModel
from ..puzzles.model import PuzzlesModel
from ..room.model import RoomModel


@dataclass
class PupilModel:
    """The open `tab`, and the state of each. `table` is None while the pupil has none."""

    room: Classroom
    person: Pupil
    typed_name: str = ""
    has_claimed: bool = False  # they have asked to go on as a pupil who has this name
    tab: str = "learn"
    notice: Literal["own_rule", "games_ended"] | None = None  # until they put it away
    course: CourseModel = field(default_factory=CourseModel)
    puzzles: PuzzlesModel = field(default_factory=PuzzlesModel)
    table: RoomModel | None = None

    def __post_init__(self) -> None:
        self.course.quiz.seed = self.room.test_seed


@dataclass
class TeacherModel:
    """The open `tab`, the address that was chosen for the link, and the choices for the next games."""

    room: Classroom
    tab: str = "invitation"
    origin: str | None = None
    table_size: int = TABLE_SIZES[-1]
    other_rule: str = USUAL_RULES
