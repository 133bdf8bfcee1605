"""The lab's whole form: the question and the change to try, with the other settings folded away."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ....engine import DynastyError, Rules, error
from ....lab.experiment import Experiment, RulesAndEdition
from ....match.jobs import Callback
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, set_visible
from ..common import choice_button
from .experiment_form import ExperimentForm
from .model import LabModel
from .suggestions import suggest_changes
from .variant_form import VariantForm


class QuestionForm:
    """`variant` has the rules under test. The owner watches its `sources`, and calls `refresh`."""

    def __init__(
        self, tools: PanelTools, model: LabModel, read_rules: Callable[[], Rules], on_change: Callback
    ) -> None:
        self._tools = tools
        self._model = model
        self._on_change = on_change
        self._read_rules = read_rules
        self._experiment_form = ExperimentForm(tools, model.experiment, self._update, self.refresh)
        self.variant = VariantForm(tools, model.variant, "variant", read_rules, self._update)
        self._base: VariantForm | None = None  # it is slow to build, so it waits until the settings are opened
        self._heading = tools.html("", "dy-form-heading")
        self._suggestions = ButtonGroup(tools, "dy-lab-suggestions")
        self._settings_button = ButtonGroup(tools, once=False)
        self._summary = tools.html("", "dy-small-print", "dy-lab-summary")
        self._base_box = tools.box([], "dy-column", "dy-lab-base")
        own_settings = tools.box([self.variant.origin, self._experiment_form.settings], "dy-column")
        self._settings = tools.box([own_settings, self._base_box], "dy-lab-settings-box")
        if model.has_opened_settings:
            self._build_base()
        parts = [
            tools.html(tools.say("lab_intro")),
            self._experiment_form.questions.widget,
            self._experiment_form.search_fields,
            *(self._heading, self._suggestions.widget, self.variant.changes),
            tools.box([self._settings_button.widget, self._summary], "dy-lab-settings-line"),
            self._settings,
        ]
        self.widget = tools.box(parts, "dy-column")

    @property
    def _is_comparison(self) -> bool:
        return self._model.experiment.kind == "compare"

    def _build_base(self) -> None:
        tools = self._tools
        self._base = VariantForm(tools, self._model.base, "base", self._read_rules, self._update)
        heading = tools.html(tools.say("compared_with"), "dy-form-heading")
        self._base_box.children = [heading, self._base.origin, self._base.changes]

    def refresh(self) -> None:
        """Rereads the user's files. Only a comparison has a base, so only then can its files be at fault."""
        try:
            if self._base and self._is_comparison:
                self._base.refresh()
        finally:
            self.variant.refresh()

    def _show_settings(self, is_shown: bool) -> None:
        self._model.shows_settings = is_shown
        self._model.has_opened_settings = True
        if self._base is None:
            self._build_base()
        self.refresh()

    def _update(self) -> None:
        tools = self._tools
        is_open = self._model.shows_settings
        self._heading.value = tools.say("change_to_try" if self._is_comparison else "rules_to_examine")
        toggle = partial(self._show_settings, not is_open)
        self._settings_button.show([choice_button(tools.say("lab_settings"), toggle, "dy-lab_settings", is_open)])
        set_visible(self._settings, is_open)
        set_visible(self._base_box, self._is_comparison)
        self._summary.value = "" if is_open else self._describe_settings()
        suggestions = []
        with suppress(DynastyError):  # the forms report invalid input themselves
            rules = self.variant.rules
            self._experiment_form.update_number_options(rules)
            if self._is_comparison and not self.variant.is_edited:
                suggestions = suggest_changes(rules, tools.lang)
        self._suggestions.show(
            [
                ButtonSpec(label, partial(self.variant.set_number, name, value), "dy-suggestion")
                for label, name, value in suggestions
            ]
        )
        self._on_change()

    def _describe_settings(self) -> str:
        say = self._tools.say
        box = self.variant.edition_label
        length = self._experiment_form.length_text
        summary = say("lab_summary", box=box, players=self._model.experiment.players, length=length)
        if not self._is_comparison:
            return summary
        base = self._base
        rules = base.rules_text if base else say("base_defaults")
        if base and base.edition_label != box:
            rules += f" ({base.edition_label})"
        return f"{say('lab_summary_base', base=rules)} {summary}"

    def _read_base(self) -> RulesAndEdition:
        return (self._base.rules, self._base.edition) if self._base else (Rules(), self.variant.edition)

    def read(self) -> Experiment:
        """The experiment that the form describes. Raises an error if one of this question's fields is invalid."""
        sides = [self._read_base()] if self._is_comparison else []
        return self._experiment_form.make_experiment((*sides, (self.variant.rules, self.variant.edition)))

    def read_to_run(self) -> Experiment:
        """Like `read`, but it unfolds the settings if the fault is there, and refuses to compare equal sides."""
        try:
            self._experiment_form.read_games()
            if self._is_comparison:
                self._read_base()
        except DynastyError:
            self._show_settings(True)
            raise
        experiment = self.read()
        if self._is_comparison and experiment.variants[0] == experiment.variants[1]:
            raise error("change_value" if self.variant.is_edited else "change_first")
        return experiment
