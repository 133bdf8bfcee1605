"""Controls that several panels share: the form for the rules, and the list of editions."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

import ipywidgets as w

from ...engine import DynastyError, Edition, Rules
from ...engine.rules import NUMBER_LIMITS, SETTINGS, SWITCHES
from ...match.jobs import Callback
from ...render.html import join
from ...render.html_fragments import muted_html, standing_badge
from ...text import say
from ...text.rulebook import article_value_note, setting_standing
from ...workspace import IN_MEMORY_EDITION, EditionSource
from .house_rules_form import ControlValues, HouseRulesForm
from .model import EditionChoice, RulesFormModel
from .number_fields import check_integer, control_value, number_field, whole_as_integer
from .tools import PanelTools, set_visible

LANGUAGE_NAMES = {"English": "en", "Русский": "ru"}
FULL_GAME_KEY = "<full>"  # identifies the full game in the referee's stored scores
LENGTH_KEYS = {"short": "<short>", "full": FULL_GAME_KEY, "long": "<long>"}  # of the built-in editions
_TYPICAL_RANGES = {  # minimum, maximum, step
    "start_coins": (0, 1000, 10),
    "hand_size": (1, 16, 1),
    "raise_price": (0, 300, 5),
    "max_value": (1, 12, 1),
    "treasure": (0, 500, 10),
    "moscow_roll": (1, 7, 1),
}


def typical_range(number: str) -> tuple[int, int, int]:
    """Returns the usual minimum, maximum and step of a numeric setting."""
    return _TYPICAL_RANGES.get(number, (0, 100, 5))


class RulesForm:
    """A form for the settings and house rules. It starts from base rules, and tracks what the user has edited."""

    def __init__(
        self, tools: PanelTools, model: RulesFormModel, on_change: Callback = bool, brief: bool = False
    ) -> None:
        """With `brief`, `widget` has only the settings. The owner then shows `house_rules_widget`, a short list."""
        self._tools = tools
        self._model = model
        self._on_change = on_change
        self._is_brief = brief
        self._house_rules = HouseRulesForm(tools, model, brief)
        self._controls = dict(self._house_rules.controls)
        self._labels: dict[str, w.HTML] = {}  # of the settings
        self.house_rules_widget = self._house_rules.widget
        self.widget = tools.box([] if brief else [self.house_rules_widget], "dy-form")
        self.set_colours(Edition.default().colours)
        self.set_values(self._values_from_rules(model.base) | model.values)
        for key, control in self._controls.items():
            tools.bind(control, model.values, key, on_change=partial(self._on_edit, key))
        if not brief:
            self._add_settings()
        with suppress(DynastyError):  # the model may hold an invalid number from before a change of language
            self._check()

    def _add_settings(self) -> None:
        """Makes the settings' controls. That is slow, so a brief form keeps their values in its model until opened."""
        tools = self._tools
        switches: list[w.Widget] = []
        numbers: list[w.Widget] = []
        for name in (*SWITCHES, *NUMBER_LIMITS):
            title = say(f"setting.{name}", tools.lang)
            if name in SWITCHES:
                options = [(say(f"setting.{name}={value}", tools.lang), value) for value in SWITCHES[name]]
                control = tools.make(w.Dropdown, options=options, tooltip=title)
            else:
                control = number_field(tools, step=typical_range(name)[2], name=title)
            tools.bind(control, self._model.values, name, f"dy-set-{name}", on_change=partial(self._on_edit, name))
            self._controls[name] = control
            self._labels[name] = tools.html("", "dy-label")
            (switches if name in SWITCHES else numbers).extend([self._labels[name], control])
        groups = (tools.box(switches, "dy-fields"), tools.box(numbers, "dy-fields", "dy-numbers"))
        self.widget.children = (*groups, *self.widget.children)
        self._update_setting_labels()

    def _on_edit(self, key: str) -> None:
        self._model.edited_keys.add(key)
        self._update_labels()
        self._check()
        self._on_change()

    def _check(self) -> None:
        """Raises the error about an invalid number, which is then shown until the number is corrected or hidden."""
        self._tools.keep_checking(self._read_rules, None if self._is_brief else self.widget)

    def _read_rules(self) -> Rules:
        return self._rules_from_values(self.raw_values, self._model.base)

    def _values_from_rules(self, rules: Rules) -> ControlValues:
        return {name: getattr(rules, name) for name in SETTINGS} | self._house_rules.values_from_extras(rules.extras)

    def _rules_from_values(self, values: ControlValues, earlier: Rules) -> Rules:
        for name, limits in NUMBER_LIMITS.items():
            check_integer(values[name], say(f"setting.{name}", self._tools.lang), *limits)
        extras = self._house_rules.enabled_extras(values, earlier.extras)
        return Rules(extras=extras, **{name: values[name] for name in SETTINGS})

    @property
    def rules(self) -> Rules:
        """The rules as entered. Raises a `DynastyError` if a value is invalid."""
        return self._read_rules()

    def edits_for(self, rules: Rules) -> ControlValues:
        """Returns the fields to replace in `rules` to apply the user's edits, and nothing else."""
        changed = self._changed_values()
        edited = self._rules_from_values(self.raw_values | self._values_from_rules(rules) | changed, rules)
        house = {"extras": edited.extras} if edited.extras != rules.extras else {}
        return {name: value for name, value in changed.items() if name in SETTINGS} | house

    def _changed_values(self) -> ControlValues:
        base = self._values_from_rules(self._model.base)
        entered = self.raw_values
        return {key: entered[key] for key in self._model.edited_keys if entered[key] != base.get(key)}

    def rebase(self, base: Rules) -> None:
        """Replaces the base rules. The user's edits stay, except for settings that the new base changes."""
        if base != self._model.base:
            changed = self._changed_values()
            earlier = self._values_from_rules(self._model.base)
            now = self._values_from_rules(base)
            self._model.base = base
            self.set_values(now | {key: value for key, value in changed.items() if now.get(key) == earlier.get(key)})

    def reset(self) -> None:
        """Takes back all of the user's edits."""
        self._model.edited_keys.clear()
        self.set_values(self._values_from_rules(self._model.base))

    def set_open(self, is_open: bool) -> None:
        """Shows or hides `widget`. An invalid number that gets hidden is taken back, as nobody could correct it."""
        self._model.is_open = is_open
        if is_open and not self._labels:
            self._add_settings()
        set_visible(self.widget, is_open)
        if not is_open:
            entered = self.raw_values
            base = self._values_from_rules(self._model.base)
            usual = {} if self._is_brief else self._house_rules.defaults_for_invalid(entered)
            for name, limits in NUMBER_LIMITS.items():
                try:
                    check_integer(entered[name], name, *limits)
                except DynastyError:
                    usual[name] = base[name]
            if usual:
                self.set_values({key: base.get(key, value) for key, value in usual.items()})

    @property
    def raw_values(self) -> ControlValues:
        """The value of each control, valid or not."""
        settings = {name: whole_as_integer(self._model.values[name]) for name in SETTINGS}
        return settings | {key: control_value(control) for key, control in self._controls.items()}

    def set_values(self, values: ControlValues) -> None:
        """Sets the controls with these keys, without calling `on_change`."""
        self._house_rules.set_colours((), values)
        with self._tools.muted():
            for key, value in values.items():
                if key in self._controls:
                    self._controls[key].value = value
                else:
                    self._model.values[key] = value
        self._update_labels()

    def set_colours(self, colours: Sequence[str]) -> None:
        """Offers an edition's card colours to the house rules that take a colour."""
        self._house_rules.set_colours(colours, {})

    @property
    def non_default_keys(self) -> set[str]:
        """The keys of the settings that are not at their defaults, and of the house rules that are ticked."""
        usual = self._values_from_rules(Rules())
        entered = self.raw_values
        return {key for key, value in usual.items() if entered[key] != value}

    def enable_rule(self, key: str) -> None:
        """Ticks a house rule. Does nothing for the key of a setting."""
        if key not in SETTINGS:
            self._model.edited_keys.add(key)
            self.set_values({key: True})

    def set_number(self, name: str, value: object) -> None:
        """Sets a number as if the user had typed it. The name "rule.number" also ticks that house rule."""
        values = {name: value} if name in SETTINGS else self._house_rules.values_for_number(name, value)
        self._model.edited_keys |= values.keys()
        self.set_values(values)

    def show_only(self, keys: Collection[str]) -> list[tuple[str, str]]:
        """Hides all other settings and house rules. Returns the label and key of each hidden one."""
        for name in SETTINGS:
            set_visible(self._labels[name], name in keys)
            set_visible(self._controls[name], name in keys)
        names = [*NUMBER_LIMITS, *SWITCHES]
        hidden = [(say(f"setting.{name}", self._tools.lang), name) for name in names if name not in keys]
        return hidden + self._house_rules.show_only(keys)

    def _update_labels(self) -> None:
        self._house_rules.update_labels(self.raw_values)
        self._update_setting_labels()

    def _update_setting_labels(self) -> None:
        lang = self._tools.lang
        for name, label in self._labels.items():
            kind = setting_standing(name, self._controls[name].value)
            note = muted_html(article_value_note(name, lang)) if kind == "own" else None
            label.value = join(say(f"setting.{name}", lang), standing_badge(kind, lang), note, separator=" ")


class EditionChooser:
    """A dropdown of the three built-in editions, the one passed in, and the user's edition files.

    The owner watches `sources`, and calls `rescan_files` when one changes.
    """

    def __init__(self, tools: PanelTools, choice: EditionChoice, on_change: Callback = bool) -> None:
        given = choice.given
        self._tools = tools
        workspace = tools.workspace
        self._fixed_sources: dict[str, EditionSource] = {
            tools.say("short_game"): Edition.short(),
            tools.say("full_game"): Edition.default(),
            tools.say("long_game"): Edition.long(),
        }
        self._file_sources: dict[str, EditionSource] = {**workspace.editions.by_label()}
        self._keys_by_label = dict(zip(self._fixed_sources, LENGTH_KEYS.values(), strict=True))
        if isinstance(given, str | os.PathLike):
            given = workspace.locate(given)
        if given is not None and given not in self._sources_by_label.values():
            name = given.name(tools.lang) if isinstance(given, Edition) else str(given)
            label = f"{name} *" if name in self._sources_by_label else name
            self._fixed_sources[label] = given
            self._keys_by_label[label] = IN_MEMORY_EDITION if isinstance(given, Edition) else str(given)
        label = next(label for label, source in self._sources_by_label.items() if given is None or source == given)
        self.widget = tools.make(
            w.Dropdown, options=list(self._sources_by_label), value=label, tooltip=tools.say("box")
        )
        if choice.key is not None:
            self.select(choice.key)
        self.widget.observe(lambda _: setattr(choice, "key", self.key), "value")
        tools.on_value_change(self.widget, on_change, "dy-box")
        self.sources = [workspace.editions, *workspace.sources_to_watch(given)]

    @property
    def _sources_by_label(self) -> dict[str, EditionSource]:
        return self._fixed_sources | self._file_sources

    @property
    def has_own_editions(self) -> bool:
        """Whether it lists any edition besides the built-in ones."""
        return len(self._sources_by_label) > len(LENGTH_KEYS)

    def rescan_files(self) -> None:
        """Lists the user's edition files again."""
        # The chosen file stays listed even if it is missing or damaged, so that the user gets an error about it.
        chosen = {label: path for label, path in self._file_sources.items() if label == self.widget.value}
        self._file_sources = {**self._tools.workspace.editions.by_label(), **chosen}
        self._tools.set_options(self.widget, [(label, label) for label in self._sources_by_label])

    @property
    def key(self) -> str:
        """An identifier of the chosen edition that can be stored, and is the same in every language."""
        return self._keys_by_label.get(self.widget.value, str(self.widget.value))

    def select(self, key: str) -> None:
        """Chooses by `key`, without calling `on_change`. A missing file is chosen too, and reported when used."""
        label = next((label for label, own in self._keys_by_label.items() if own == key), key)
        if label not in self._sources_by_label:
            workspace = self._tools.workspace
            self._file_sources[label] = workspace.editions.by_label().get(label) or workspace.locate(label)
        self._tools.set_options(self.widget, [(label, label) for label in self._sources_by_label], label)

    @property
    def selected_source(self) -> EditionSource:
        """The chosen edition, or the path of its file."""
        return self._sources_by_label[self.widget.value]

    @property
    def edition(self) -> Edition:
        """The chosen edition, with the latest contents of its file."""
        return self._tools.workspace.edition(self.selected_source)

    @property
    def colours(self) -> Sequence[str]:
        """The chosen edition's card colours. Empty if its file does not open, which is reported when it is used."""
        try:
            return self.edition.colours
        except DynastyError:
            return ()
