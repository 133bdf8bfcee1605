"""The lab's panel: a question, the rules that it is about, and the answer."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.errors import DynastyError
from ....engine.rules import PathLike, Rules
from ....files.paths import exists
from ....files.saves import SaveMetadata
from ....lab.comparison import Comparison
from ....lab.parameters.tuning import Tuning
from ....lab.result import LabResult
from ....match.jobs import Job, run_in_thread
from ....match.match import Session
from ....render.fragments import text
from ....render.html_repr import rules_html
from ....workers import BackgroundProcess
from ....workspace import EditionSource
from ...widgets.forms import copy_inputs
from ...widgets.panel import Panel, SubpageSlot
from ...widgets.rules_source import RulesSource
from ...widgets.tools import HIDDEN, add_classes, set_visible
from ..replay.panel import GameViewer
from ..table.panel import TablePanel, transfer_table
from .experiment_form import Experiment, ExperimentForm
from .variant_form import VariantForm


class LabPanel(Panel):
    """`compare`, `diagnose`, `sweep` and `tune` as a form. With no `games`, it compares until all is settled."""

    def __init__(
        self, rules: Rules | PathLike | None, edition: EditionSource, games: int | None, lang: str | None
    ) -> None:
        super().__init__(lang, "lab")
        tools = self._tools
        self._last_run: tuple[Experiment, LabResult] | None = None
        self._process = BackgroundProcess()
        tools.on_close.append(self._process.close)
        self._running = self._stopping = False
        self._example_index = self._divergence_move = 0
        self._rules_source = RulesSource(tools, rules)
        own = rules.extras if isinstance(rules, Rules) else ()
        self._experiment_form = ExperimentForm(tools, games, self._on_form_change)
        self._base, self._variant = (
            VariantForm(tools, name, self._rules_source.read, own, edition, self._on_form_change)
            for name in ("base", "variant")
        )
        self._progress = add_classes(w.IntProgress(), HIDDEN)
        self._stop_button = tools.button("stop", lambda: setattr(self, "_stopping", True), HIDDEN)
        self._export_button = tools.button("export", self._write_csv, HIDDEN)
        self._note = tools.html("", "dy-note")
        self._stale_warning = tools.html(text(tools.say("stale")), "dy-warning", HIDDEN)
        self._result_area = tools.html("", "dy-results")
        self._example = tools.html("", "dy-results")
        self._next_button = tools.button("next_example", self._show_next_example)
        steps = [
            tools.button(f"step_{side}", partial(self._replay_example, side), once=True) for side in ("base", "variant")
        ]
        self._examples = tools.box([tools.row(*steps, self._next_button), self._example], "dy-column", HIDDEN)
        self._run_button = tools.button("find_out", self._run_experiment, "dy-primary")
        self._use_tuned_button = tools.button("use_tuned", self._apply_tuned_number, HIDDEN)
        asking = tools.box(
            [tools.label("lab_question"), self._experiment_form.kind_dropdown], "dy-fields", "dy-lab-fields"
        )
        sides = tools.box([self._base.widget, self._variant.widget], "dy-lab-sides")
        actions = tools.row(
            self._run_button,
            tools.button("play_this", self._play, once=True),
            *(self._use_tuned_button, self._export_button, self._progress, self._stop_button),
        )
        parts = [
            asking,
            sides,
            self._experiment_form.widget,
            actions,
            self._note,
            self._stale_warning,
            self._result_area,
            self._examples,
        ]
        self._subpage = SubpageSlot(tools, tools.box(parts, "dy-column"))
        tools.body.children = [self._rules_source.widget, self._subpage.widget]
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._variant.sources)

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._subpage.main_widget, self._subpage.main_widget)
        transfer_table(earlier._subpage, self._subpage, self._tools.lang)
        if earlier._last_run:
            self._show_result(*earlier._last_run, earlier._last_run[1].panel_html(self._tools.lang))

    def _refresh(self) -> None:
        try:
            self._base.refresh()
        finally:
            self._variant.refresh()

    def _current_experiment(self) -> Experiment:
        sides = (self._base, self._variant) if self._experiment_form.kind == "compare" else (self._variant,)
        return self._experiment_form.make_experiment(tuple((side.rules, side.edition) for side in sides))

    def _on_form_change(self) -> None:
        for part in (self._base.widget, self._variant.heading):
            set_visible(part, self._experiment_form.kind == "compare")
        is_stale = self._last_run is not None
        with suppress(DynastyError):  # the forms report what will not do
            self._experiment_form.update_number_options(self._variant.rules)
            is_stale = self._last_run is not None and self._last_run[0] != self._current_experiment()
        set_visible(self._stale_warning, is_stale)

    def _run_experiment(self) -> None:
        def progress(done: int, games: int) -> None:
            self._progress.value = 100 * done // games
            if self._stopping or self._tools.closed:
                raise KeyboardInterrupt  # the lab keeps the finished games

        def work() -> tuple[LabResult, str] | None:
            with suppress(KeyboardInterrupt):  # half of a search has nothing to show
                result = self._process.call(question.run, progress)
                return result, result.panel_html(self._tools.lang)
            return None

        def show(outcome: tuple[LabResult, str] | None) -> None:
            if outcome:
                self._show_result(question, *outcome)
            self._note.value = (
                text(self._tools.say("stopped" if outcome else "stopped_early")) if self._stopping else ""
            )

        question = self._current_experiment()
        if question.kind == "compare" and question.variants[0] == question.variants[1]:
            self._note.value = text(self._tools.say("change_first"))
        elif not self._running:
            self._stopping = False
            self._progress.value = 0
            self._note.value = text(self._tools.say("bots_at_work"))
            self._set_running(True)
            self._tools.background.start(Job(run_in_thread(work), show, always=lambda: self._set_running(False)))

    def _set_running(self, running: bool) -> None:
        self._running = self._run_button.disabled = running
        set_visible(self._progress, running)
        set_visible(self._stop_button, running)
        if not running:
            self._note.value = ""

    def _show_result(self, question: Experiment, result: LabResult, html: str) -> None:
        self._last_run = (question, result)
        self._result_area.value = html
        self._example_index = -1
        set_visible(self._export_button, True)
        set_visible(self._use_tuned_button, isinstance(result, Tuning) and result.rules is not None)
        self._on_form_change()
        self._show_next_example()

    def _comparison(self) -> Comparison | None:
        """The answer, if it has a game to show."""
        result = self._last_run and self._last_run[1]
        return result if isinstance(result, Comparison) and result.altered else None

    def _show_next_example(self) -> None:
        set_visible(self._examples, (comparison := self._comparison()) is not None)
        if comparison:
            self._example_index = (self._example_index + 1) % len(comparison.altered)
            set_visible(self._next_button, len(comparison.altered) > 1)
            if parting := comparison.example(self._example_index):
                count = self._tools.say("altered_game", number=self._example_index + 1, count=len(comparison.altered))
                self._example.value = f"<b>{text(count)}</b>{parting.html(self._tools.lang)}"
                self._divergence_move = len(parting.base.moves)

    def _replay_example(self, side: str) -> None:
        if comparison := self._comparison():
            game = getattr(comparison, side).game(comparison.altered[self._example_index])
            self._subpage.put(GameViewer(game, SaveMetadata(), self._tools.lang, self._divergence_move))

    def _write_csv(self) -> None:
        names = (self._tools.workspace.folder / f"results-{number}.csv" for number in range(1, 10_000))
        if self._last_run:
            self._last_run[1].to_csv(path := next(name for name in names if not exists(name)), lang=self._tools.lang)
            self._note.value = text(self._tools.say("saved", path=path))

    def _apply_tuned_number(self) -> None:
        if self._last_run and isinstance(found := self._last_run[1], Tuning):
            question = self._last_run[0]
            was_current = question == self._current_experiment()
            self._variant.set_number(question.details[0], found.value)
            self._last_run = (
                self._current_experiment() if was_current else question,
                found,
            )  # the search ignores that number
            self._on_form_change()
            self._note.value = text(self._tools.say("tuned_taken"))

    def _play(self) -> None:
        session = Session.new(
            self._experiment_form.players, self._variant.rules, self._variant.edition, None, self._tools.lang
        )
        self._subpage.put(TablePanel(session, self._tools.lang, on_new_game=self._play))

    def _picture(self) -> str:
        return rules_html(self._variant.rules, self._tools.lang)
