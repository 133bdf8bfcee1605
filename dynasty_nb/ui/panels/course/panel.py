"""The course: all the lessons under numbered tabs, and then the test."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ....engine import DynastyError
from ....match.jobs import Callback
from ....teach.tutorial.lessons import Lesson, get_lesson, load_lessons
from ....text import fill_template
from ....workspace.quiz_results import QuizAttempt
from ...widgets import ButtonGroup, ButtonSpec, Context, PanelSlot, set_visible
from ...widgets.buttons import css_classes
from .lesson import LessonPanel
from .model import CourseModel
from .quiz import QuizPanel


class CoursePanel(LessonPanel):
    """All the lessons, with a tab for each and one for the test."""

    _tabs: ButtonGroup | None = None

    def __init__(self, context: Context, model: CourseModel, on_finish: Callback | None = None) -> None:
        """With `on_finish`, it offers a first game after the test."""
        is_new = model.lessons.step_index is None
        super().__init__(context, model.lessons)
        tools = self.tools
        self._course = model
        self._on_finish = on_finish
        self._tabs = ButtonGroup(tools, "dy-row", "dy-lessons", once=False)
        self._quiz_slot = PanelSlot(tools)
        tools.body.children = [self._tabs.widget, *tools.body.children, self._quiz_slot.container]
        if is_new and all(step.id in self._solved for _, step in self._steps):
            model.is_quiz_open = self._is_quiz_in_progress()
        self._set_quiz_open(model.is_quiz_open)

    def _is_quiz_in_progress(self) -> bool:
        with suppress(DynastyError):  # the test's own panel reports an unreadable file
            results = self.tools.workspace.quiz_results
            seed = self._course.quiz.seed
            attempt = results.latest() if seed is None else results.merge_stored(QuizAttempt.new(seed))
            return attempt is not None and 0 < len(attempt.marks) < len(load_lessons())
        return False

    def show_part(self, part: str) -> None:
        """Opens the "test", or the lesson of that name."""
        if part == "test":
            self._set_quiz_open(True)
        elif part in (lesson.id for lesson in load_lessons()):
            self._open_step(self._model.first_step_index(get_lesson(part)))

    def _set_quiz_open(self, is_open: bool) -> None:
        """Switches between the test and the lessons. The test keeps its state while it is hidden."""
        if is_open and self._quiz_slot.panel is None:
            self._quiz_slot.put(QuizPanel(self.tools.context, self._course.quiz, self._on_finish))
        elif is_open:
            self._quiz_slot.notify_shown()
        self._course.is_quiz_open = is_open
        set_visible(self._exercise.widget, not is_open)
        set_visible(self._quiz_slot.container, is_open)
        self._show_progress()

    def _open_step(self, at: int) -> None:
        super()._open_step(at)
        self._set_quiz_open(False)

    def _final_buttons(self) -> list[ButtonSpec]:
        return [ButtonSpec(self.tools.say("learn.take_test"), partial(self._set_quiz_open, True), "dy-next dy-primary")]

    def _show_progress(self) -> None:
        super()._show_progress()
        if self._tabs:
            classes = css_classes("dy-test-tab", chosen=self._course.is_quiz_open)
            test = ButtonSpec(self.tools.say("learn.test"), partial(self._set_quiz_open, True), classes)
            title = self.tools.say("learn.your_first_game")
            game = [ButtonSpec(title, self._on_finish, "dy-first-game-tab")] if self._on_finish else []
            self._tabs.show([*map(self._tab_button, load_lessons()), test, *game])

    def _tab_button(self, lesson: Lesson) -> ButtonSpec:
        is_done = all(step.id in self._solved for step in lesson.steps)
        is_chosen = lesson is self._lesson and not self._course.is_quiz_open
        classes = css_classes("dy-lesson", done=is_done, chosen=is_chosen)
        label = f"{lesson.number}{'✓' if is_done else ''}"
        title = fill_template(lesson.title, self.tools.lang)
        return ButtonSpec(label, partial(self._open_step, self._model.first_step_index(lesson)), classes, title)
