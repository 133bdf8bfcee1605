"""The test: one question for each lesson, and for each mistake the way back to its lesson."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Self

from ....engine.errors import DynastyError
from ....engine.randomness import Seed
from ....match.jobs import Action
from ....render.fragments import text
from ....teach.tutorial.lessons import lesson_named
from ....teach.tutorial.quiz import questions
from ....text import explain, fill
from ....workspace.quiz_results import Attempt, QuizMarks
from ...widgets.buttons import Choice
from ...widgets.panel import Detour, Panel
from .exercise_widget import Scene, progress_bar, still_scene
from .lesson import LessonPanel

STILL_SEED = 0  # so that a stored notebook does not change each time that it is run


class QuizPanel(Panel):
    """A test of all the rules, on fresh positions. It goes on from the answers that the workspace has kept."""

    def __init__(self, seed: Seed | None, lang: str | None, on_finish: Action | None = None) -> None:
        self._attempt = Attempt.new(seed)
        super().__init__(lang, "quiz")
        kit = self._kit
        self._on_finish, self._scene = on_finish, Scene(kit, bool)
        self._detour, self._unsaved = Detour(kit, self._scene.widget), kit.html("", "dy-warning")
        kit.body.children = [self._unsaved, self._detour.widget]
        with self._using_record() as record:
            self._attempt = (record.latest() if seed is None else None) or self._attempt
        self._begin(self._attempt)
        kit.follow(self._catch_up, kit.workspace.quiz_marks)

    @contextmanager
    def _using_record(self) -> Iterator[QuizMarks]:
        """If it cannot be read or written, that is said, and the test goes on."""
        try:
            yield self._kit.workspace.quiz_marks
        except DynastyError as failure:
            self._unsaved.value = text(explain(failure, self._kit.lang))

    @property
    def _marks(self) -> dict[str, bool]:
        """By lesson."""
        return {id: self._attempt.marks[id] for id in self._questions if id in self._attempt.marks}

    def _begin(self, attempt: Attempt) -> None:
        self._attempt, self._questions = attempt, questions(attempt.seed, self._kit.lang)
        self._ask_next()

    def _begin_another(self) -> None:
        finished = self._attempt
        self._begin(Attempt.new(None))
        self._keep(replacing=finished)

    def _keep(self, replacing: Attempt | None = None) -> None:
        with self._using_record() as record:
            record.keep(self._attempt, replacing)
            self._attempt, self._unsaved.value = record.caught_up(self._attempt), ""

    def _catch_up(self) -> None:
        """Another panel may have answered questions of the same test."""
        with self._using_record() as record:
            if (attempt := record.caught_up(self._attempt)) != self._attempt:
                self._attempt = attempt
                self._ask_next()

    def _go_on_from(self, earlier: Self) -> None:
        self._begin(earlier._attempt)

    def _tell(self, id: str, heading: str, words: str = "", task: str = "") -> None:
        marks = ["" if id not in self._marks else "solved" if self._marks[id] else "missed" for id in self._questions]
        now = [*self._questions].index(id) if id in self._questions else -1
        self._scene.tell(f"test.{id}", progress_bar(marks, now), heading, [words], task)

    def _tell_question(self, id: str) -> None:
        heading = self._kit.say("learn.question", number=lesson_named(id).number, count=len(self._questions))
        self._tell(id, heading, task=self._questions[id].task)

    def _ask_next(self) -> None:
        scene, id = self._scene, next((id for id in self._questions if id not in self._marks), None)
        scene.say()
        if id is None:
            self._sum_up()
            return
        question = self._questions[id]
        self._tell_question(id)
        scene.show(question.before, question.shows, active=False, with_hand="trick" in question.shows)
        scene.answers.show([Choice(each, partial(self._mark, id, each), "dy-answer") for each in question.choices])
        scene.ways_on.show([])

    def _mark(self, id: str, given: str) -> None:
        scene, say, question = self._scene, self._kit.say, self._questions[id]
        is_right = given == question.answer
        self._attempt = self._attempt.with_marks({id: is_right})
        self._keep()
        look = "right" if is_right else "wrong"
        self._tell_question(id)
        scene.show(question.after, question.shows, active=False, with_hand=False)
        scene.answers.show([])
        scene.say(look, text(say(f"learn.{look}", answer=question.answer)), text(question.why))
        is_last = len(self._marks) == len(self._questions)
        onward = Choice(say("learn.see_score" if is_last else "next"), self._ask_next, "dy-next dy-primary")
        scene.ways_on.show([onward] if is_right else [onward, self._way_back(id)])

    def _way_back(self, id: str) -> Choice:
        label = self._kit.say("learn.to_lesson", title=fill(lesson_named(id).title, self._kit.lang))
        return Choice(label, partial(self._open_lesson, id), "dy-lesson-link")

    def _open_lesson(self, id: str) -> None:
        self._detour.put(LessonPanel([lesson_named(id)], self._kit.lang))

    def _sum_up(self) -> None:
        say, missed = self._kit.say, [id for id, is_right in self._marks.items() if not is_right]
        score = say("learn.score", right=len(self._marks) - len(missed), count=len(self._marks))
        self._tell("score", score, say("learn.some_wrong" if missed else "learn.all_right"))
        self._scene.clear()
        self._scene.answers.show([*map(self._way_back, missed)])
        game = [Choice(say("learn.first_game"), self._on_finish, "dy-finish dy-primary")] if self._on_finish else []
        self._scene.ways_on.show([*game, Choice(say("learn.new_test"), self._begin_another, "dy-again")])

    def _picture(self) -> str:
        question, lang = questions(STILL_SEED, self._kit.lang)["tax"], self._kit.lang
        answer = text(f"{self._kit.say('learn.answer', answer=question.answer)} {question.why}")
        folded = f"<details><summary>{text(self._kit.say('learn.show_answer'))}</summary>{answer}</details>"
        words = f"<p><b>{text(question.task)}</b></p>{folded}"
        return still_scene(question.before, question.shows, lang, words, with_hand=False)
