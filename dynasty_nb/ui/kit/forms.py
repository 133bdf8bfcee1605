"""Controls that several panels share: the rules, and the box to play on."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from ...draw.pieces import faint, standing, text
from ...engine.edition import Edition
from ...engine.errors import MAX_NUMBER, brief, error
from ...engine.rules import NUMBERS, SWITCHES, Rules
from ...files.workspace import BoxSource
from ...session.background import Action
from ...text import say
from ...text.rulebook import in_article, setting_standing
from .kit import Kit

LANGUAGE_NAMES = {"English": "en", "Русский": "ru"}
_USUAL_RANGES = {  # least, most, step
    "start_coins": (0, 1000, 10),
    "hand_size": (1, 16, 1),
    "raise_price": (0, 300, 5),
    "max_value": (1, 12, 1),
    "treasure": (0, 500, 10),
    "moscow_roll": (1, 7, 1),
}


def usual_range(number: str) -> tuple[int, int, int]:
    return _USUAL_RANGES.get(number, (0, 100, 5))


def number_field(value: int = 0, step: int = 1) -> w.FloatText:
    """Read it with `typed_number`. Sliders, bounded fields and integer fields change what is typed in silence."""
    return w.FloatText(value, step=step, continuous_update=False)


def _entered(control: Any) -> Any:
    """A control's value, with a whole number as an integer."""
    return int(control.value) if isinstance(control.value, float) and control.value.is_integer() else control.value


def typed_number(field: w.FloatText, label: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    value = _entered(field)
    if not isinstance(value, int):
        raise error("field_not_whole", label=label, value=value)
    if not low <= value <= high:
        key, limit = ("field_too_low", low) if value < low else ("field_too_high", high)
        raise error(key, label=label, value=brief(value), limit=limit)
    return value


def _inputs(widget: w.Widget) -> Iterator[Any]:
    if isinstance(widget, w.Dropdown | w.Select | w.Text | w.FloatText | w.Checkbox):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from _inputs(child)


def copy_inputs(source: w.Widget, twin: w.Widget) -> None:
    """Enters into one form what has been entered into the same form in another language."""
    for filled, empty in zip(_inputs(source), _inputs(twin), strict=False):
        if not hasattr(filled, "options"):
            empty.value = filled.value
        elif filled.index is not None and filled.index < len(empty.options):
            empty.index = filled.index


class RulesForm:
    """Starts at `rules`, its `base`. It can `follow` a base that changes, and keeps what the user has set meanwhile."""

    def __init__(self, kit: Kit, rules: Rules, on_change: Action = bool) -> None:
        def changed(name: str) -> None:
            self._touched.add(name)
            self._relabel()
            self._check_numbers()
            on_change()

        self._kit, self._extras = kit, rules.extras
        self.base = rules
        self._touched: set[str] = set()
        self._controls: dict[str, Any] = {}
        for name, values in SWITCHES.items():
            options = [(say(f"setting.{name}={value}", kit.lang), value) for value in values]
            self._controls[name] = w.Dropdown(options=options)
        for name in NUMBERS:
            self._controls[name] = number_field(step=usual_range(name)[2])
        self._own = [kit.watch(w.Checkbox(True, indent=False), on_change, "dy-extra") for _ in rules.extras]
        self._labels = {name: kit.html("", "dy-label") for name in self._controls}
        cells = {
            name: (self._labels[name], kit.watch(control, partial(changed, name), f"dy-set-{name}"))
            for name, control in self._controls.items()
        }
        switches, numbers = ([cell for name in names for cell in cells[name]] for names in (SWITCHES, NUMBERS))
        for extra, box in zip(rules.extras, self._own, strict=True):
            numbers += [kit.html(f"{text(extra.name(kit.lang))} {standing('own', kit.lang)}", "dy-label"), box]
        self.widget = kit.box([kit.box(switches, "dy-fields"), kit.box(numbers, "dy-fields")], "dy-form")
        self.show(rules)

    def _check_numbers(self) -> None:
        for name, limits in NUMBERS.items():
            typed_number(self._controls[name], say(f"setting.{name}", self._kit.lang), *limits)

    @property
    def rules(self) -> Rules:
        self._check_numbers()
        extras = [extra for extra, box in zip(self._extras, self._own, strict=True) if box.value]
        return Rules(extras=extras, **self.entered)

    @property
    def edits(self) -> dict[str, Any]:
        """The settings that the user has set to something other than the base's."""
        self._check_numbers()
        return self._changed_values()

    def _changed_values(self) -> dict[str, Any]:
        values = {name: _entered(self._controls[name]) for name in self._touched}
        return {name: value for name, value in values.items() if value != getattr(self.base, name)}

    def follow(self, base: Rules) -> None:
        """Takes a new base. The user's edits stay, except of the settings that have changed in it."""
        if base != self.base:
            changed, earlier, self.base = self._changed_values(), self.base, base
            kept = {name: value for name, value in changed.items() if getattr(base, name) == getattr(earlier, name)}
            self.fill({name: getattr(base, name) for name in self._controls} | kept)

    @property
    def entered(self) -> dict[str, Any]:
        """Each setting as it stands in the form, even if the rules would refuse it."""
        return {name: _entered(control) for name, control in self._controls.items()}

    def show(self, rules: Rules) -> None:
        self.fill({name: getattr(rules, name) for name in self._controls})

    def fill(self, values: Mapping[str, Any]) -> None:
        with self._kit.quietly():
            for name, value in values.items():
                self._controls[name].value = value
        self._relabel()

    def _relabel(self) -> None:
        lang = self._kit.lang
        for name, label in self._labels.items():
            kind = setting_standing(name, self._controls[name].value)
            mark = standing(kind, lang) + (f" {faint(in_article(name, lang))}" if kind == "own" else "")
            label.value = f"{text(say(f'setting.{name}', lang))} {mark}"


class BoxChooser:
    """Our two games, the one given, and the user's boxes. Follow its `sources`, and then `look_for_files`."""

    def __init__(self, kit: Kit, given: BoxSource, on_change: Action = bool) -> None:
        self._kit, workspace = kit, kit.workspace
        self._fixed: dict[str, BoxSource] = {
            kit.say("short_game"): Edition.short(),
            kit.say("full_game"): Edition.default(),
        }
        self._listed: dict[str, BoxSource] = {**workspace.boxes.by_label()}
        if isinstance(given, str | os.PathLike):
            given = workspace.locate(given)
        if given is not None and given not in self._boxes.values():
            name = given.name(kit.lang) if isinstance(given, Edition) else str(given)
            self._fixed[f"{name} *" if name in self._boxes else name] = given
        label = next(label for label, box in self._boxes.items() if given is None or box == given)
        self.widget = kit.watch(w.Dropdown(options=list(self._boxes), value=label), on_change, "dy-box")
        self.sources = [workspace.boxes, *workspace.files_behind(given)]

    @property
    def _boxes(self) -> dict[str, BoxSource]:
        return self._fixed | self._listed

    def look_for_files(self) -> None:
        # The chosen file stays even if it is gone or spoilt: that is then said, and no other box is used in silence.
        chosen = {label: path for label, path in self._listed.items() if label == self.widget.value}
        self._listed = {**self._kit.workspace.boxes.by_label(), **chosen}
        self._kit.set_options(self.widget, [(label, label) for label in self._boxes])

    @property
    def choice(self) -> BoxSource:
        return self._boxes[self.widget.value]

    @property
    def edition(self) -> Edition:
        """The chosen box as it is now."""
        return self._kit.workspace.edition(self.choice)
