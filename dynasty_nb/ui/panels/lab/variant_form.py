"""The form for one side of an experiment: its rules and edition. It shows only the settings that were changed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ipywidgets as w

from ....engine import DynastyError, Edition, Rules
from ....engine.rules import SWITCHES
from ....match.jobs import Callback
from ....workspace import EditionSource
from ...widgets import PanelTools, set_visible
from ...widgets.forms import EditionChooser, RulesForm
from ..common import field_grid
from .model import START_DEFAULTS, START_PANEL_RULES, VariantModel


class VariantForm:
    """`origin` chooses the edition and the rules to start from, and `changes` changes those rules.

    They start from the defaults, from the panel's own (`read_rules`), or from any agreement in the folder.
    """

    def __init__(
        self, tools: PanelTools, model: VariantModel, name: str, read_rules: Callable[[], Rules], on_change: Callback
    ) -> None:
        self._tools = tools
        self._model = model
        self._read_panel_rules = read_rules
        self._on_change = on_change
        start = tools.make(w.Dropdown, options=self._builtin_start_options(), tooltip=tools.say("start_from"))
        self._start_dropdown = tools.bind(start, model, "start", f"dy-{name}-start", on_change=self.refresh)
        self._edition_chooser = EditionChooser(tools, model.edition, self.refresh)
        self._form = RulesForm(tools, model.form, self._on_form_change)
        more = tools.make(w.Dropdown, tooltip=tools.say("change_a_rule"))
        self._add_rule_dropdown = tools.on_value_change(more, self._on_add_rule, f"dy-{name}-more")
        self._undo_button = tools.button("undo_changes", self._undo_changes, f"dy-{name}-undo")
        fields = {"start_from": self._start_dropdown, "box": self._edition_chooser.widget}
        self.origin = field_grid(tools, fields, "dy-lab-fields")
        controls = tools.row(self._add_rule_dropdown, self._undo_button)
        self.changes = tools.box([self._form.widget, controls], "dy-column", "dy-lab-changes")
        self.sources = [*self._edition_chooser.sources, tools.workspace.other_agreements]

    @property
    def rules(self) -> Rules:
        """The rules as set in the form."""
        self._form.rebase(self._starting_rules())  # raises if the agreement no longer opens
        return self._form.rules

    @property
    def edition(self) -> Edition:
        """The chosen edition."""
        return self._edition_chooser.edition

    @property
    def edition_source(self) -> EditionSource:
        """The chosen edition, or the path of its file."""
        return self._edition_chooser.selected_source

    @property
    def is_edited(self) -> bool:
        """Whether the user has picked or changed any rule."""
        return bool(self._model.visible_keys)

    @property
    def rules_text(self) -> str:
        """Its rules in a few words, which follow "Compared with"."""
        start = self._model.start
        kind = "edited" if self.is_edited else "file" if isinstance(start, Path) else start
        return self._tools.say(f"base_{kind}", file=self._start_dropdown.label)

    @property
    def edition_label(self) -> str:
        """The name of the chosen edition."""
        return str(self._edition_chooser.widget.label)

    def _builtin_start_options(self) -> list[tuple[str, str]]:
        return [(self._tools.say(f"start_{start}"), start) for start in (START_DEFAULTS, START_PANEL_RULES)]

    def _starting_rules(self) -> Rules:
        start = self._start_dropdown.value
        if start == START_PANEL_RULES:
            return self._read_panel_rules()
        return Rules() if start == START_DEFAULTS else self._load(start)

    def _load(self, path: Path) -> Rules:
        return Rules.load(path, extras=(*self._tools.workspace.extras, *self._model.form.offered_extras))

    def _agreement_options(self) -> list[tuple[str, Path]]:
        """The agreements that open. The chosen one stays even if it does not, so that its error is shown."""
        chosen = self._start_dropdown.value
        found = {chosen: self._start_dropdown.label} if isinstance(chosen, Path) else {}
        for label, path in self._tools.workspace.other_agreements.by_label().items():
            with suppress(DynastyError):
                self._load(path)
                found[path] = label
        return sorted((label, path) for path, label in found.items())

    def refresh(self) -> None:
        """Rereads the folder's editions and agreements."""
        self._edition_chooser.rescan_files()
        self._tools.set_options(self._start_dropdown, [*self._builtin_start_options(), *self._agreement_options()])
        self._form.set_colours(self._edition_chooser.colours)
        try:
            self._form.rebase(self._starting_rules())
        finally:
            self._on_form_change()

    def set_number(self, name: str, value: object) -> None:
        """Sets a number, which is named as in `tune`: a setting, or "rule.number"."""
        self._form.set_number(name, value)
        self._on_form_change()

    def _on_add_rule(self) -> None:
        if key := self._add_rule_dropdown.value:
            self._model.visible_keys.add(key)
            self._form.enable_rule(key)
            if key in SWITCHES:  # it was hidden, so it is at its default
                self._form.set_number(key, SWITCHES[key][1])
            self._on_form_change()

    def _undo_changes(self) -> None:
        self._model.visible_keys.clear()
        self._form.reset()
        self._on_form_change()

    def _on_form_change(self) -> None:
        self._model.visible_keys |= self._model.form.edited_keys  # a control must not vanish while it is being set
        shown = self._model.visible_keys | self._form.non_default_keys
        hidden = self._form.show_only(shown)
        set_visible(self._form.widget, shown)
        set_visible(self._undo_button, self.is_edited)
        self._tools.set_options(self._add_rule_dropdown, [(self._tools.say("change_a_rule"), ""), *hidden], "")
        self._on_change()
