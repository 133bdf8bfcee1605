"""The state of a lesson, of the test, and of the course that holds both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ....engine import Seed
from ....teach.tutorial.lessons import Lesson, load_lessons
from ....workspace.quiz_results import QuizAttempt
from ...widgets.model import Subpage


@dataclass
class LessonModel:
    """The lessons and the current step. If `explains` is false, only exercises are shown, without the theory."""

    lessons: Sequence[Lesson]
    explains: bool = True
    step_index: int | None = None  # among the steps of all the lessons; None for the first that is not solved
    hints_given: int = 0
    unsaved_steps: set[str] = field(default_factory=set)  # solved while the file could not be written

    def first_step_index(self, lesson: Lesson) -> int:
        """Returns the index of a lesson's first step among the steps of all the lessons."""
        return sum(len(earlier.steps) for earlier in self.lessons[: self.lessons.index(lesson)])


@dataclass
class QuizModel:
    """The state of the test. With no `seed`, it resumes the latest attempt in the workspace."""

    seed: Seed | None = None
    attempt: QuizAttempt | None = None
    lesson: Subpage[LessonModel] = field(default_factory=Subpage)


@dataclass
class CourseModel:
    """The state of the lessons and the test, and which of them is open."""

    lessons: LessonModel = field(default_factory=lambda: LessonModel(load_lessons()))
    quiz: QuizModel = field(default_factory=QuizModel)
    is_quiz_open: bool = False
