"""The test: one question for each lesson, with a link to the lesson after a wrong answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ....engine import DynastyError
from ....match.jobs import Callback
from ....render.html import Html, join, tag
from ....render.html_fragments import details_html
from ....teach.tasks import Task
from ....teach.tutorial.lessons import get_lesson
from ....teach.tutorial.quiz import make_questions
from ....text import fill_template, format_error
from ....workspace.quiz_results import QuizAttempt, QuizResults
from ...widgets import ButtonSpec, Context, Panel, SubpageSlot
from .exercise_widget import ExerciseWidget, progress_bar_html, static_exercise_html
from .lesson import LessonPanel
from .model import LessonModel, QuizModel

PREVIEW_SEED = 0  # so that a stored notebook does not change each time that it is run


class QuizPanel(Panel):
    """A test of all the rules, on random positions. It resumes from the answers saved in the workspace."""

    def __init__(self, context: Context, model: QuizModel, on_finish: Callback | None = None) -> None:
        attempt = model.attempt or QuizAttempt.new(model.seed)
        super().__init__(context, "quiz")
        tools = self.tools
        self._model = model
        self._on_finish = on_finish
        self._exercise = ExerciseWidget(tools, bool)
        self._subpage = SubpageSlot(tools, self._exercise.widget, model.lesson, partial(LessonPanel, context))
        self._save_warning = tools.html("", "dy-warning")
        tools.body.children = [self._save_warning, self._subpage.widget]
        if model.attempt is None and model.seed is None:
            with self._results_file() as results:
                attempt = results.latest() or attempt
        self._start_attempt(attempt)
        tools.watch_files(self._refresh, tools.workspace.quiz_results)

    @contextmanager
    def _results_file(self) -> Iterator[QuizResults]:
        """Yields the stored results. If they cannot be read or written, shows a warning and lets the test go on."""
        try:
            yield self.tools.workspace.quiz_results
        except DynastyError as failure:
            self._save_warning.value = format_error(failure, self.tools.lang)

    @property
    def _attempt(self) -> QuizAttempt:
        assert self._model.attempt is not None
        return self._model.attempt

    @property
    def _marks(self) -> dict[str, bool]:
        """Whether each question so far was answered correctly, by lesson id."""
        return {id: self._attempt.marks[id] for id in self._questions if id in self._attempt.marks}

    def _start_attempt(self, attempt: QuizAttempt) -> None:
        self._model.attempt = attempt
        self._questions = make_questions(attempt.seed, self.tools.lang)
        self._ask_next()

    def _restart(self) -> None:
        finished = self._attempt
        self._start_attempt(QuizAttempt.new(None))
        self._save_attempt(replacing=finished if finished.is_given else None)  # so that its seed can be taken again

    def _save_attempt(self, replacing: QuizAttempt | None = None) -> None:
        with self._results_file() as results:
            results.save(self._attempt, replacing)
            self._model.attempt = results.merge_stored(self._attempt)
            self._save_warning.value = ""

    def _refresh(self) -> None:
        """Another panel may have answered questions of the same test."""
        with self._results_file() as results:
            if (attempt := results.merge_stored(self._attempt)) != self._attempt:
                self._model.attempt = attempt
                self._ask_next()

    def _show_text(self, id: str, heading: str, text: str = "", task: str = "") -> None:
        marks = ["" if id not in self._marks else "solved" if self._marks[id] else "missed" for id in self._questions]
        now = [*self._questions].index(id) if id in self._questions else -1
        self._exercise.show_text(f"test.{id}", progress_bar_html(marks, now), heading, [text], task)

    def _show_question_text(self, id: str) -> None:
        heading = self.tools.say("learn.question", number=get_lesson(id).number, count=len(self._questions))
        self._show_text(id, heading, task=self._questions[id].task)

    def _find_next(self) -> str | None:
        return next((id for id in self._questions if id not in self._marks), None)

    def on_shown(self) -> None:
        """Reports the question that is to be answered."""
        id = self._find_next()
        self.tools.context.task_listener.on_open(Task.for_question(self._attempt.seed, id) if id else None)

    def _ask_next(self) -> None:
        exercise = self._exercise
        id = self._find_next()
        self.on_shown()
        exercise.show_feedback()
        if id is None:
            self._show_score()
            return
        question = self._questions[id]
        self._show_question_text(id)
        exercise.show(question.before, question.shows, active=False, with_hand="trick" in question.shows)
        buttons = [ButtonSpec(each, partial(self._grade_answer, id, each), "dy-answer") for each in question.choices]
        exercise.answers.show(buttons)
        exercise.navigation.show([])

    def _grade_answer(self, id: str, given: str) -> None:
        exercise = self._exercise
        say = self.tools.say
        question = self._questions[id]
        is_right = given == question.answer
        self._model.attempt = self._attempt.with_marks({id: is_right})
        self._save_attempt()
        task = Task.for_question(self._attempt.seed, id)
        self.tools.context.task_listener.on_answer(task, str(question.unsorted.index(given)), is_right)
        style = "right" if is_right else "wrong"
        self._show_question_text(id)
        exercise.show(question.after, question.shows, active=False, with_hand=False)
        exercise.answers.show([])
        exercise.show_feedback(style, say(f"learn.{style}", answer=question.answer), question.explanation)
        is_last = len(self._marks) == len(self._questions)
        onward = ButtonSpec(say("learn.see_score" if is_last else "next"), self._ask_next, "dy-next dy-primary")
        exercise.navigation.show([onward] if is_right else [onward, self._lesson_button(id)])

    def _lesson_button(self, id: str) -> ButtonSpec:
        label = self.tools.say("learn.to_lesson", title=fill_template(get_lesson(id).title, self.tools.lang))
        return ButtonSpec(label, lambda: self._subpage.open(LessonModel([get_lesson(id)])), "dy-lesson-link")

    def _show_score(self) -> None:
        say = self.tools.say
        missed = [id for id, is_right in self._marks.items() if not is_right]
        score = say("learn.score", right=len(self._marks) - len(missed), count=len(self._marks))
        self._show_text("score", score, say("learn.some_wrong" if missed else "learn.all_right"))
        self._exercise.clear()
        self._exercise.answers.show([*map(self._lesson_button, missed)])
        game = [ButtonSpec(say("learn.first_game"), self._on_finish, "dy-finish dy-primary")] if self._on_finish else []
        self._exercise.navigation.show([*game, ButtonSpec(say("learn.new_test"), self._restart, "dy-again")])

    def static_html(self) -> Html:
        """Returns a sample question, with its answer folded."""
        lang = self.tools.lang
        question = make_questions(PREVIEW_SEED, lang)["tax"]
        answer = f"{self.tools.say('learn.answer', answer=question.answer)} {question.explanation}"
        folded = details_html(self.tools.say("learn.show_answer"), answer)
        text = join(tag("p", tag("b", question.task)), folded)
        return static_exercise_html(question.before, question.shows, lang, text, with_hand=False)
