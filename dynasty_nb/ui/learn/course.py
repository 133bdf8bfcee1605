"""The course: lessons that are solved by clicking on the same board as in a real game."""

from __future__ import annotations

from functools import partial
from typing import Self

from ...draw.pieces import text
from ...draw.summaries import game_html
from ...engine.errors import DynastyError
from ...session.background import Action
from ...teach.lessons import LEARNER, Lesson, Step, Verdict, course, lesson_named
from ...teach.stage import story
from ...text import explain, fill
from ..board.board import Board
from ..kit.buttons import Buttons, Choice
from ..kit.kit import reveal
from ..kit.panel import Panel


class LessonPanel(Panel):
    """The lessons, step by step."""

    def __init__(self, lesson: str | None, lang: str | None, on_finish: Action | None = None) -> None:
        super().__init__(lang, "course")
        kit = self._kit
        self._on_finish = on_finish
        self._steps: list[tuple[Lesson, Step]] = [(each, step) for each in course() for step in each.steps]
        self._solved: set[str] = set()
        self._unwritten: set[str] = set()  # solved here while the file could not be written
        self._heading, self._intro = kit.html("", "dy-status"), kit.html("", "dy-intro")
        self._feedback, self._unsaved = kit.html("", "dy-feedback"), kit.html("", "dy-warning")
        self._lessons, self._next = Buttons(kit, "dy-row", "dy-lessons", once=False), Buttons(kit, "dy-row")
        self._answers, self._hint_button = Buttons(kit, "dy-row"), kit.button("hint", self._hint)
        self._board = Board(kit, self._play, sums=False)
        self._board.asking.children = [self._answers.box, self._feedback, self._next.box]
        self._board.tools.children = [self._hint_button]
        toolbar = kit.box([self._heading, self._lessons.box], "dy-toolbar")
        kit.body.children = [toolbar, self._unsaved, self._intro, self._board.widget]
        self._keep_progress()
        ids = [step.id for _, step in self._steps]
        first = (
            next((id for id in ids if id not in self._solved), ids[0])
            if lesson is None
            else lesson_named(lesson).steps[0].id
        )
        self._open(ids.index(first))
        kit.follow(self._catch_up, kit.workspace.progress)

    def _go_on_from(self, earlier: Self) -> None:
        self._open(earlier._at)

    def _catch_up(self) -> None:
        self._keep_progress()
        self._show_tabs()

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
    def _step(self) -> Step:
        return self._steps[self._at][1]

    def _words(self) -> str:
        step, lang = self._step, self._kit.lang
        return f"{text(step.words(step.text, lang))}<div><b>➜ {text(step.words(step.task, lang))}</b></div>"

    def _open(self, at: int) -> None:
        self._at, self._hints_given = at, 0
        lesson, step = self._steps[at]
        place = {"number": course().index(lesson) + 1, "step": lesson.steps.index(step) + 1, "steps": len(lesson.steps)}
        title = self._kit.say("lesson_heading", title=fill(lesson.title, self._kit.lang), **place)
        self._heading.value = f'<span data-step="{step.id}">{text(title)}</span>'
        self._intro.value = self._words()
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
        self._feedback.value = f'<div class="dy-hinted">{"<br>".join(map(text, hints[: self._hints_given]))}</div>'

    def _show(self, verdict: Verdict | None) -> None:
        step, game, solved = self._step, self._game, verdict is not None and verdict.solved
        if solved:
            self._unwritten.add(step.id)
            self._keep_progress()
        playing = not step.is_over(game) if step.question or verdict else True
        active = playing and not step.question
        self._board.show(game.view(LEARNER) if active else game.public_view(), active, events=story(game))
        answers = step.answers(self._kit.lang) if step.question and not solved else {}
        self._answers.show(
            [Choice(str(figure), partial(self._predict, said), "dy-answer") for figure, said in answers.items()]
        )
        mark, look = ("✓", "dy-right") if solved else ("✗", "dy-wrong")
        self._feedback.value = f'<div role="status" class="{look}">{mark} {text(verdict.text)}</div>' if verdict else ""
        reveal(self._hint_button, playing and not solved)
        self._next.show(self._ways_on(solved, playing))
        self._show_tabs()

    def _show_tabs(self) -> None:
        self._lessons.show([self._tab(number, lesson) for number, lesson in enumerate(course(), 1)])

    def _ways_on(self, solved: bool, playing: bool) -> list[Choice]:
        again = Choice(self._kit.say("try_again"), self._try_again, "dy-again" + " dy-primary" * (not solved))
        if not solved:
            return [] if playing else [again]
        if self._at + 1 < len(self._steps):
            return [Choice(self._kit.say("next"), partial(self._open, self._at + 1), "dy-next dy-primary"), again]
        if self._on_finish:
            return [Choice(self._kit.say("first_game"), self._on_finish, "dy-finish dy-primary"), again]
        return [again]

    def _tab(self, number: int, lesson: Lesson) -> Choice:
        done = all(step.id in self._solved for step in lesson.steps)
        classes = "dy-lesson" + " dy-done" * done + " dy-chosen" * (lesson is self._steps[self._at][0])
        start = self._steps.index((lesson, lesson.steps[0]))
        return Choice(f"{number}{'✓' * done}", partial(self._open, start), classes, fill(lesson.title, self._kit.lang))

    def _picture(self) -> str:
        return f"<div>{self._words()}</div>{game_html(self._game.view(LEARNER), self._kit.lang)}"
