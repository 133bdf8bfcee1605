"""Rules and a box to put to the test. Of all the settings, it shows those that are not the defaults."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.rules import Rules
from ....match.jobs import Callback
from ....render.html import tag
from ...widgets.forms import EditionChooser, RulesForm
from ...widgets.tools import PanelTools
from .model import START_DEFAULTS, START_PANEL_RULES, VariantModel


class VariantForm:
    """Starts from the defaults, from the panel's rules, which `ours` reads, or from any agreement in the folder."""

    def __init__(
        self, tools: PanelTools, model: VariantModel, name: str, ours: Callable[[], Rules], on_change: Callback
    ) -> None:
        self._tools = tools
        self._model = model
        self._read_panel_rules = ours
        self._on_change = on_change
        start = w.Dropdown(options=self._builtin_start_options())
        self._start_dropdown = tools.bind(start, model, "start", f"dy-{name}-start", on_change=self.refresh)
        self._edition_chooser = EditionChooser(tools, model.edition, self.refresh)
        self._form = RulesForm(tools, model.form, self._on_form_change)
        self._add_rule_dropdown = tools.on_value_change(w.Dropdown(), self._on_add_rule, f"dy-{name}-more")
        self.heading = tools.html(tag("b", tools.say(f"lab.{name}")))
        fields = tools.box(
            [tools.label("start_from"), self._start_dropdown, tools.label("box"), self._edition_chooser.widget],
            "dy-fields",
        )
        self.widget = tools.box(
            [self.heading, fields, self._form.widget, self._add_rule_dropdown], "dy-column", "dy-lab-side"
        )
        self.sources = [*self._edition_chooser.sources, tools.workspace.other_agreements]

    @property
    def rules(self) -> Rules:
        self._form.rebase(self._starting_rules())  # an agreement that no longer opens must not pass for what it was
        return self._form.rules

    @property
    def edition(self) -> Edition:
        return self._edition_chooser.edition

    def _builtin_start_options(self) -> list[tuple[str, str]]:
        return [(self._tools.say(f"start_{start}"), start) for start in (START_DEFAULTS, START_PANEL_RULES)]

    def _starting_rules(self) -> Rules:
        start = self._start_dropdown.value
        return (
            Rules()
            if start == START_DEFAULTS
            else self._read_panel_rules()
            if start == START_PANEL_RULES
            else Rules.load(start, extras=self._model.form.offered_extras)
        )

    def _agreement_options(self) -> list[tuple[str, Path]]:
        """Those that open, and the chosen one even if it does not: no other is used in silence."""
        chosen = self._start_dropdown.value
        found = {chosen: self._start_dropdown.label} if isinstance(chosen, Path) else {}
        for label, path in self._tools.workspace.other_agreements.by_label().items():
            with suppress(DynastyError):
                Rules.load(path, extras=self._model.form.offered_extras)
                found[path] = label
        return sorted((label, path) for path, label in found.items())

    def refresh(self) -> None:
        self._edition_chooser.rescan_files()
        self._tools.set_options(self._start_dropdown, [*self._builtin_start_options(), *self._agreement_options()])
        self._form.set_colours(self._edition_chooser.colours)
        try:
            self._form.rebase(self._starting_rules())
        finally:
            self._on_form_change()

    def set_number(self, name: str, value: object) -> None:
        """`name` is that of a setting, or "rule.number", as `tune` has it."""
        self._form.set_number(name, value)
        self._on_form_change()

    def _on_add_rule(self) -> None:
        if key := self._add_rule_dropdown.value:
            self._model.visible_keys.add(key)
            self._form.enable_rule(key)
            self._on_form_change()

    def _on_form_change(self) -> None:
        self._model.visible_keys |= self._model.form.edited_keys  # a control must not vanish while it is being set
        hidden = self._form.show_only(self._model.visible_keys | self._form.non_default_keys)
        self._tools.set_options(self._add_rule_dropdown, [(self._tools.say("change_a_rule"), ""), *hidden], "")
        self._on_change()
