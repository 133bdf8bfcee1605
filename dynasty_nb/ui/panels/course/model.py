"""The state of a lesson, of the test, and of the course that holds both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ....engine.randomness import Seed
from ....teach.tutorial.lessons import Lesson, load_lessons
from ....workspace.quiz_results import QuizAttempt
from ...widgets.model import Subpage


@dataclass
class LessonModel:
    """Unless the panel `explains` the lessons, the page around it does."""

    lessons: Sequence[Lesson]
    explains: bool = True
    step_index: int | None = None  # among the steps of all the lessons; None for the first that is not solved
    hints_given: int = 0
    unsaved_steps: set[str] = field(default_factory=set)  # solved while the file could not be written

    def first_step_index(self, lesson: Lesson) -> int:
        return sum(len(earlier.steps) for earlier in self.lessons[: self.lessons.index(lesson)])


@dataclass
class QuizModel:
    """With no `seed`, the test goes on from the answers that the workspace has kept."""

    seed: Seed | None = None
    attempt: QuizAttempt | None = None
    lesson: Subpage[LessonModel] = field(default_factory=Subpage)


@dataclass
class CourseModel:
    lessons: LessonModel = field(default_factory=lambda: LessonModel(load_lessons()))
    quiz: QuizModel = field(default_factory=QuizModel)
    is_quiz_open: bool = False
