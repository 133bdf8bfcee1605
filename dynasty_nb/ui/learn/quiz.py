"""The test: one question for each lesson, and for each mistake the way back to its lesson."""

from __future__ import annotations

from functools import partial
from typing import Self

from ...draw.pieces import text
from ...engine.chance import Seed, as_seed
from ...session.background import Action
from ...teach.lessons import lesson_named
from ...teach.quiz import questions
from ...text import fill
from ..kit.buttons import Choice
from ..kit.panel import Detour, Panel
from .lesson import LessonPanel
from .scene import Scene, progress_bar, still_scene

STILL_SEED = 0  # so that a stored notebook does not change each time that it is run


class QuizPanel(Panel):
    """A test of all the rules, on fresh positions."""

    def __init__(self, seed: Seed | None, lang: str | None, on_finish: Action | None = None) -> None:
        seed = as_seed(seed)
        super().__init__(lang, "quiz")
        self._on_finish, self._scene = on_finish, Scene(self._kit, bool)
        self._detour = Detour(self._kit, self._scene.widget)
        self._kit.body.children = [self._detour.widget]
        self._begin(seed)

    def _begin(self, seed: Seed | None = None) -> None:
        self._seed = as_seed(seed)
        self._questions = questions(self._seed, self._kit.lang)
        self._marks: dict[str, bool] = {}  # by lesson
        self._ask_next()

    def _go_on_from(self, earlier: Self) -> None:
        self._begin(earlier._seed)
        self._marks = dict(earlier._marks)
        self._ask_next()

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
        self._marks[id] = is_right = given == question.answer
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
        self._scene.ways_on.show([*game, Choice(say("learn.new_test"), self._begin, "dy-again")])

    def _picture(self) -> str:
        question, lang = questions(STILL_SEED, self._kit.lang)["tax"], self._kit.lang
        answer = text(f"{self._kit.say('learn.answer', answer=question.answer)} {question.why}")
        folded = f"<details><summary>{text(self._kit.say('learn.show_answer'))}</summary>{answer}</details>"
        words = f"<p><b>{text(question.task)}</b></p>{folded}"
        return still_scene(question.before, question.shows, lang, words, with_hand=False)
