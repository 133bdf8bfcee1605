"""The lab's panel: a question, the rules that it is about, and the answer."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.errors import DynastyError
from ....engine.rules import PathLike, Rules
from ....files.paths import exists
from ....files.saves import TableNotes
from ....lab.comparison import Comparison
from ....lab.parameters.tuning import Tuning
from ....lab.result import Result
from ....match.jobs import Job, unsliced
from ....match.match import Session
from ....render.fragments import text
from ....render.html_repr import rules_html
from ....workspace import BoxSource
from ...widgets.forms import copy_inputs
from ...widgets.panel import Detour, Panel
from ...widgets.rules_source import AgreedRules
from ...widgets.tools import HIDDEN, classed, reveal
from ..replay.panel import GameViewer
from ..table.panel import TablePanel, move_table
from .experiment_form import Question, QuestionForm
from .variant_form import SideForm


class LabPanel(Panel):
    """`compare`, `diagnose`, `sweep` and `tune` as a form. With no `games`, it compares until all is settled."""

    def __init__(self, rules: Rules | PathLike | None, edition: BoxSource, games: int | None, lang: str | None) -> None:
        super().__init__(lang, "lab")
        kit = self._kit
        self._answered: tuple[Question, Result] | None = None
        self._running = self._stopping = False
        self._examples_seen = self._parting_move = 0
        self._agreed, own = AgreedRules(kit, rules), rules.extras if isinstance(rules, Rules) else ()
        self._asking = QuestionForm(kit, games, self._changed)
        self._base, self._variant = (
            SideForm(kit, name, self._agreed.read, own, edition, self._changed) for name in ("base", "variant")
        )
        self._progress = classed(w.IntProgress(), HIDDEN)
        self._stop = kit.button("stop", lambda: setattr(self, "_stopping", True), HIDDEN)
        self._export = kit.button("export", self._write_csv, HIDDEN)
        self._note, self._stale = kit.html("", "dy-note"), kit.html(text(kit.say("stale")), "dy-warning", HIDDEN)
        self._shown, self._example = kit.html("", "dy-results"), kit.html("", "dy-results")
        self._next = kit.button("next_example", self._next_example)
        steps = [
            kit.button(f"step_{side}", partial(self._step_through, side), once=True) for side in ("base", "variant")
        ]
        self._examples = kit.box([kit.row(*steps, self._next), self._example], "dy-column", HIDDEN)
        self._ask = kit.button("find_out", self._find_out, "dy-primary")
        self._use_tuned = kit.button("use_tuned", self._take_tuned_number, HIDDEN)
        asking = kit.box([kit.label("lab_question"), self._asking.chooser], "dy-fields", "dy-lab-fields")
        sides = kit.box([self._base.widget, self._variant.widget], "dy-lab-sides")
        actions = kit.row(
            self._ask,
            kit.button("play_this", self._play, once=True),
            *(self._use_tuned, self._export, self._progress, self._stop),
        )
        parts = [asking, sides, self._asking.widget, actions, self._note, self._stale, self._shown, self._examples]
        self._detour = Detour(kit, kit.box(parts, "dy-column"))
        kit.body.children = [self._agreed.widget, self._detour.widget]
        kit.follow(self._catch_up, *self._agreed.sources, *self._variant.sources)

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._detour.home, self._detour.home)
        move_table(earlier._detour, self._detour, self._kit.lang)
        if earlier._answered:
            self._show(*earlier._answered, earlier._answered[1]._panel_html(self._kit.lang))

    def _catch_up(self) -> None:
        try:
            self._base.catch_up()
        finally:
            self._variant.catch_up()

    def _question(self) -> Question:
        sides = (self._base, self._variant) if self._asking.kind == "compare" else (self._variant,)
        return self._asking.question(tuple((side.rules, side.edition) for side in sides))

    def _changed(self) -> None:
        for part in (self._base.widget, self._variant.heading):
            reveal(part, self._asking.kind == "compare")
        is_stale = self._answered is not None
        with suppress(DynastyError):  # the forms report what will not do
            self._asking.offer_numbers(self._variant.rules)
            is_stale = self._answered is not None and self._answered[0] != self._question()
        reveal(self._stale, is_stale)

    def _find_out(self) -> None:
        def progress(done: int, games: int) -> None:
            self._progress.value = 100 * done // games
            if self._stopping or self._kit.closed:
                raise KeyboardInterrupt  # the lab keeps the finished games

        def work() -> tuple[Result, str] | None:
            with suppress(KeyboardInterrupt):  # half of a search has nothing to show
                result = question.answer(progress)
                return result, result._panel_html(self._kit.lang)
            return None

        def show(outcome: tuple[Result, str] | None) -> None:
            if outcome:
                self._show(question, *outcome)
            self._note.value = text(self._kit.say("stopped" if outcome else "stopped_early")) if self._stopping else ""

        question = self._question()
        if question.kind == "compare" and question.sides[0] == question.sides[1]:
            self._note.value = text(self._kit.say("change_first"))
        elif not self._running:
            self._stopping, self._progress.value, self._note.value = False, 0, text(self._kit.say("bots_at_work"))
            self._set_running(True)
            self._kit.background.start(Job(unsliced(work), show, always=lambda: self._set_running(False)))

    def _set_running(self, running: bool) -> None:
        self._running = self._ask.disabled = running
        reveal(self._progress, running)
        reveal(self._stop, running)
        if not running:
            self._note.value = ""

    def _show(self, question: Question, result: Result, html: str) -> None:
        self._answered, self._shown.value, self._examples_seen = (question, result), html, -1
        reveal(self._export, True)
        reveal(self._use_tuned, isinstance(result, Tuning) and result.rules is not None)
        self._changed()
        self._next_example()

    def _comparison(self) -> Comparison | None:
        """The answer, if it has a game to show."""
        result = self._answered and self._answered[1]
        return result if isinstance(result, Comparison) and result.altered else None

    def _next_example(self) -> None:
        reveal(self._examples, (comparison := self._comparison()) is not None)
        if comparison:
            self._examples_seen = (self._examples_seen + 1) % len(comparison.altered)
            reveal(self._next, len(comparison.altered) > 1)
            if parting := comparison.example(self._examples_seen):
                count = self._kit.say("altered_game", number=self._examples_seen + 1, count=len(comparison.altered))
                self._example.value = f"<b>{text(count)}</b>{parting.html(self._kit.lang)}"
                self._parting_move = len(parting.base.moves)

    def _step_through(self, side: str) -> None:
        if comparison := self._comparison():
            game = getattr(comparison, side).game(comparison.altered[self._examples_seen])
            self._detour.put(GameViewer(game, TableNotes(), self._kit.lang, self._parting_move))

    def _write_csv(self) -> None:
        names = (self._kit.workspace.folder / f"results-{number}.csv" for number in range(1, 10_000))
        if self._answered:
            self._answered[1].to_csv(path := next(name for name in names if not exists(name)), lang=self._kit.lang)
            self._note.value = text(self._kit.say("saved", path=path))

    def _take_tuned_number(self) -> None:
        if self._answered and isinstance(found := self._answered[1], Tuning):
            question = self._answered[0]
            was_current = question == self._question()
            self._variant.set_number(question.details[0], found.value)
            self._answered = self._question() if was_current else question, found  # the search ignores that number
            self._changed()
            self._note.value = text(self._kit.say("tuned_taken"))

    def _play(self) -> None:
        session = Session.new(self._asking.players, self._variant.rules, self._variant.edition, None, self._kit.lang)
        self._detour.put(TablePanel(session, self._kit.lang, on_new_game=self._play))

    def _picture(self) -> str:
        return rules_html(self._variant.rules, self._kit.lang)
