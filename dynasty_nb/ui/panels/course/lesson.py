"""Lessons that are solved by clicking, on the same pieces as in a real game."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Self

from ....engine.errors import DynastyError
from ....render.fragments import RULE_LINE, text
from ....teach.tutorial.lessons import Lesson, Step, Verdict, idea
from ....text import explain, fill, say
from ...widgets.buttons import Choice
from ...widgets.panel import Panel
from .exercise_widget import Scene, progress_bar, still_scene


def pitfall_html(lesson: Lesson, lang: str) -> str:
    return f"<b>{text(say('learn.pitfall', lang))}</b> {text(fill(lesson.pitfall, lang))}"


def worked_example(step: Step, lang: str, is_folded: bool) -> str:
    """The exercise as a picture, with its answer."""
    answer = f"{text(step.all_hints(lang)[-1])} {text(step.words(step.success, lang))}"
    if is_folded:
        answer = f"<details><summary>{text(say('learn.show_answer', lang))}</summary>{answer}</details>"
    words = f"<p>{text(step.words(step.scene, lang))} <b>{text(step.words(step.task, lang))}</b></p>{answer}"
    return still_scene(step.start(lang), step.shows, lang, words, with_hand=not step.question)


class LessonPanel(Panel):
    """The exercises of some lessons, step by step."""

    def __init__(self, lessons: Sequence[Lesson], lang: str | None, tells: bool = True, caveat: str = "") -> None:
        """Unless it `tells` what the lessons teach, the page around it does. A `caveat` stands above it."""
        super().__init__(lang, "course")
        kit = self._kit
        self._tells = tells
        self._steps: list[tuple[Lesson, Step]] = [(lesson, step) for lesson in lessons for step in lesson.steps]
        self._solved: set[str] = set()
        self._unwritten: set[str] = set()  # solved here while the file could not be written
        self._unsaved, self._scene = kit.html("", "dy-warning"), Scene(kit, self._play)
        kit.body.children = [kit.html(text(caveat), "dy-caveat"), self._unsaved, self._scene.widget]
        self._keep_progress()
        self._open_step(next((at for at, (_, step) in enumerate(self._steps) if step.id not in self._solved), 0))
        kit.follow(self._catch_up, kit.workspace.progress)

    def _go_on_from(self, earlier: Self) -> None:
        self._open_step(earlier._at)

    def _catch_up(self) -> None:
        self._keep_progress()
        self._show_progress()

    def _keep_progress(self) -> None:
        """Writes what is new here, and reads what has been solved anywhere. If that fails, the course goes on."""
        progress = self._kit.workspace.progress
        try:
            if self._unwritten:
                progress.mark_solved(self._unwritten)
                self._unwritten.clear()
            self._solved, self._unsaved.value = progress.solved(), ""
        except DynastyError as failure:
            self._solved |= self._unwritten
            self._unsaved.value = text(explain(failure, self._kit.lang))

    @property
    def _lesson(self) -> Lesson:
        return self._steps[self._at][0]

    @property
    def _step(self) -> Step:
        return self._steps[self._at][1]

    def _exercise_title(self, step: Step) -> str:
        steps = self._lesson.steps
        key = "learn.exercise" if len(steps) > 1 else "learn.only_exercise"
        return self._kit.say(key, step=steps.index(step) + 1, steps=len(steps))

    def _show_progress(self) -> None:
        lesson, step, lang = self._lesson, self._step, self._kit.lang
        at, exercise = lesson.steps.index(step), self._exercise_title(step)
        bar = progress_bar(["solved" if each.id in self._solved else "" for each in lesson.steps], at)
        heading, headed = (lesson.heading(lang), lesson.steps) if self._tells else (exercise, [step])
        paragraphs = [*(idea(name, lang) for name in step.ideas if self._tells), step.words(step.scene, lang)]
        tick = " ✓" if all(each.id in self._solved for each in headed) else ""
        task = f"{step.words(step.task, lang)} {fill(step.on_screen, lang)}".strip()
        self._scene.tell(step.id, bar, heading + tick, paragraphs, task)

    def _open_step(self, at: int) -> None:
        self._at, self._hints_given = at, 0
        self._try_again()

    def _try_again(self) -> None:
        self._game = self._step.start(self._kit.lang)
        self._show(None)

    def _play(self, move: str) -> None:
        self._step.play(self._game, move)
        self._show(self._step.judge(self._game, self._kit.lang) if self._step.is_over(self._game) else None)

    def _predict(self, verdict: Verdict) -> None:
        if verdict.solved:
            self._game = self._step.solved_game(self._kit.lang)
        self._show(verdict)

    def _hint(self) -> None:
        hints = self._step.all_hints(self._kit.lang)
        self._hints_given = min(self._hints_given + 1, len(hints))
        self._scene.say("hinted", *map(text, hints[: self._hints_given]))

    def _show(self, verdict: Verdict | None) -> None:
        step, scene, lang = self._step, self._scene, self._kit.lang
        is_solved, is_open = verdict is not None and verdict.solved, not step.is_over(self._game)
        if is_solved:
            self._unwritten.add(step.id)
            self._keep_progress()
        is_playing = is_open and not step.question
        scene.show(self._game, step.shows, active=is_playing, with_hand=is_playing)
        answers = step.answers(lang) if step.question and not is_solved else {}
        scene.answers.show(
            [Choice(str(figure), partial(self._predict, said), "dy-answer") for figure, said in answers.items()]
        )
        lines = [text(verdict.text)] if verdict else []
        if is_solved and step is self._lesson.steps[-1]:
            lines.append(pitfall_html(self._lesson, lang) if self._tells else text(self._kit.say("learn.lesson_done")))
        scene.say("right" if is_solved else "wrong", *lines)
        scene.ways_on.show(self._ways_on(is_solved, is_open))
        self._show_progress()

    def _ways_on(self, is_solved: bool, is_open: bool) -> list[Choice]:
        say = self._kit.say
        if is_open:
            return [Choice(say("hint"), self._hint, "dy-hint", once=False)]
        if not is_solved:
            return [Choice(say("learn.try_again"), self._try_again, "dy-again dy-primary")]
        again = Choice(say("learn.try_again"), self._try_again, "dy-again")
        if self._at + 1 < len(self._steps):
            return [Choice(say("next"), partial(self._open_step, self._at + 1), "dy-next dy-primary"), again]
        return self._ways_out() or [Choice(say("learn.start_over"), partial(self._open_step, 0), "dy-again")]

    def _ways_out(self) -> list[Choice]:
        """What is offered after the last exercise."""
        return []

    def _picture(self) -> str:
        lesson, lang = self._lesson, self._kit.lang
        told = "".join(f"<p>{text(each)}</p>" for each in lesson.paragraphs(lang)) if self._tells else ""
        ruled = f"border-top:{RULE_LINE};padding-top:6px"
        return told + "".join(
            f'<div style="{ruled}"><p><b>{text(self._exercise_title(step))}</b></p>'
            f"{worked_example(step, lang, is_folded=True)}</div>"
            for step in lesson.steps
        )
