"""The course: all the lessons under numbered tabs, and then the test."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Self

from ....engine.errors import DynastyError
from ....match.jobs import Action
from ....teach.tutorial.lessons import Lesson, course, lesson_named
from ....text import fill
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Slot
from ...widgets.tools import reveal
from .lesson import LessonPanel
from .quiz import QuizPanel


class CoursePanel(LessonPanel):
    """The lessons, step by step."""

    _tabs: Buttons | None = None

    def __init__(self, lesson: str | None, lang: str | None, on_finish: Action | None = None) -> None:
        first = None if lesson is None else lesson_named(lesson)
        super().__init__(course(), lang)
        kit = self._kit
        self._on_finish, self._is_testing = on_finish, False
        self._tabs, self._test = Buttons(kit, "dy-row", "dy-lessons", once=False), Slot(kit)
        kit.body.children = [self._tabs.box, *kit.body.children, self._test.box]
        self._open_step(self._at if first is None else self._start_of(first))
        if first is None and all(step.id in self._solved for _, step in self._steps) and self._is_test_under_way():
            self._turn_to_test(True)

    def _is_test_under_way(self) -> bool:
        with suppress(DynastyError):  # the test itself tells of a record that it cannot read
            attempt = self._kit.workspace.quiz_marks.latest()
            return attempt is not None and 0 < len(attempt.marks) < len(course())
        return False

    def _start_of(self, lesson: Lesson) -> int:
        return self._steps.index((lesson, lesson.steps[0]))

    def _turn_to(self, part: str) -> None:
        if part == "test":
            self._turn_to_test(True)
        elif part in (lesson.id for lesson in course()):
            self._open_step(self._start_of(lesson_named(part)))

    def _go_on_from(self, earlier: Self) -> None:
        super()._go_on_from(earlier)
        if isinstance(earlier._test.panel, QuizPanel):
            self._quiz()._go_on_from(earlier._test.panel)
            self._turn_to_test(earlier._is_testing)

    def _quiz(self) -> QuizPanel:
        if not isinstance(quiz := self._test.panel, QuizPanel):
            self._test.put(quiz := QuizPanel(None, self._kit.lang, self._on_finish))
        return quiz

    def _turn_to_test(self, is_testing: bool) -> None:
        """A test that has been begun waits while a lesson is looked at."""
        if is_testing:
            self._quiz()
        self._is_testing = is_testing
        reveal(self._scene.widget, not is_testing)
        reveal(self._test.box, is_testing)
        self._show_progress()

    def _open_step(self, at: int) -> None:
        super()._open_step(at)
        if self._tabs:
            self._turn_to_test(is_testing=False)

    def _ways_out(self) -> list[Choice]:
        return [Choice(self._kit.say("learn.take_test"), partial(self._turn_to_test, True), "dy-next dy-primary")]

    def _show_progress(self) -> None:
        super()._show_progress()
        if self._tabs:
            classes = "dy-test-tab dy-chosen" if self._is_testing else "dy-test-tab"
            test = Choice(self._kit.say("learn.test"), partial(self._turn_to_test, True), classes)
            title = self._kit.say("learn.your_first_game")
            game = [Choice(title, self._on_finish, "dy-first-game-tab")] if self._on_finish else []
            self._tabs.show([*map(self._tab, course()), test, *game])

    def _tab(self, lesson: Lesson) -> Choice:
        is_done = all(step.id in self._solved for step in lesson.steps)
        is_chosen = lesson is self._lesson and not self._is_testing
        classes = "dy-lesson" + (" dy-done" if is_done else "") + (" dy-chosen" if is_chosen else "")
        label, title = f"{lesson.number}{'✓' if is_done else ''}", fill(lesson.title, self._kit.lang)
        return Choice(label, partial(self._open_step, self._start_of(lesson)), classes, title)
