"""The lab's panel: it runs an experiment in another process and shows the answer."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ....engine import DynastyError
from ....lab.experiment import Answer, Experiment
from ....match import Match
from ....match.jobs import Job
from ....render.html import Html
from ....render.html_repr import rules_html
from ...widgets import Context, Panel, RulesSource, SubpageSlot, set_visible
from ...widgets.model import EditionChoice
from ...widgets.process_call import ProcessCall, ProgressBar
from ..print_kit.model import PrintModel
from ..print_kit.panel import PrintPanel
from ..table.match_panel import MatchPanel, practice_slot
from ..table.model import MatchModel, ViewerModel
from ..table.viewer import GameViewer
from .adoption import AdoptionControls
from .answer_view import AnswerView
from .model import LabModel
from .question_form import QuestionForm


class LabPanel(Panel):
    """`compare`, `diagnose`, `sweep` and `tune` as a form."""

    def __init__(self, context: Context, model: LabModel) -> None:
        super().__init__(context, "lab")
        tools = self.tools
        self._model = model
        self._job: Job[Answer | None] | None = None
        tools.on_close.append(self._on_close)
        rules_source = RulesSource(tools, model.rules)
        self._form = QuestionForm(tools, model, rules_source.read, self._mark_if_stale)
        self._adoption = AdoptionControls(tools, self._form.variant, self._print)
        self._answer = AnswerView(tools, model, lambda viewer: self._subpage.open(viewer), self._use_tuned_number)
        self._stop_button = tools.button("stop", self._stop, once=True)
        self._progress = ProgressBar(tools, self._stop_button)
        self._note = tools.html("", "dy-note")
        run_button = tools.button("find_out", self._run, "dy-primary")
        self._buttons = tools.row(run_button, tools.button("play_this", self._play, once=True))
        actions = tools.box([self._note, self._buttons, self._progress.widget], "dy-action-bar")
        form = tools.box([self._form.widget, actions], "dy-column")
        home = tools.box([form, self._adoption.widget, self._answer.widget], "dy-column")
        self._subpage: SubpageSlot[MatchModel | ViewerModel | PrintModel] = SubpageSlot(
            tools, home, model.subpage, self._make_subpage
        )
        tools.body.children = [rules_source.widget, self._subpage.widget]
        tools.watch_files(self._refresh, self._adoption.agreement, *rules_source.sources, *self._form.variant.sources)
        tools.run_guarded(self._answer.show)
        tools.run_guarded(self._wait_for_answer)

    def _refresh(self) -> None:
        self._adoption.refresh()
        self._form.refresh()

    def _on_close(self) -> None:
        parent = self.tools.parent
        if parent is None or parent.closed:  # otherwise a panel in another language is taking this one's place
            self._model.end_process()

    def _make_subpage(self, model: MatchModel | ViewerModel | PrintModel) -> Panel:
        if isinstance(model, PrintModel):
            return PrintPanel(self.tools.context, model)
        if isinstance(model, ViewerModel):
            return GameViewer(self.tools.context, model, practice_slot)
        return MatchPanel(self.tools.context, model, on_new_game=self._play)

    def _mark_if_stale(self) -> None:
        is_stale = False
        if last_run := self._model.last_run:
            is_stale = True
            with suppress(DynastyError):  # the form reports invalid input itself
                is_stale = last_run[0] != self._form.read()
        set_visible(self._answer.stale_warning, is_stale and not self._model.running)
        self._note.value = ""

    def _run(self) -> None:
        model = self._model
        if model.running is None:
            experiment = self._form.read_to_run()
            model.running = (experiment, ProcessCall(model.process, experiment.answer, self.tools.lang))
            self.tools.debounce()  # Stop appears under the pointer
            self._wait_for_answer()

    def _wait_for_answer(self) -> None:
        if running := self._model.running:
            self._show_run()
            waiting = running[1].wait(self._progress.set_percent)
            self._job = Job(waiting, partial(self._on_answer, *running), self._on_run_end)
            self.tools.background.start(self._job)

    def _stop(self) -> None:
        if self._model.running is None or self._job is None:
            return
        experiment, call = self._model.running
        if call.has_reported:
            call.should_stop = True  # a comparison or a diagnosis keeps the finished games
            self._show_run()
        else:
            self._job.cancel()
            self._model.end_process()
            self._show_run()
            self._on_answer(experiment, call, None)

    def _show_run(self) -> None:
        running = self._model.running
        set_visible(self._buttons, not running)
        if running:
            is_stopping = running[1].should_stop
            self._progress.show(self.tools.say("stopping" if is_stopping else "bots_at_work"))
            self._stop_button.disabled = is_stopping
        else:
            self._progress.hide()
        self._mark_if_stale()

    def _on_run_end(self) -> None:
        self._model.running = None
        self._show_run()

    def _on_answer(self, experiment: Experiment, call: ProcessCall[Answer], answer: Answer | None) -> None:
        if answer is None:
            self._note.value = self.tools.say("stopped_early")
            return
        self._model.last_run = (experiment, answer)
        self._model.example_index = 0
        self._answer.note.value = self.tools.say("stopped") if call.was_interrupted else ""
        self._mark_if_stale()
        self._answer.show()

    def _use_tuned_number(self) -> None:
        experiment, answer = self._model.last_run or (None, None)
        if experiment and experiment.search and answer:
            was_current = False
            with suppress(DynastyError):
                was_current = experiment == self._form.read()
            self._form.variant.set_number(experiment.search.number, answer.tuned_value)
            if was_current:  # the answer stays valid, as the search ignores this number's own value
                self._model.last_run = (self._form.read(), answer)
            self._mark_if_stale()
            self._answer.confirm_tuned()

    def _play(self) -> None:
        variant = self._form.variant
        match = Match.new(self._model.experiment.players, variant.rules, variant.edition, None, self.tools.lang)
        self._subpage.open(MatchModel(match))

    def _print(self) -> None:
        variant = self._form.variant
        self._subpage.open(PrintModel(EditionChoice(variant.edition_source), variant.rules))

    def static_html(self) -> Html:
        """The variant's rules."""
        return rules_html(self._form.variant.rules, self.tools.lang)
