"""One pupil: their progress, their wrong answers, and what they are working on."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ..engine import DynastyError
from ..room import Person
from ..teach.puzzles.collection import load_collection
from ..teach.tasks import Task, TaskListener
from ..workspace import Workspace
from .store import AnswerFile, AnswerRecord

STUCK_TRIES = 2
STUCK_SECONDS = 180
PRESENT_SECONDS = 15 * 60  # for so long, a pupil whose phone has gone to sleep is still seated with the others
MAX_WRONG_ANSWERS = 2000


class Pupil(Person, TaskListener):
    """A `Person` with a `workspace`, and the `TaskListener` of their panels. A new device changes only their token.

    `problem` says why their records could not be read or written, if that is so.
    """

    def __init__(self, id: str, token: str, lang: str, workspace: Workspace, test_seed: int) -> None:
        super().__init__(token, lang)
        self.id = id
        self.workspace = workspace
        self.test_seed = test_seed
        self.solved_steps: set[str] = set()
        self.solved_puzzles: frozenset[str] = frozenset()
        self.answers = AnswerRecord()
        self.problem: DynastyError | None = None
        self.task: Task | None = None
        self.wrong_tries: Counter[Task] = Counter()  # since the task was last solved
        self.last_seen: float | None = None  # when a page of theirs last connected or went
        self._file = AnswerFile(workspace.home / "answers.json")
        self._is_task_solved = False
        self._opened_at = 0.0

    @contextmanager
    def _using_files(self) -> Iterator[None]:
        try:
            yield
        except DynastyError as failure:
            self.problem = failure

    def load(self) -> None:
        """Reads what they have stored."""
        with self._using_files():
            self.answers = self._file.read()
        for kind in ("lesson", "puzzle"):
            self._read_solved(kind)

    def _read_solved(self, kind: str) -> None:
        with self._using_files():
            if kind == "lesson":
                self.solved_steps = self.workspace.progress.solved()
            elif kind == "puzzle":
                solved = self.workspace.puzzle_progress.read().solved_puzzles
                self.solved_puzzles = solved.intersection(load_collection())

    def on_open(self, task: Task | None) -> None:
        """Starts counting the time, unless they are at this task already."""
        if task != self.task:
            self.task = task
            self._is_task_solved = task is not None and task.kind == "lesson" and task.id in self.solved_steps
            self._opened_at = time.monotonic()

    def on_answer(self, task: Task, answer: str, is_right: bool) -> None:
        """Call it once the panel has stored any progress."""
        self.on_open(task)
        self.wrong_tries[task] += 1
        if is_right or task.kind == "test":
            del self.wrong_tries[task]
        self._is_task_solved |= is_right or task.kind == "test"  # a question has only one try
        before = self.answers.model_copy(deep=True)
        lesson = task.id.rpartition("/")[2]
        is_class_test = task == Task.for_question(self.test_seed, lesson)
        if is_class_test:
            self.answers.test.setdefault(lesson, is_right)
        is_shared = is_class_test or task.kind == "lesson" or task.id in load_collection()
        if is_shared and not is_right and (*task, answer) not in self.answers.wrong:
            self.answers.wrong = [*self.answers.wrong, (*task, answer)][-MAX_WRONG_ANSWERS:]
        if self.answers != before or self.problem:
            with self._using_files():
                self._file.write(self.answers)
                self.problem = None
        self._read_solved(task.kind)

    @property
    def seconds_at_task(self) -> float:
        """Since they opened it."""
        return time.monotonic() - self._opened_at

    @property
    def is_present(self) -> bool:
        """Whether they are connected, or were a short while ago."""
        return self.pages > 0 or (self.last_seen is not None and time.monotonic() - self.last_seen < PRESENT_SECONDS)

    @property
    def stuck_task(self) -> Task | None:
        """The unsolved task that they have failed `STUCK_TRIES` times, or have had open for `STUCK_SECONDS`.

        A lesson's exercise still counts when they have left it.
        """
        if not self.is_present:
            return None
        task = None if self._is_task_solved else self.task
        if task and (self.wrong_tries[task] >= STUCK_TRIES or self.seconds_at_task >= STUCK_SECONDS):
            return task
        failed = (task for task, tries in self.wrong_tries.items() if task.kind == "lesson" and tries >= STUCK_TRIES)
        return next((task for task in failed if task.id not in self.solved_steps), None)
