"""The part of the rules' form in which house rules are ticked, and their numbers set."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as w

from ... import shelf
from ...engine import DynastyError, Extra
from ...engine.errors import MAX_NUMBER
from ...engine.hooks.parameters import ParameterValue, is_colour
from ...files.extra_refs import coerce_number
from ...render.html import join, tag
from ...render.html_fragments import muted_html, standing_badge
from ...render.html_repr import extra_html
from ...text import built_in_name
from ...text.rulebook import number_label
from .buttons import ButtonSpec, ReusableButton
from .model import RulesFormModel
from .number_fields import check_integer, number_field
from .tools import PanelTools, add_classes, set_flags, set_visible

ControlValues = dict[str, Any]  # by control key; the types vary, and `Rules` checks them


def _control_key(extra: Extra, number: str = "") -> str:
    """The key of a rule's checkbox or number. The colon keeps it distinct from the names of settings."""
    return f"{extra.id}:{number}"


def _make_control(tools: PanelTools, default: ParameterValue) -> w.ValueWidget:
    if isinstance(default, bool):
        return tools.make(w.Checkbox, value=default, indent=False)
    if isinstance(default, str):
        if is_colour(default):
            return tools.make(w.Dropdown, options=[default])
        return tools.make(w.Text, value=default, continuous_update=False)
    return number_field(tools, default)


class HouseRulesForm:
    """A card for each of the user's own rules and each shelf rule. `RulesForm` observes its `controls`."""

    def __init__(self, tools: PanelTools, model: RulesFormModel, brief: bool) -> None:
        """With `brief`, a rule is only a name until it is ticked, or until the user asks for all the texts."""
        self._tools = tools
        self._model = model
        own = {extra.id: extra for extra in (*tools.workspace.extras, *model.offered_extras) if not extra.is_from_shelf}
        self._extras = [*own.values(), *shelf.ALL]
        self._colours: Sequence[str] = ()
        self.controls: dict[str, w.ValueWidget] = {}
        self._cards = [self._make_card(extra) for extra in self._extras]
        self._explain_button = ReusableButton(tools, once=False) if brief else None
        note = muted_html(tools.say("house_rules_note"))
        if self._explain_button:
            self._note = tools.html(note)
            top = [tools.box([tools.heading("house_rules_title"), self._explain_button.widget], "dy-section-top")]
            # Two separate columns, so that a rule that opens leaves no gap beside it.
            half = (len(self._cards) + 1) // 2
            cells = [tools.box(column, "dy-column") for column in (self._cards[:half], self._cards[half:])]
        else:
            self._note = tools.html(join(tag("b", tools.say("house_rules")), " ", note))
            top = []
            cells = self._cards
        cards = tools.box(cells, "dy-house-cards")
        self.widget = tools.box([*top, self._note, cards], "dy-column", "dy-house-rules")
        set_flags(self.widget, house_list=brief)

    def _make_card(self, extra: Extra) -> w.Box:
        tools = self._tools
        fields = []
        name = extra.id.replace(".", "-") if extra.is_from_shelf else "extra"
        # JupyterLab would typeset dollar signs in a description, so the name of a user's rule is shown with its text.
        label = extra.name(tools.lang) if extra.is_from_shelf else tools.say("your_rule")
        tick = tools.make(w.Checkbox, f"dy-{name}", description=label, indent=False, tooltip=extra.name(tools.lang))
        self.controls[_control_key(extra)] = tick
        for number, default in extra.numbers.items():
            control = add_classes(_make_control(tools, default), f"dy-{name}-{number}")
            self.controls[_control_key(extra, number)] = control
            control.tooltip = number_label(extra, number, tools.lang)  # a screen reader takes it for the field's name
            fields.append(tools.box([tools.html(control.tooltip, "dy-label"), control], "dy-house-number"))
        return tools.box([tick, tools.html("", "dy-house-text"), tools.box(fields, "dy-row")], "dy-house-card")

    def show_only(self, keys: Collection[str]) -> list[tuple[str, str]]:
        """Hides all other rules. Returns the label and key of each hidden one."""
        for extra, card in zip(self._extras, self._cards, strict=True):
            set_visible(card, _control_key(extra) in keys)
        hidden = [extra for extra in self._extras if _control_key(extra) not in keys]
        set_visible(self.widget, len(hidden) < len(self._extras))
        return [(self._tools.say("add_house_rule", name=extra.name), _control_key(extra)) for extra in hidden]

    def values_from_extras(self, extras: Sequence[Extra]) -> ControlValues:
        """Returns the control values for these rules. Other rules are unticked, and their numbers are left out."""
        enabled = {extra.id for extra in extras}
        ticked = {_control_key(extra): extra.id in enabled for extra in self._extras}
        numbers = {_control_key(extra, name): value for extra in extras for name, value in extra.numbers.items()}
        return {key: value for key, value in (ticked | numbers).items() if key in self.controls}

    def values_for_number(self, name: str, value: object) -> ControlValues:
        """Returns the control values that tick a rule and set its number, given as "rule.number"."""
        id, number = name.rsplit(".", 1)
        extra = next(extra for extra in self._extras if extra.id == id)
        return {_control_key(extra): True, _control_key(extra, number): value}

    def _apply_numbers(self, extra: Extra, values: ControlValues) -> Extra:
        numbers = {}
        for name, default in extra.numbers.items():
            value = values[_control_key(extra, name)]
            limits = extra.limits(name)
            if isinstance(value, str) and type(default) in (int, float):
                value = coerce_number(value, default)
                limits = limits or ((-MAX_NUMBER, MAX_NUMBER) if isinstance(value, str) else None)
            if limits:
                value = check_integer(value, number_label(extra, name, self._tools.lang), *limits)
            numbers[name] = value
        return extra.using(**numbers)

    def defaults_for_invalid(self, values: ControlValues) -> ControlValues:
        """Returns the default numbers of each rule that has an invalid one."""
        defaults: ControlValues = {}
        for extra in self._extras:
            try:
                self._apply_numbers(extra, values)
            except DynastyError:
                defaults |= {_control_key(extra, name): default for name, default in extra.numbers.items()}
        return defaults

    def enabled_extras(self, values: ControlValues, earlier: Sequence[Extra]) -> list[Extra]:
        """Returns the ticked rules in the form's order, except that the `earlier` ones keep their own."""
        ticked = [self._apply_numbers(extra, values) for extra in self._extras if values[_control_key(extra)]]
        order = {extra.id: at for at, extra in enumerate(earlier)}
        kept = iter(sorted((extra for extra in ticked if extra.id in order), key=lambda extra: order[extra.id]))
        return [next(kept) if extra.id in order else extra for extra in ticked]

    def set_colours(self, colours: Sequence[str], values: ControlValues) -> None:
        """Fills the colour dropdowns. A chosen colour stays even if the edition lacks it, which the game reports."""
        self._colours = colours or self._colours
        for key, control in self.controls.items():
            if isinstance(control, w.Dropdown):
                chosen = values.get(key, control.value)
                listed = dict.fromkeys((*self._colours, chosen))
                options = [(built_in_name("colour", id)(self._tools.lang), id) for id in listed]
                self._tools.set_options(control, options, chosen)

    def update_labels(self, values: ControlValues) -> None:
        """Rewrites each rule's text with its current numbers, and shows the fields of the ticked rules."""
        lang = self._tools.lang
        for extra, card in zip(self._extras, self._cards, strict=True):
            _, text, fields = card.children
            shown = extra
            with suppress(DynastyError):  # the form reports an invalid number
                shown = self._apply_numbers(extra, values)
            shelf_html = join(shown.text(lang), " ", standing_badge("shelf", lang))
            text.value = shelf_html if extra.is_from_shelf else extra_html(shown, lang)
            set_flags(card, ticked=values[_control_key(extra)])
            set_visible(fields, values[_control_key(extra)] and extra.numbers)
        self._show_texts()

    def _show_texts(self) -> None:
        if self._explain_button:
            explains_all = self._model.explains_all
            label = self._tools.say("hide_house_texts" if explains_all else "show_house_texts")
            self._explain_button.show(ButtonSpec(label, self._toggle_texts, "dy-explain-house-rules dy-link"))
            set_visible(self._note, explains_all)
            for extra, card in zip(self._extras, self._cards, strict=True):
                tick, text, _ = card.children
                has_text = explains_all or tick.value or not extra.is_from_shelf
                set_visible(text, has_text)
                set_flags(card, with_text=has_text)

    def _toggle_texts(self) -> None:
        self._model.explains_all = not self._model.explains_all
        self._show_texts()
