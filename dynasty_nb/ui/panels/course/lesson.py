"""Lessons that are solved by clicking, on the same pieces as in a real game."""

from __future__ import annotations

from functools import partial

from ....engine.errors import DynastyError
from ....render.fragments import DIVIDER_BORDER, details_html
from ....render.html import Html, join, tag
from ....teach.tutorial.lessons import Feedback, Lesson, LessonStep, idea_text
from ....text import fill_template, format_error, say
from ...widgets.buttons import ButtonSpec
from ...widgets.context import Context
from ...widgets.panel import Panel
from .exercise_widget import ExerciseWidget, progress_bar_html, static_exercise_html
from .model import LessonModel


def pitfall_html(lesson: Lesson, lang: str) -> Html:
    return join(tag("b", say("learn.pitfall", lang)), " ", fill_template(lesson.pitfall, lang))


def worked_example_html(step: LessonStep, lang: str, is_folded: bool) -> Html:
    """The exercise as a picture, with its answer."""
    answer = f"{step.all_hints(lang)[-1]} {step.format_text(step.success, lang)}"
    if is_folded:
        answer = details_html(say("learn.show_answer", lang), answer)
    words = join(tag("p", step.format_text(step.scene, lang), " ", tag("b", step.format_text(step.task, lang))), answer)
    return static_exercise_html(step.start(lang), step.shows, lang, words, with_hand=not step.question)


class LessonPanel(Panel):
    """The exercises of some lessons, step by step."""

    def __init__(self, context: Context, model: LessonModel, caveat: str = "") -> None:
        """A `caveat` stands above the exercise."""
        super().__init__(context, "course")
        tools = self.tools
        self._model = model
        self._steps: list[tuple[Lesson, LessonStep]] = [
            (lesson, step) for lesson in model.lessons for step in lesson.steps
        ]
        self._solved: set[str] = set()
        self._save_warning = tools.html("", "dy-warning")
        self._scene = ExerciseWidget(tools, self._play)
        tools.body.children = [tools.html(caveat, "dy-caveat"), self._save_warning, self._scene.widget]
        self._sync_progress()
        if model.step_index is None:
            model.step_index = next((at for at, (_, step) in enumerate(self._steps) if step.id not in self._solved), 0)
        self._try_again()
        tools.watch_files(self._refresh, tools.workspace.progress)

    def _refresh(self) -> None:
        self._sync_progress()
        self._show_progress()

    def _sync_progress(self) -> None:
        """Writes what is new here, and reads what has been solved anywhere. If that fails, the course goes on."""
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
        at = lesson.steps.index(step)
        exercise = self._exercise_title(step)
        bar = progress_bar_html(["solved" if each.id in self._solved else "" for each in lesson.steps], at)
        heading, headed = (lesson.heading(lang), lesson.steps) if self._model.explains else (exercise, [step])
        paragraphs = [
            *(idea_text(name, lang) for name in step.ideas if self._model.explains),
            step.format_text(step.scene, lang),
        ]
        tick = " ✓" if all(each.id in self._solved for each in headed) else ""
        task = f"{step.format_text(step.task, lang)} {fill_template(step.on_screen, lang)}".strip()
        self._scene.show_text(step.id, bar, heading + tick, paragraphs, task)

    def _open_step(self, at: int) -> None:
        self._model.step_index = at
        self._model.hints_given = 0
        self._try_again()

    def _try_again(self) -> None:
        self._game = self._step.start(self.tools.lang)
        self._show(None)

    def _play(self, move: str) -> None:
        self._step.play(self._game, move)
        self._show(self._step.evaluate(self._game, self.tools.lang) if self._step.is_over(self._game) else None)

    def _on_answer(self, verdict: Feedback) -> None:
        if verdict.solved:
            self._game = self._step.solved_game(self.tools.lang)
        self._show(verdict)

    def _show_hint(self) -> None:
        hints = self._step.all_hints(self.tools.lang)
        self._model.hints_given = min(self._model.hints_given + 1, len(hints))
        self._scene.show_feedback("hinted", *hints[: self._model.hints_given])

    def _show(self, verdict: Feedback | None) -> None:
        step = self._step
        scene = self._scene
        lang = self.tools.lang
        is_solved = verdict is not None and verdict.solved
        is_open = not step.is_over(self._game)
        if is_solved:
            self._model.unsaved_steps.add(step.id)
            self._sync_progress()
        is_playing = is_open and not step.question
        scene.show(self._game, step.shows, active=is_playing, with_hand=is_playing)
        answers = step.answer_choices(lang) if step.question and not is_solved else {}
        scene.answers.show(
            [ButtonSpec(str(figure), partial(self._on_answer, said), "dy-answer") for figure, said in answers.items()]
        )
        lines = [verdict.text] if verdict else []
        if is_solved and step is self._lesson.steps[-1]:
            lines.append(
                pitfall_html(self._lesson, lang) if self._model.explains else self.tools.say("learn.lesson_done")
            )
        scene.show_feedback("right" if is_solved else "wrong", *lines)
        scene.navigation.show(self._navigation_buttons(is_solved, is_open))
        self._show_progress()

    def _navigation_buttons(self, is_solved: bool, is_open: bool) -> list[ButtonSpec]:
        say = self.tools.say
        if is_open:
            return [ButtonSpec(say("hint"), self._show_hint, "dy-hint", once=False)]
        if not is_solved:
            return [ButtonSpec(say("learn.try_again"), self._try_again, "dy-again dy-primary")]
        again = ButtonSpec(say("learn.try_again"), self._try_again, "dy-again")
        if self._step_index + 1 < len(self._steps):
            return [
                ButtonSpec(say("next"), partial(self._open_step, self._step_index + 1), "dy-next dy-primary"),
                again,
            ]
        return self._final_buttons() or [ButtonSpec(say("learn.start_over"), partial(self._open_step, 0), "dy-again")]

    def _final_buttons(self) -> list[ButtonSpec]:
        """What is offered after the last exercise."""
        return []

    def static_html(self) -> Html:
        """The lesson's exercises, with their answers folded."""
        lesson = self._lesson
        lang = self.tools.lang
        told = join(tag("p", each) for each in lesson.paragraphs(lang)) if self._model.explains else ""
        ruled = f"border-top:{DIVIDER_BORDER};padding-top:6px"
        examples = [
            (tag("p", tag("b", self._exercise_title(step))), worked_example_html(step, lang, is_folded=True))
            for step in lesson.steps
        ]
        return join(told, (tag("div", example, style=ruled) for example in examples))
