"""The learner's answers in the closing test, kept across kernel restarts."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from ..engine.errors import error
from ..engine.randomness import Seed, as_seed
from ..files.paths import error_source, exists, file_stamp
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from .home import lock_home

FORMAT = 1
MAX_ATTEMPTS = 50


class QuizAttempt(BaseModel):
    """One test. Its `seed` sets the questions, and was drawn at random unless it `is_given`. `marks` go by lesson."""

    model_config = ConfigDict(strict=True, frozen=True)
    seed: int | str
    is_given: bool
    marks: dict[str, bool]

    @staticmethod
    def new(seed: Seed | None) -> QuizAttempt:
        return QuizAttempt(seed=as_seed(seed), is_given=seed is not None, marks={})

    def with_marks(self, marks: Mapping[str, bool]) -> QuizAttempt:
        """An answer that it has already stands."""
        return self.model_copy(update={"marks": {**marks, **self.marks}})

    def is_same_test(self, other: QuizAttempt) -> bool:
        return (self.seed, self.is_given) == (other.seed, other.is_given)


class _Record(BaseModel):
    attempts: list[QuizAttempt]


@dataclass(frozen=True)
class QuizResults:
    path: Path

    def stamp(self) -> object:
        return file_stamp(self.path)

    def attempts(self) -> list[QuizAttempt]:
        """The latest last."""
        if not exists(self.path):
            return []
        with error_source(self.path):
            check_format(data := read_json(self.path), FORMAT)
            try:
                return _Record.model_validate(data).attempts
            except ValidationError:
                raise error("quiz_damaged") from None

    def latest(self) -> QuizAttempt | None:
        """Of those whose seed was drawn at random."""
        return next((each for each in reversed(self.attempts()) if not each.is_given), None)

    def merge_stored(self, attempt: QuizAttempt) -> QuizAttempt:
        """With the answers that were given to the same test elsewhere."""
        return next(filter(attempt.is_same_test, self.attempts()), attempt).with_marks(attempt.marks)

    def save(self, attempt: QuizAttempt, replacing: QuizAttempt | None = None) -> None:
        """A damaged file is left as it is."""
        with lock_home(self.path.parent):
            others = [each for each in self.attempts() if not each.is_same_test(replacing or attempt)]
            record = _Record(attempts=[*others, self.merge_stored(attempt)][-MAX_ATTEMPTS:])
            write_data(self.path, json.dumps({"format": FORMAT} | record.model_dump(), indent=1))
