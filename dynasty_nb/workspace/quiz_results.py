"""The learner's answers in the quiz, kept across kernel restarts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, ConfigDict

from ..engine import Seed
from ..engine.randomness import as_seed
from .home import HomeRecord

MAX_ATTEMPTS = 50


class QuizAttempt(BaseModel):
    """One run of the quiz. `marks` says for each lesson whether its question was answered correctly.

    The `seed` picks the questions. It `is_given` if the user passed it, and is otherwise random.
    """

    model_config = ConfigDict(strict=True, frozen=True)
    seed: int | str
    is_given: bool
    marks: dict[str, bool]

    @staticmethod
    def new(seed: Seed | None) -> QuizAttempt:
        return QuizAttempt(seed=as_seed(seed), is_given=seed is not None, marks={})

    def with_marks(self, marks: Mapping[str, bool]) -> QuizAttempt:
        """A copy with these marks added. A question that was already answered keeps its first mark."""
        return self.model_copy(update={"marks": {**marks, **self.marks}})

    def is_same_test(self, other: QuizAttempt) -> bool:
        return (self.seed, self.is_given) == (other.seed, other.is_given)


class _Record(BaseModel):
    attempts: list[QuizAttempt]


class QuizResults(HomeRecord):
    """The file of quiz attempts."""

    def attempts(self) -> list[QuizAttempt]:
        """All stored attempts, the oldest first."""
        record = self._read(_Record, "quiz_damaged")
        return record.attempts if record else []

    def latest(self) -> QuizAttempt | None:
        """The latest attempt with a random seed."""
        return next((each for each in reversed(self.attempts()) if not each.is_given), None)

    def merge_stored(self, attempt: QuizAttempt) -> QuizAttempt:
        """The attempt, plus any answers to the same quiz that another panel has stored."""
        return next(filter(attempt.is_same_test, self.attempts()), attempt).with_marks(attempt.marks)

    def add_earlier(self, attempts: Sequence[QuizAttempt]) -> bool:
        """Adds attempts from elsewhere, before those that are here, whose marks stand. False if nothing was new."""
        with self._home.lock():
            own = self.attempts()
            merged = [each for each in attempts if not any(map(each.is_same_test, own))]
            merged += [each.with_marks(next(filter(each.is_same_test, attempts), each).marks) for each in own]
            if merged != own:
                self._write_data(_Record(attempts=merged).model_dump())
        return merged != own

    def save(self, attempt: QuizAttempt, replacing: QuizAttempt | None = None) -> None:
        """Stores the attempt as the latest, and drops the one that it is `replacing`. A damaged file is kept."""
        with self._home.lock():
            others = [each for each in self.attempts() if not each.is_same_test(replacing or attempt)]
            record = _Record(attempts=[*others, self.merge_stored(attempt)][-MAX_ATTEMPTS:])
            self._write_data(record.model_dump())
