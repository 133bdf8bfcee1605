"""Lessons that are solved by clicking, with the same widgets as a real game."""

from __future__ import annotations

from functools import partial

from ....engine import DynastyError
from ....render.html import Html, join, tag
from ....render.html_fragments import DIVIDER_BORDER, details_html
from ....teach.tasks import MOVE_SEPARATOR, Task
from ....teach.tutorial.lessons import Feedback, Lesson, LessonStep, idea_text
from ....text import fill_template, format_error, say
from ...widgets import ButtonSpec, Context, Panel
from ...widgets.tools import set_flags
from .exercise_widget import ExerciseWidget, progress_bar_html, static_exercise_html
from .model import LessonModel


def pitfall_html(lesson: Lesson, lang: str) -> Html:
    """Returns the lesson's warning about a common mistake."""
    return join(tag("b", say("learn.pitfall", lang)), " ", fill_template(lesson.pitfall, lang))


def worked_example_html(step: LessonStep, lang: str, is_folded: bool) -> Html:
    """The exercise as a picture, with its answer."""
    answer = f"{step.all_hints(lang)[-1]} {step.format_text(step.success, lang)}"
    if is_folded:
        answer = details_html(say("learn.show_answer", lang), answer)
    text = join(tag("p", step.format_text(step.scene, lang), " ", tag("b", step.format_text(step.task, lang))), answer)
    return static_exercise_html(step.start(lang), step.shows, lang, text, with_hand=not step.question)


class LessonPanel(Panel):
    """The exercises of some lessons, step by step."""

    def __init__(self, context: Context, model: LessonModel, caveat: str = "") -> None:
        """A `caveat` is shown above the exercise."""
        super().__init__(context, "course")
        tools = self.tools
        self._model = model
        self._steps = [(lesson, step) for lesson in model.lessons for step in lesson.steps]
        self._solved: set[str] = set()
        self._save_warning = tools.html("", "dy-warning")
        self._exercise = ExerciseWidget(tools, self._play)
        set_flags(self._exercise.widget, with_hints=True)
        tools.body.children = [tools.html(caveat, "dy-caveat"), self._save_warning, self._exercise.widget]
        self._sync_progress()
        if model.step_index is None:
            model.step_index = next((at for at, (_, step) in enumerate(self._steps) if step.id not in self._solved), 0)
        self._try_again()
        tools.watch_files(self._refresh, tools.workspace.progress)

    def _refresh(self) -> None:
        self._sync_progress()
        self._show_progress()

    def _sync_progress(self) -> None:
        """Saves newly solved steps, and reads those solved in any panel. A failure only shows a warning."""
        progress = self.tools.workspace.progress
        try:
            if self._model.unsaved_steps:
                progress.mark_solved(self._model.unsaved_steps)
                self._model.unsaved_steps.clear()
            self._solved = progress.solved()
            self._save_warning.value = ""
        except DynastyError as failure:
            self._solved |= self._model.unsaved_steps
            self._save_warning.value = format_error(failure, self.tools.lang)

    @property
    def _step_index(self) -> int:
        return self._model.step_index or 0

    @property
    def _lesson(self) -> Lesson:
        return self._steps[self._step_index][0]

    @property
    def _step(self) -> LessonStep:
        return self._steps[self._step_index][1]

    def _exercise_title(self, step: LessonStep) -> str:
        steps = self._lesson.steps
        key = "learn.exercise" if len(steps) > 1 else "learn.only_exercise"
        return self.tools.say(key, step=steps.index(step) + 1, steps=len(steps))

    def _show_progress(self) -> None:
        lesson = self._lesson
        step = self._step
        lang = self.tools.lang
        title = self._exercise_title(step)
        marks = ["solved" if each.id in self._solved else "" for each in lesson.steps]
        bar = progress_bar_html(marks, lesson.steps.index(step))
        heading, headed = (lesson.heading(lang), lesson.steps) if self._model.explains else (title, [step])
        ideas = [idea_text(name, lang) for name in step.ideas if self._model.explains]
        tick = " ✓" if all(each.id in self._solved for each in headed) else ""
        task = f"{step.format_text(step.task, lang)} {fill_template(step.on_screen, lang)}".strip()
        self._exercise.show_text(step.id, bar, heading + tick, [*ideas, step.format_text(step.scene, lang)], task)

    def _open_step(self, at: int) -> None:
        self._model.step_index = at
        self._model.hints_given = 0
        self._try_again()

    def _try_again(self) -> None:
        self._game = self._step.start(self.tools.lang)
        self._own_moves: list[str] = []
        self._show(None)
        self.tools.context.task_listener.on_open(Task("lesson", self._step.id))

    def _play(self, move: str) -> None:
        self._step.play(self._game, move)
        self._own_moves.append(str(move))
        if self._step.is_over(self._game):
            self._judge(MOVE_SEPARATOR.join(self._own_moves), self._step.evaluate(self._game, self.tools.lang))
        else:
            self._show(None)

    def _on_answer(self, answer: int, feedback: Feedback) -> None:
        if feedback.solved:
            self._game = self._step.solved_game(self.tools.lang)
        self._judge(str(answer), feedback)

    def _judge(self, answer: str, feedback: Feedback) -> None:
        self._show(feedback)
        self.tools.context.task_listener.on_answer(Task("lesson", self._step.id), answer, feedback.solved)

    def _show_hint(self) -> None:
        hints = self._step.all_hints(self.tools.lang)
        self._model.hints_given = min(self._model.hints_given + 1, len(hints))
        self._exercise.show_feedback("hinted", *hints[: self._model.hints_given])

    def _show(self, feedback: Feedback | None) -> None:
        step = self._step
        exercise = self._exercise
        lang = self.tools.lang
        is_solved = feedback is not None and feedback.solved
        is_open = not step.is_over(self._game)
        if is_solved:
            self._model.unsaved_steps.add(step.id)
            self._sync_progress()
        is_playing = is_open and not step.question
        exercise.show(self._game, step.shows, active=is_playing, with_hand=is_playing)
        answers = step.answer_choices(lang) if step.question and not is_solved else {}
        buttons = [ButtonSpec(str(key), partial(self._on_answer, key, answers[key]), "dy-answer") for key in answers]
        exercise.answers.show(buttons)
        lines = [feedback.text] if feedback else []
        if is_solved and step is self._lesson.steps[-1]:
            explains = self._model.explains
            lines.append(pitfall_html(self._lesson, lang) if explains else self.tools.say("learn.lesson_done"))
        exercise.show_feedback("right" if is_solved else "wrong", *lines)
        exercise.navigation.show(self._navigation_buttons(is_solved, is_open))
        self._show_progress()

    def _navigation_buttons(self, is_solved: bool, is_open: bool) -> list[ButtonSpec]:
        say = self.tools.say
        if is_open:
            return [ButtonSpec(say("hint"), self._show_hint, "dy-hint", once=False)]
        if not is_solved:
            return [ButtonSpec(say("learn.try_again"), self._try_again, "dy-again dy-primary")]
        if (following := self._step_index + 1) < len(self._steps):
            onward = ButtonSpec(say("next"), partial(self._open_step, following), "dy-next dy-primary")
            return [onward, ButtonSpec(say("learn.try_again"), self._try_again, "dy-again")]
        return self._final_buttons() or [ButtonSpec(say("learn.start_over"), partial(self._open_step, 0), "dy-again")]

    def _final_buttons(self) -> list[ButtonSpec]:
        """Returns the buttons to show after the last exercise. By default the lesson offers to start over."""
        return []

    def static_html(self) -> Html:
        """The lesson's exercises, with their answers folded."""
        lesson = self._lesson
        lang = self.tools.lang
        explanation = join(tag("p", each) for each in lesson.paragraphs(lang)) if self._model.explains else ""
        ruled = f"border-top:{DIVIDER_BORDER};padding-top:6px"
        examples = [
            (tag("p", tag("b", self._exercise_title(step))), worked_example_html(step, lang, is_folded=True))
            for step in lesson.steps
        ]
        return join(explanation, (tag("div", example, style=ruled) for example in examples))
