"""The lab's panel: it runs an experiment in another process and shows the result."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import ipywidgets as w

from ....bots.incremental import Computation
from ....engine import DynastyError
from ....files.paths import exists
from ....files.saves import SaveMetadata
from ....lab.comparison import Comparison
from ....lab.parameters.tuning import Tuning
from ....lab.result import LabResult, to_readable_csv
from ....match import Match
from ....match.jobs import Job, run_in_thread
from ....render.html import Html, join, tag
from ....render.html_repr import rules_html
from ....workers import BackgroundProcess
from ...widgets import HIDDEN, Context, Panel, RulesSource, SubpageSlot, set_visible
from ...widgets.tools import add_classes
from ..common import field_grid
from ..replay.model import ViewerModel
from ..replay.panel import GameViewer
from ..table.match_panel import MatchPanel
from ..table.model import MatchModel
from .experiment import Experiment
from .experiment_form import ExperimentForm
from .model import LabModel
from .variant_form import VariantForm

SIDES = ("base", "variant")


class LabPanel(Panel):
    """`compare`, `diagnose`, `sweep` and `tune` as a form."""

    def __init__(self, context: Context, model: LabModel) -> None:
        super().__init__(context, "lab")
        tools = self.tools
        self._model = model
        self._process = BackgroundProcess()
        tools.on_close.append(self._process.close)
        self._stopping = False
        self._divergence_move = 0
        self._rules_source = RulesSource(tools, model.rules)
        self._experiment_form = ExperimentForm(tools, model.experiment, self._on_form_change)
        self._base = VariantForm(tools, model.base, "base", self._rules_source.read, self._on_form_change)
        self._variant = VariantForm(tools, model.variant, "variant", self._rules_source.read, self._on_form_change)
        self._progress = add_classes(w.IntProgress(), HIDDEN)
        self._stop_button = tools.button("stop", self._stop, HIDDEN)
        self._export_button = tools.button("export", self._write_csv, HIDDEN)
        self._note = tools.html("", "dy-note")
        self._stale_warning = tools.html(tools.say("stale"), "dy-warning", HIDDEN)
        self._result_area = tools.html("", "dy-results")
        self._example = tools.html("", "dy-results")
        self._next_button = tools.button("next_example", partial(self._show_example, 1))
        steps = [tools.button(f"step_{side}", partial(self._replay_example, side), once=True) for side in SIDES]
        self._examples = tools.box([tools.row(*steps, self._next_button), self._example], "dy-column", HIDDEN)
        self._run_button = tools.button("find_out", self._run_experiment, "dy-primary")
        self._use_tuned_button = tools.button("use_tuned", self._apply_tuned_number, HIDDEN)
        kind = field_grid(tools, {"lab_question": self._experiment_form.kind_dropdown}, "dy-lab-fields")
        sides = tools.box([self._base.widget, self._variant.widget], "dy-lab-sides")
        buttons = [self._run_button, tools.button("play_this", self._play, once=True), self._use_tuned_button]
        actions = tools.row(*buttons, self._export_button, self._progress, self._stop_button)
        results = [self._note, self._stale_warning, self._result_area, self._examples]
        home = tools.box([kind, sides, self._experiment_form.widget, actions, *results], "dy-column")
        self._subpage = SubpageSlot(tools, home, model.subpage, self._make_subpage)
        tools.body.children = [self._rules_source.widget, self._subpage.widget]
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._variant.sources)
        if last_run := model.last_run:
            tools.run_guarded(lambda: self._show_result(last_run[1].panel_html(tools.lang)))

    def _make_subpage(self, model: MatchModel | ViewerModel) -> Panel:
        if isinstance(model, ViewerModel):
            return GameViewer(self.tools.context, model)
        return MatchPanel(self.tools.context, model, on_new_game=self._play)

    def _refresh(self) -> None:
        try:
            self._base.refresh()
        finally:
            self._variant.refresh()

    def _current_experiment(self) -> Experiment:
        sides = (self._base, self._variant) if self._model.experiment.kind == "compare" else (self._variant,)
        return self._experiment_form.make_experiment(tuple((side.rules, side.edition) for side in sides))

    def _on_form_change(self) -> None:
        for part in (self._base.widget, self._variant.heading):
            set_visible(part, self._model.experiment.kind == "compare")
        is_stale = self._model.last_run is not None
        with suppress(DynastyError):  # the forms report invalid input themselves
            self._experiment_form.update_number_options(self._variant.rules)
            is_stale = self._model.last_run is not None and self._model.last_run[0] != self._current_experiment()
        set_visible(self._stale_warning, is_stale)

    def _compute_result(self, experiment: Experiment) -> Computation[tuple[LabResult, Html] | None]:
        """The result and its HTML; None if it was stopped with nothing to show."""

        def progress(done: int, games: int) -> None:
            self._progress.value = 100 * done // games
            if self._stopping or self.tools.closed:
                raise KeyboardInterrupt  # the lab keeps the finished games

        def work() -> tuple[LabResult, Html] | None:
            with suppress(KeyboardInterrupt):  # a search that was stopped has no result
                result = self._process.call(experiment.run, progress, self.tools.lang)
                return result, result.panel_html(self.tools.lang)
            return None

        return run_in_thread(work)

    def _run_experiment(self) -> None:
        def show(outcome: tuple[LabResult, Html] | None) -> None:
            if outcome:
                self._model.last_run = (experiment, outcome[0])
                self._model.example_index = 0
                self._show_result(outcome[1])
            self._note.value = self.tools.say("stopped" if outcome else "stopped_early") if self._stopping else ""

        experiment = self._current_experiment()
        if len(experiment.variants) == 2 and experiment.variants[0] == experiment.variants[1]:
            self._note.value = self.tools.say("change_first")
        elif not self._run_button.disabled:
            self._stopping = False
            self._progress.value = 0
            self._note.value = self.tools.say("bots_at_work")
            self._set_running(True)
            self.tools.background.start(Job(self._compute_result(experiment), show, lambda: self._set_running(False)))

    def _stop(self) -> None:
        self._stopping = True

    def _set_running(self, running: bool) -> None:
        self._run_button.disabled = running
        set_visible(self._progress, running)
        set_visible(self._stop_button, running)
        if not running:
            self._note.value = ""

    def _show_result(self, html: Html) -> None:
        result = self._model.last_run and self._model.last_run[1]
        self._result_area.value = html
        set_visible(self._export_button, True)
        set_visible(self._use_tuned_button, isinstance(result, Tuning) and result.rules is not None)
        self._on_form_change()
        self._show_example()

    def _comparison(self) -> Comparison | None:
        """The last result, if it is a comparison in which some game went differently."""
        result = self._model.last_run and self._model.last_run[1]
        return result if isinstance(result, Comparison) and result.altered else None

    def _show_example(self, step: int = 0) -> None:
        set_visible(self._examples, (comparison := self._comparison()) is not None)
        if comparison:
            count = len(comparison.altered)
            index = (self._model.example_index + step) % count
            self._model.example_index = index
            set_visible(self._next_button, count > 1)
            if divergence := comparison.example(index):
                heading = self.tools.say("altered_game", number=index + 1, count=count)
                self._example.value = join(tag("b", heading), divergence.html(self.tools.lang))
                self._divergence_move = len(divergence.base.moves)

    def _replay_example(self, side: str) -> None:
        if comparison := self._comparison():
            simulation = comparison.base if side == "base" else comparison.variant
            game = simulation.game(comparison.altered[self._model.example_index])
            self._subpage.open(ViewerModel(game, SaveMetadata(), self._divergence_move))

    def _write_csv(self) -> None:
        names = (self.tools.workspace.folder / f"results-{number}.csv" for number in range(1, 10_000))
        if self._model.last_run:
            path = next(name for name in names if not exists(name))
            self.tools.workspace.write_file(path, to_readable_csv(self._model.last_run[1], self.tools.lang, None))
            self._note.value = self.tools.say("saved", path=path)

    def _apply_tuned_number(self) -> None:
        experiment, tuning = self._model.last_run or (None, None)
        if experiment and experiment.search and isinstance(tuning, Tuning):
            was_current = experiment == self._current_experiment()
            self._variant.set_number(experiment.search.number, tuning.value)
            if was_current:  # the result stays valid, as the search ignores this number's own value
                self._model.last_run = (self._current_experiment(), tuning)
            self._on_form_change()
            self._note.value = self.tools.say("tuned_taken")

    def _play(self) -> None:
        variant = self._variant
        match = Match.new(self._model.experiment.players, variant.rules, variant.edition, None, self.tools.lang)
        self._subpage.open(MatchModel(match))

    def static_html(self) -> Html:
        """The variant's rules."""
        return rules_html(self._variant.rules, self.tools.lang)
