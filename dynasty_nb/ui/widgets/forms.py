"""Controls that several panels share: the rules, and the box to play on."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as w

from ...engine.edition import Edition
from ...engine.errors import DynastyError
from ...engine.rules import NUMBERS, SETTINGS, SWITCHES, Rules
from ...match.jobs import Action
from ...render.fragments import faint, standing, text
from ...text import say
from ...text.rulebook import in_article, setting_standing
from ...workspace import GIVEN_BOX, BoxSource
from .house_rules_form import HouseRules
from .number_fields import checked_entry, entered_in, number_field
from .tools import Kit, reveal

LANGUAGE_NAMES = {"English": "en", "Русский": "ru"}
FULL_GAME = "<full>"  # its key in a record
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


def _inputs(widget: w.Widget) -> Iterator[Any]:
    if isinstance(widget, w.Dropdown | w.Select | w.Text | w.Checkbox):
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
            self.touched.add(name)
            self._relabel()
            self._rules_of(self.entered, self.base)  # a number that will not do is reported at once
            on_change()

        self._kit, self._house = kit, HouseRules(kit, rules.extras)
        self.base = rules
        self.touched: set[str] = set()
        self._controls: dict[str, Any] = {}
        for name, values in SWITCHES.items():
            options = [(say(f"setting.{name}={value}", kit.lang), value) for value in values]
            self._controls[name] = w.Dropdown(options=options)
        for name in NUMBERS:
            self._controls[name] = number_field(step=usual_range(name)[2], name=say(f"setting.{name}", kit.lang))
        self._labels = {name: kit.html("", "dy-label") for name in self._controls}
        cells = {
            name: (self._labels[name], kit.watch(control, partial(changed, name), f"dy-set-{name}"))
            for name, control in self._controls.items()
        }
        switches, numbers = ([cell for name in names for cell in cells[name]] for names in (SWITCHES, NUMBERS))
        self._controls |= {key: kit.watch(each, partial(changed, key)) for key, each in self._house.controls.items()}
        settings = [kit.box(switches, "dy-fields"), kit.box(numbers, "dy-fields")]
        self.widget = kit.box([*settings, self._house.widget], "dy-form")
        self.offer_colours(Edition.default().colours)
        self.show(rules)

    def _values_of(self, rules: Rules) -> dict[str, Any]:
        return {name: getattr(rules, name) for name in SETTINGS} | self._house.values_of(rules.extras)

    def _rules_of(self, values: Mapping[str, Any], earlier: Rules) -> Rules:
        for name, limits in NUMBERS.items():
            checked_entry(values[name], say(f"setting.{name}", self._kit.lang), *limits)
        return Rules(extras=self._house.extras(values, earlier.extras), **{name: values[name] for name in SETTINGS})

    @property
    def rules(self) -> Rules:
        return self._rules_of(self.entered, self.base)

    def edits_to(self, rules: Rules) -> dict[str, Any]:
        """What to replace in these rules, so that they have all that the user has changed here and no more."""
        changed = self._changed_values()
        edited = self._rules_of(self.entered | self._values_of(rules) | changed, rules)
        house = {"extras": edited.extras} if edited.extras != rules.extras else {}
        return {name: value for name, value in changed.items() if name in SETTINGS} | house

    def _changed_values(self) -> dict[str, Any]:
        base, entered = self._values_of(self.base), self.entered
        return {key: entered[key] for key in self.touched if entered[key] != base.get(key)}

    def follow(self, base: Rules) -> None:
        """Takes a new base. The user's edits stay, except of the settings that have changed in it."""
        if base != self.base:
            changed, earlier, now = self._changed_values(), self._values_of(self.base), self._values_of(base)
            self.base = base
            self.fill(now | {key: value for key, value in changed.items() if now.get(key) == earlier.get(key)})

    @property
    def entered(self) -> dict[str, Any]:
        """Each value as it stands in the form, even if the rules would refuse it."""
        return {key: entered_in(control) for key, control in self._controls.items()}

    def show(self, rules: Rules) -> None:
        self.fill(self._values_of(rules))

    def fill(self, values: Mapping[str, Any]) -> None:
        self._house.offer_colours((), values)
        with self._kit.quietly():
            for key, value in values.items():
                self._controls[key].value = value
        self._relabel()

    def offer_colours(self, colours: Sequence[str]) -> None:
        """Those of the box, for the house rules that name one."""
        self._house.offer_colours(colours, {})

    @property
    def unusual(self) -> set[str]:
        """The keys of the settings that are not at their defaults, and of the house rules that are ticked."""
        usual, entered = self._values_of(Rules()), self.entered
        return {key for key, value in usual.items() if entered[key] != value}

    def tick(self, key: str) -> None:
        """Puts a house rule in force. A setting is in force already."""
        if key not in SETTINGS:
            self.touched.add(key)
            self.fill({key: True})

    def set_number(self, name: str, value: object) -> None:
        """As if the user had entered it. A house rule's number is named "rule.number", and puts that rule in force."""
        values = {name: value} if name in SETTINGS else self._house.values_with(*name.rsplit(".", 1), value=value)
        self.touched |= values.keys()
        self.fill(values)

    def show_only(self, keys: Collection[str]) -> list[tuple[str, str]]:
        """Hides the other settings and house rules, and lists their names and keys."""
        for name in SETTINGS:
            for cell in (self._labels[name], self._controls[name]):
                reveal(cell, name in keys)
        names = [*NUMBERS, *SWITCHES]
        hidden = [(say(f"setting.{name}", self._kit.lang), name) for name in names if name not in keys]
        return hidden + self._house.show_only(keys)

    def _relabel(self) -> None:
        lang = self._kit.lang
        self._house.relabel(self.entered)
        for name, label in self._labels.items():
            kind = setting_standing(name, self._controls[name].value)
            mark = standing(kind, lang) + (f" {faint(in_article(name, lang))}" if kind == "own" else "")
            label.value = f"{text(say(f'setting.{name}', lang))} {mark}"


class BoxChooser:
    """Our three games, the one given, and the user's boxes. Follow its `sources`, and then `look_for_files`."""

    def __init__(self, kit: Kit, given: BoxSource, on_change: Action = bool) -> None:
        self._kit, workspace = kit, kit.workspace
        self._fixed: dict[str, BoxSource] = {
            kit.say("short_game"): Edition.short(),
            kit.say("full_game"): Edition.default(),
            kit.say("long_game"): Edition.long(),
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
    def key(self) -> str:
        """What stands for the chosen box in a record, whatever the language."""
        return self._keys.get(self.widget.value, str(self.widget.value))

    @property
    def _keys(self) -> dict[str, str]:
        given = [GIVEN_BOX if isinstance(box, Edition) else str(box) for box in list(self._fixed.values())[3:]]
        return dict(zip(self._fixed, ["<short>", FULL_GAME, "<long>", *given], strict=True))

    def choose(self, key: str) -> None:
        """Quietly. A file that has gone is chosen all the same, so that this is said."""
        label = next((label for label, own in self._keys.items() if own == key), key)
        if label not in self._boxes:
            self._listed[label] = self._kit.workspace.boxes.by_label().get(label) or self._kit.workspace.locate(label)
        self._kit.set_options(self.widget, [(label, label) for label in self._boxes], label)

    @property
    def choice(self) -> BoxSource:
        return self._boxes[self.widget.value]

    @property
    def edition(self) -> Edition:
        """The chosen box as it is now."""
        return self._kit.workspace.edition(self.choice)

    @property
    def colours(self) -> Sequence[str]:
        """Its cards' colours; none if it does not open, which is reported when it is used."""
        try:
            return self.edition.colours
        except DynastyError:
            return ()
