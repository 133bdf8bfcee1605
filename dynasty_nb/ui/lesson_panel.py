"""The course: lessons that are solved by clicking on the same board as in a real game."""

from __future__ import annotations

from functools import partial

from ..draw.pieces import text
from ..draw.summaries import game_html
from ..engine.errors import DynastyError
from ..teach import progress
from ..teach.lessons import LEARNER, Lesson, Step, Verdict, course, lesson_named
from ..teach.stage import story
from ..text import explain, fill
from .board import Board
from .buttons import Buttons, Choice
from .panel import Action, Panel


class LessonPanel(Panel):
    def __init__(self, lesson: str | None, lang: str | None, on_finish: Action | None = None) -> None:
        super().__init__(lang, "course")
        self._on_finish = on_finish
        self._steps: list[tuple[Lesson, Step]] = [(each, step) for each in course() for step in each.steps]
        self._solved: set[str] = set()
        self._heading, self._intro = self._html("", "dy-status"), self._html("", "dy-intro")
        self._feedback, self._unsaved = self._html("", "dy-feedback"), self._html("", "dy-warning")
        self._lessons, self._next = Buttons(self, "dy-row", "dy-lessons", once=False), Buttons(self, "dy-row")
        self._answers = Buttons(self, "dy-row")
        self._board = Board(self, self._play, [self._feedback, self._next.box], [self._answers.box], sums=False)
        toolbar = self._box([self._heading, self._lessons.box], "dy-toolbar")
        self._body.children = [toolbar, self._unsaved, self._intro, self._board.widget]
        self._keep_progress(lambda: self._solved.update(progress.solved()))
        ids = [step.id for _, step in self._steps]
        first = (
            next((id for id in ids if id not in self._solved), ids[0])
            if lesson is None
            else lesson_named(lesson).steps[0].id
        )
        self._open(ids.index(first))

    def _keep_progress(self, action: Action) -> None:
        try:
            action()
        except DynastyError as failure:
            self._unsaved.value = text(explain(failure, self._lang))

    @property
    def _step(self) -> Step:
        return self._steps[self._at][1]

    def _words(self) -> str:
        step = self._step
        return f"{text(step.words(step.text, self._lang))}<div><b>➜ {text(step.words(step.task, self._lang))}</b></div>"

    def _open(self, at: int) -> None:
        self._at, self._hints_given = at, 0
        lesson, step = self._steps[at]
        place = {"number": course().index(lesson) + 1, "step": lesson.steps.index(step) + 1, "steps": len(lesson.steps)}
        title = self._say("lesson_heading", title=fill(lesson.title, self._lang), **place)
        self._heading.value = f'<span data-step="{step.id}">{text(title)}</span>'
        self._intro.value = self._words()
        self._try_again()

    def _try_again(self) -> None:
        self._game = self._step.start(self._lang)
        self._show(None)

    def _play(self, move: str) -> None:
        self._step.play(self._game, move)
        self._show(self._step.judge(self._game, self._lang) if self._step.is_over(self._game) else None)

    def _predict(self, verdict: Verdict) -> None:
        if verdict.solved:
            self._game = self._step.solved_game(self._lang)
        self._show(verdict)

    def _hint(self) -> None:
        hints = self._step.all_hints(self._lang)
        self._hints_given = min(self._hints_given + 1, len(hints))
        self._feedback.value = f'<div class="dy-hinted">{"<br>".join(map(text, hints[: self._hints_given]))}</div>'

    def _show(self, verdict: Verdict | None) -> None:
        step, game, solved = self._step, self._game, verdict is not None and verdict.solved
        if solved:
            self._solved.add(step.id)
            self._keep_progress(partial(progress.mark_solved, step.id))
        playing = not step.is_over(game) if step.question or verdict else True
        self._board.show(
            game, LEARNER if playing and not step.question else None, playing and not step.question, events=story(game)
        )
        answers = step.answers(self._lang) if step.question and not solved else {}
        self._answers.show(
            [Choice(str(figure), partial(self._predict, said), "dy-answer") for figure, said in answers.items()]
        )
        mark, look = ("✓", "dy-right") if solved else ("✗", "dy-wrong")
        self._feedback.value = f'<div role="status" class="{look}">{mark} {text(verdict.text)}</div>' if verdict else ""
        self._next.show(self._ways_on(solved, playing))
        self._lessons.show([self._tab(number, lesson) for number, lesson in enumerate(course(), 1)])

    def _ways_on(self, solved: bool, playing: bool) -> list[Choice]:
        again = Choice(self._say("try_again"), self._try_again, "dy-again" + " dy-primary" * (not solved))
        if not solved:
            return [Choice(self._say("hint"), self._hint, "dy-hint")] if playing else [again]
        if self._at + 1 < len(self._steps):
            return [Choice(self._say("next"), partial(self._open, self._at + 1), "dy-next dy-primary"), again]
        if self._on_finish:
            return [Choice(self._say("first_game"), self._on_finish, "dy-finish dy-primary"), again]
        return [again]

    def _tab(self, number: int, lesson: Lesson) -> Choice:
        done = all(step.id in self._solved for step in lesson.steps)
        classes = "dy-lesson" + " dy-done" * done + " dy-chosen" * (lesson is self._steps[self._at][0])
        start = self._steps.index((lesson, lesson.steps[0]))
        return Choice(f"{number}{'✓' * done}", partial(self._open, start), classes, fill(lesson.title, self._lang))

    def _picture(self) -> str:
        return f"<div>{self._words()}</div>{game_html(self._game, self._lang, LEARNER)}"
