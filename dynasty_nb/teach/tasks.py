"""What a learner is working on, and how they answer. The panels report both, so that a teacher can follow a class."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ..engine import Seed

MOVE_SEPARATOR = "|"
TaskKind = Literal["lesson", "test", "puzzle"]


class Task(NamedTuple):
    """A lesson's step or a puzzle by its `id`, or a question of the test, whose id is "seed/lesson"."""

    kind: TaskKind
    id: str

    @staticmethod
    def for_question(seed: Seed, lesson: str) -> Task:
        """The question on this lesson in the test with this seed."""
        return Task("test", f"{seed}/{lesson}")


class TaskListener:
    """Follows one learner. This base class ignores what it is told."""

    def on_open(self, task: Task | None) -> None:
        """The task is now on their screen, perhaps not for the first time. None means that no task is."""

    def on_answer(self, task: Task, answer: str, is_right: bool) -> None:
        """The `answer` is the same in every language.

        It is their moves with `MOVE_SEPARATOR` between, a lesson's number, or an index into `QuizQuestion.unsorted`.
        """
