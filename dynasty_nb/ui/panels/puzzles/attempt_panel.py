"""One puzzle at the table: the position, the answer played out, and the verdict."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ....bots.incremental import Computation
from ....engine import View
from ....match.jobs import Callback, Job, wait_until
from ....render.html import Content, join, tag
from ....teach.previews import target_kind
from ....teach.puzzles.hints import give_hint
from ....teach.puzzles.judging import Verdict, compute_verdict
from ....teach.puzzles.puzzle import Puzzle, find_legal_move
from ....teach.puzzles.themes import THEMES
from ....teach.tasks import Task
from ....text import say
from ....text.narrator import Narrator
from ....workspace.preferences import DEFAULT_PACE
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, set_visible
from ...widgets.board.board import BoardWidget, read_preferred_pace
from ...widgets.board.menu import BoardMenu
from ...widgets.tools import set_flags
from .model import Attempt


def describe_task(puzzle: Puzzle, narrator: Narrator) -> str:
    """What the solver is asked to do."""
    move = narrator.format_move(puzzle.alternative, target_kind(puzzle.view))
    return say(f"puzzle.task_{puzzle.difficulty or 'mistake'}", narrator.lang, move=move)


def describe_solution(puzzle: Puzzle, narrator: Narrator) -> str:
    """Names the best move."""
    move = narrator.format_move(puzzle.solution, target_kind(puzzle.view))
    return say("puzzle.solution_is", narrator.lang, move=move)


class AttemptPanel(Panel):
    """Shows an attempt.

    `on_result` is told whether the puzzle was solved at the first try, and returns whether it is now among the solved.
    """

    def __init__(
        self, context: Context, attempt: Attempt, on_result: Callable[[bool], bool], on_next: Callback
    ) -> None:
        super().__init__(replace(context, viewer=attempt.puzzle.view.seat), "table")
        tools = self.tools
        self._attempt = attempt
        self._on_result = on_result
        self._on_next = on_next
        self._task = Task("puzzle", attempt.puzzle.id)
        self._is_answer_new = False  # and not one that is only drawn again
        self._skip = ButtonSpec(tools.say("puzzle.skip"), on_next, "dy-skip")
        self._pace = max(read_preferred_pace(tools), DEFAULT_PACE)  # at once, the answer's own trick would not be seen
        board = BoardWidget(tools, self._answer)
        self._board = board
        self._narrator = board.renderer_for(attempt.puzzle.view).narrator
        self._menu = BoardMenu(tools, board)
        self._toolbar_buttons = ButtonGroup(tools, "dy-puzzle-tools")
        self._next_steps = ButtonGroup(tools, "dy-row", "dy-puzzle-steps")
        self._note = tools.html("", "dy-advice")
        board.set_pace(self._pace)
        board.toolbar.children = [self._toolbar_buttons.widget, self._menu.button, self._menu.widget]
        board.notes.children = [self._note, tools.button("put_away", lambda: self._show_note(""), "dy-quiet")]
        board.controls.children = [self._next_steps.widget]
        tools.body.children = [board.widget]
        context.task_listener.on_open(self._task)
        self._show()

    def on_shown(self) -> None:
        """Closes the menu, through which the player has left."""
        self._menu.close()

    def _show(self) -> None:
        attempt = self._attempt
        tools = self.tools
        tools.background.stop()
        self._menu.close()
        self._show_note("")
        self._next_steps.show([])
        self._show_toolbar()
        self._board.show(attempt.puzzle.view, active=attempt.answer is None)
        set_flags(self._board.widget, answered=attempt.answer is not None)
        if attempt.answer is None:
            self._show_status(describe_task(attempt.puzzle, self._narrator))
        else:
            self._show_status(tools.say("working"))
            verdict = compute_verdict(attempt.puzzle, attempt.answer, self._narrator)
            # The verdict replaces this button, which is the way on if a user's rule fails before there is one.
            tools.background.start(Job(verdict, self._show_verdict, lambda: self._next_steps.show([self._skip])))

    def _show_toolbar(self) -> None:
        attempt = self._attempt
        say = self.tools.say
        if attempt.is_hinted or attempt.is_missed:
            help = ButtonSpec(say("puzzle.solution"), self._show_solution, "dy-solution")
        else:
            help = ButtonSpec(say("hint"), self._show_hint, "dy-hint")
        self._toolbar_buttons.show([help, self._skip] if attempt.answer is None else [])

    def _show_status(self, text: Content, style: str = "open") -> None:
        self._board.status.value = tag("span", text, class_=f"dy-puzzle-{style}", data_news="puzzle") + " "

    def _show_note(self, content: Content) -> None:
        self._note.value = tag("div", content, data_news="note") if content else ""
        set_visible(self._board.notes, content)
        set_flags(self._board.widget, with_note=content)

    def _show_hint(self) -> None:
        self._attempt.is_hinted = True
        self._show_note(give_hint(self._attempt.puzzle, self._narrator))
        self._show_toolbar()

    def _answer(self, move: str) -> None:
        self._attempt.answer = find_legal_move(self._attempt.puzzle.view, move)
        self._is_answer_new = True
        self._show()

    def _try_again(self) -> None:
        self._attempt.answer = None
        self._show()

    def _show_solution(self) -> None:
        attempt = self._attempt
        attempt.answer = attempt.puzzle.solution
        attempt.shows_solution = True
        attempt.is_missed = True
        self._show()

    def _show_verdict(self, verdict: Verdict) -> None:
        attempt = self._attempt
        say = self.tools.say
        attempt.is_missed |= not verdict.is_right
        is_solved = self._on_result(not attempt.is_missed)
        if self._is_answer_new:
            self._is_answer_new = False
            self.tools.context.task_listener.on_answer(self._task, str(attempt.answer), verdict.is_right)
        elif attempt.shows_solution:
            self.tools.context.task_listener.on_open(None)
        end = verdict.course[-1]
        example = "example" if not end.over else "example_won" if end.seat in end.winners else "example_lost"
        footnotes = [say(f"puzzle.{example}")]
        if attempt.shows_solution:
            self._show_status(describe_solution(attempt.puzzle, self._narrator))
        elif verdict.is_right:
            self._show_status(f"✓ {verdict.headline}", "right")
        else:
            self._show_status(f"✗ {verdict.headline}", "wrong")
        if verdict.is_right:
            if themes := [say(f"puzzle.theme_{theme}") for theme in attempt.puzzle.themes if theme in THEMES]:
                footnotes.append(say("puzzle.themes", themes=themes))
            if not is_solved:
                footnotes.append(say("puzzle.returns"))
            steps = [ButtonSpec(say("puzzle.next"), self._on_next, "dy-next dy-primary")]
        else:
            steps = [
                ButtonSpec(say("puzzle.try_again"), self._try_again, "dy-again dy-primary"),
                ButtonSpec(say("puzzle.show_solution"), self._show_solution, "dy-solution"),
            ]
        self._show_note(join(tag("div", verdict.explanation), tag("div", tag("small", " ".join(footnotes)))))
        self._next_steps.show(steps)
        self._play_course(verdict.course)

    def _play_course(self, course: Sequence[View]) -> None:
        """Shows the first view now, and each of the others when the one before has been seen."""
        seconds = self._pace + self._board.show(course[0], active=False)
        deadline = time.monotonic() + seconds
        wait: Computation[None] = wait_until(lambda: deadline)
        if rest := course[1:]:
            self.tools.background.start(Job(wait, lambda _: self._play_course(rest)))
