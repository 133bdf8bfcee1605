"""The panel that serves puzzles one after another, and keeps the player's progress."""

from __future__ import annotations

import ipywidgets as w

from ....bots.incremental import run_to_completion
from ....engine import DynastyError
from ....render.html import Html, join, tag
from ....render.html_fragments import details_html
from ....render.html_repr import game_html
from ....teach.puzzles.collection import load_collection
from ....teach.puzzles.judging import compute_verdict
from ....teach.puzzles.puzzle_queue import OWN_MISTAKES, THEME_CHOICES
from ....teach.puzzles.themes import DIFFICULTIES
from ....text import format_error
from ....text.narrator import Narrator
from ....workspace.puzzle_progress import PuzzleRecord
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, PanelSlot, set_visible
from .attempt_panel import AttemptPanel, describe_solution, describe_task
from .model import Attempt, PuzzlesModel


class PuzzlesPanel(Panel):
    """A choice of theme and difficulty, the count of puzzles solved, and the current puzzle."""

    def __init__(self, context: Context, model: PuzzlesModel) -> None:
        super().__init__(context, "puzzles")
        tools = self.tools
        say = tools.say
        self._model = model
        self._record = PuzzleRecord()
        themes = [(say(f"puzzle.theme_{theme}"), theme) for theme in THEME_CHOICES]
        levels = [(say(f"puzzle.{level}"), level) for level in DIFFICULTIES]
        self._theme = self._make_filter("theme", [(say("puzzle.any_theme"), ""), *themes])
        self._difficulty = self._make_filter("difficulty", [(say("puzzle.any_difficulty"), ""), *levels])
        self._tally = tools.html("", "dy-tally")
        self._warning = tools.html("", "dy-warning")
        self._slot = PanelSlot(tools)
        self._closing_note = tools.html("", "dy-none-left")
        self._closing_button = ButtonGroup(tools, "dy-row")
        filters = tools.box([self._theme, self._difficulty, self._tally], "dy-puzzle-filters")
        tools.body.children = [
            filters,
            self._warning,
            self._slot.container,
            self._closing_note,
            self._closing_button.widget,
        ]
        if model.attempt:
            self._sync_progress()
            self._show_attempt()
        tools.watch_files(self._refresh, tools.workspace.puzzle_progress)

    def _make_filter(self, name: str, options: list[tuple[str, str]]) -> w.Dropdown:
        tools = self.tools
        value = getattr(self._model.queue, name) or ""
        dropdown = tools.make(w.Dropdown, options=options, value=value, tooltip=tools.say(f"puzzle.{name}"))
        return tools.on_value_change(dropdown, self._apply_filters, f"dy-{name}")

    def show_part(self, part: str) -> None:
        """Serves the theme of that name."""
        if part in THEME_CHOICES:
            self._theme.value = part

    def on_shown(self) -> None:
        """Passes the call on to the puzzle."""
        self._slot.notify_shown()

    def _apply_filters(self) -> None:
        model = self._model
        model.queue.theme = self._theme.value or None
        model.queue.difficulty = self._difficulty.value or None
        model.with_solved = False
        self._serve_next()

    def _sync_progress(self) -> None:
        """Saves new results, and reads those of any other panel. A failure only shows a warning."""
        model = self._model
        progress = self.tools.workspace.puzzle_progress
        self._failure = ""
        try:
            if model.unsaved != PuzzleRecord():
                progress.add(model.unsaved)
                model.unsaved = PuzzleRecord()
            self._record = progress.read()
        except DynastyError as failure:
            self._record = self._record.merged(model.unsaved)
            self._failure = format_error(failure, self.tools.lang)

    def _refresh(self) -> None:
        if self._model.attempt is None:  # a review may just have added a mistake
            self._serve_next()
        else:
            self._sync_progress()
            self._show_progress()

    def _record_result(self, is_solved: bool) -> bool:
        model = self._model
        assert model.attempt is not None
        ids = frozenset([model.attempt.puzzle.id])
        result = PuzzleRecord(solved_puzzles=ids) if is_solved else PuzzleRecord(missed_puzzles=ids)
        model.unsaved = model.unsaved.merged(result)
        self._refresh()
        return ids <= self._record.solved_puzzles

    def _serve_next(self) -> None:
        model = self._model
        self._sync_progress()
        puzzle = model.queue.next_puzzle(self._record, self.tools.workspace.extras, model.with_solved)
        model.attempt = Attempt(puzzle) if puzzle else None
        self._show_attempt()
        self._show_progress()

    def _serve_all_themes(self) -> None:
        self._theme.value = ""

    def _go_through_again(self) -> None:
        self._model.with_solved = True
        self._serve_next()

    def _show_attempt(self) -> None:
        model = self._model
        tools = self.tools
        self._closing_note.value = ""
        self._closing_button.show([])
        if model.attempt:
            self._slot.put(AttemptPanel(tools.context, model.attempt, self._record_result, self._serve_next))
            return
        self._slot.clear()
        if model.queue.collection_ids():
            key = "all_solved"
            self._closing_button.show(
                [ButtonSpec(tools.say("puzzle.once_more"), self._go_through_again, "dy-once-more")]
            )
        elif model.queue.theme == OWN_MISTAKES:
            key = "mistakes_done" if self._record.solved_puzzles - load_collection().keys() else "no_mistakes"
            others = ButtonSpec(tools.say("puzzle.other_puzzles"), self._serve_all_themes, "dy-other-puzzles")
            self._closing_button.show([others])
        else:
            key = "none_such"
        self._closing_note.value = tag("p", tools.say(f"puzzle.{key}"), data_news=key)

    def _show_progress(self) -> None:
        queue = self._model.queue
        say = self.tools.say
        ids = queue.collection_ids()
        counts = []
        if ids:
            solved = len(self._record.solved_puzzles.intersection(ids))
            counts.append(say("puzzle.solved_count", solved=solved, count=len(ids)))
        if mistakes := queue.own_mistakes(self._record):
            counts.append(say("puzzle.mistakes_left", count=len(mistakes)))
        self._tally.value = join((tag("span", count) for count in counts), separator=" ")
        set_visible(self._theme, queue.count is None)
        set_visible(self._difficulty, queue.count is None and queue.theme != OWN_MISTAKES)
        unopened = say("puzzle.unopened") if queue.unopened else ""
        self._warning.value = f"{self._failure} {unopened}".strip()

    def static_html(self) -> Html:
        """The current puzzle, with its solution folded."""
        if self._model.attempt is None:
            return join(self._closing_note.value)
        puzzle = self._model.attempt.puzzle
        view = puzzle.view
        lang = self.tools.lang
        narrator = Narrator(view.edition, view.rules, view.names, lang, view.seat)
        why = run_to_completion(compute_verdict(puzzle, puzzle.solution, narrator)).explanation
        solution = details_html(self.tools.say("puzzle.solution"), f"{describe_solution(puzzle, narrator)} {why}")
        return join(tag("p", tag("b", describe_task(puzzle, narrator))), game_html(view, lang, view.seat), solution)
