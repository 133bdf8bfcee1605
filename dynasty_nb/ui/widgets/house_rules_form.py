"""The part of the rules' form in which house rules are ticked, and their numbers set."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as w

from ... import shelf
from ...engine.errors import MAX_NUMBER, DynastyError
from ...engine.hooks import Extra
from ...engine.hooks.parameters import Value, is_colour
from ...files.extra_refs import understood_number
from ...render.fragments import faint, standing, text
from ...render.html_repr import extra_html
from ...text import built_in_name
from ...text.rulebook import number_label
from .number_fields import checked_entry, number_field
from .tools import Kit, classed, reveal

Values = Mapping[str, Any]  # by the keys of the controls


def _key(extra: Extra, number: str = "") -> str:
    """No setting has a colon in its name."""
    return f"{extra.id}:{number}"


def _control(default: Value) -> Any:
    if isinstance(default, bool):
        return w.Checkbox(default, indent=False)
    if isinstance(default, str):
        return w.Dropdown(options=[default]) if is_colour(default) else w.Text(default, continuous_update=False)
    return number_field(default)


class HouseRules:
    """The user's `own` rules, then the shelf's. The form that it is part of watches its `controls`."""

    def __init__(self, kit: Kit, own: Sequence[Extra]) -> None:
        self._kit, self._extras = kit, [*(extra for extra in own if not extra.is_ours), *shelf.ALL]
        self._colours: Sequence[str] = ()
        self.controls: dict[str, Any] = {}
        self._parts: list[tuple[w.HTML, w.Box]] = []
        self._cards = cards = [self._card(extra) for extra in self._extras]
        heading = f"<b>{text(kit.say('house_rules'))}</b> {faint(kit.say('house_rules_note'))}"
        self.widget = kit.box([kit.html(heading), kit.box(cards, "dy-house-cards")], "dy-column", "dy-house-rules")

    def _card(self, extra: Extra) -> w.Box:
        kit, fields = self._kit, []
        name = extra.id.replace(".", "-") if extra.is_ours else "extra"
        # JupyterLab would typeset dollar signs in a description, so a user's name for a rule goes with its wording.
        label = extra.name(kit.lang) if extra.is_ours else kit.say("your_rule")
        tick = classed(w.Checkbox(description=label, indent=False), f"dy-{name}")
        self.controls[_key(extra)] = tick
        for number, default in extra.numbers.items():
            control = self.controls[_key(extra, number)] = classed(_control(default), f"dy-{name}-{number}")
            control.tooltip = number_label(extra, number, kit.lang)  # a screen reader takes it for the field's name
            caption = kit.html(text(control.tooltip), "dy-label")
            fields.append(kit.box([caption, control], "dy-house-number"))
        self._parts.append(parts := (kit.html("", "dy-house-text"), kit.box(fields, "dy-row")))
        return kit.box([tick, *parts], "dy-house-card")

    def show_only(self, keys: Collection[str]) -> list[tuple[str, str]]:
        """Hides the other rules, and lists their names and keys."""
        for extra, card in zip(self._extras, self._cards, strict=True):
            reveal(card, _key(extra) in keys)
        hidden = [extra for extra in self._extras if _key(extra) not in keys]
        reveal(self.widget, len(hidden) < len(self._extras))
        return [(self._kit.say("add_house_rule", name=extra.name), _key(extra)) for extra in hidden]

    def values_of(self, extras: Sequence[Extra]) -> dict[str, Any]:
        """A rule that is not among them has no numbers here, so that the form keeps those that it shows."""
        ticked = {_key(extra): False for extra in self._extras} | {_key(extra): True for extra in extras}
        numbers = {_key(extra, name): value for extra in extras for name, value in extra.numbers.items()}
        return {key: value for key, value in (ticked | numbers).items() if key in self.controls}

    def values_with(self, id: str, number: str, *, value: object) -> dict[str, Any]:
        """Those that tick one rule and set one of its numbers."""
        extra = next(extra for extra in self._extras if extra.id == id)
        return {_key(extra): True, _key(extra, number): value}

    def _set_as(self, extra: Extra, values: Values) -> Extra:
        numbers = {}
        for name in extra.numbers:
            value = values[_key(extra, name)]
            limits, default = extra.limits(name), extra.numbers[name]
            if isinstance(value, str) and type(default) in (int, float):
                value = understood_number(value, default)
                limits = limits or ((-MAX_NUMBER, MAX_NUMBER) if isinstance(value, str) else None)
            if limits:
                value = checked_entry(value, number_label(extra, name, self._kit.lang), *limits)
            numbers[name] = value
        return extra.using(**numbers)

    def extras(self, values: Values, earlier: Sequence[Extra]) -> list[Extra]:
        """Those that are ticked. They keep their `earlier` order unless one is added, which must come in its place."""
        ticked = [self._set_as(extra, values) for extra in self._extras if values[_key(extra)]]
        order = {extra.id: at for at, extra in enumerate(earlier)}
        return sorted(ticked, key=lambda extra: order[extra.id]) if all(each.id in order for each in ticked) else ticked

    def offer_colours(self, colours: Sequence[str], values: Values) -> None:
        """Lists a box's colours, and the one in `values` even if the box lacks it: the game then says so."""
        self._colours = colours or self._colours
        for key, control in self.controls.items():
            if isinstance(control, w.Dropdown):
                chosen = values.get(key, control.value)
                listed = dict.fromkeys((*self._colours, chosen))
                self._kit.set_options(
                    control, [(built_in_name("colour", id)(self._kit.lang), id) for id in listed], chosen
                )

    def relabel(self, values: Values) -> None:
        lang = self._kit.lang
        for extra, (words, fields) in zip(self._extras, self._parts, strict=True):
            shown = extra
            with suppress(DynastyError):  # the form reports a number that will not do
                shown = self._set_as(extra, values)
            ours = f"{text(shown.text(lang))} {standing('shelf', lang)}"
            words.value = ours if extra.is_ours else extra_html(shown, lang)
            reveal(fields, values[_key(extra)] and extra.numbers)
