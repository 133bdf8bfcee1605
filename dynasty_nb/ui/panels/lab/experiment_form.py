"""The questions that the lab's panel can be asked, and the fields that each needs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import ipywidgets as w

from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.rules import NUMBER_LIMITS, Rules
from ....lab.measures import MEASURES, measure_label
from ....match.jobs import Callback
from ....text import say
from ....text.rulebook import number_label
from ...widgets.forms import typical_range
from ...widgets.number_fields import NumberField, number_field, read_integer
from ...widgets.tools import PanelTools, set_visible
from .experiment import Experiment, RulesAndEdition
from .model import ExperimentModel

EXPERIMENT_KINDS = ("compare", "diagnose", "sweep", "tune")


class ExperimentForm:
    """`kind_dropdown` picks the question, and `widget` has the fields for that one."""

    def __init__(self, tools: PanelTools, model: ExperimentModel, on_change: Callback) -> None:
        def changed() -> None:
            self._show_fields()
            on_change()

        def number_changed() -> None:
            self._reset_range()
            on_change()

        def dropdown(field: str, name: str, options: Iterable[object], action: Callback = changed) -> w.Dropdown:
            return tools.bind(w.Dropdown(options=options), model, field, f"dy-{name}", on_change=action)

        def number(field: str, name: str, label: str, step: int = 1) -> NumberField:
            control = number_field(step=step, name=tools.say(label))
            tools.bind(control, model, field, f"dy-{name}", on_change=on_change)
            return control

        self._tools = tools
        self._ranges: dict[str, tuple[int, ...]] = {}  # for each number: its limits, then the usual ends and step
        kinds = [(tools.say(f"question_{kind}"), kind) for kind in EXPERIMENT_KINDS]
        self.kind_dropdown = dropdown("kind", "question", kinds)
        self._players = dropdown("players", "players", range(MIN_PLAYERS, MAX_PLAYERS + 1))
        self._seconds = dropdown("seconds", "seconds", [(tools.say(f"seconds_{each}"), each) for each in (60, 300, 0)])
        self._games = number("games", "games", "games", step=50)
        self._number = dropdown("number", "number", [], number_changed)
        self._min_field = number("least", "sweep-from", "sweep_range")
        self._max_field = number("most", "sweep-to", "sweep_range")
        self._measure = dropdown("measure", "measure", [(measure_label(name, tools.lang), name) for name in MEASURES])
        self._target = number("target", "tune-target", "tune_target")
        fields = {
            "sweep_number": self._number,
            "sweep_range": tools.row(self._min_field, self._max_field),
            "sweep_measure": self._measure,
            "tune_target": self._target,
            "players": self._players,
            "how_long": self._seconds,
            "games": self._games,
        }
        self._rows = {key: (tools.label(key), field) for key, field in fields.items()}
        self.widget = tools.box([cell for row in self._rows.values() for cell in row], "dy-fields", "dy-lab-fields")
        if model.least is None:
            self.update_number_options(Rules())
            self._reset_range()
        self._show_fields()

    @property
    def kind(self) -> str:
        return str(self.kind_dropdown.value)

    @property
    def players(self) -> int:
        return int(self._players.value)

    def _show_fields(self) -> None:
        is_shown = dict.fromkeys(("sweep_number", "sweep_range", "sweep_measure"), self.kind in ("sweep", "tune"))
        is_shown |= {"tune_target": self.kind == "tune", "how_long": self.kind == "compare", "games": not self._is_auto}
        for key, row in self._rows.items():
            for cell in row:
                set_visible(cell, is_shown.get(key, True))
        unit = ", %" if MEASURES[self._measure.value].is_share else ""
        self._rows["tune_target"][0].value = self._tools.say("tune_target") + unit

    @property
    def _is_auto(self) -> bool:
        return self.kind == "compare" and bool(self._seconds.value)

    def update_number_options(self, rules: Rules) -> None:
        """The built-in ones, and the whole numbers of these rules' house rules."""
        lang = self._tools.lang
        chosen = self._number.value
        labels = {name: say(f"setting.{name}", lang) for name in NUMBER_LIMITS}
        self._ranges = {name: (*limits, *typical_range(name)) for name, limits in NUMBER_LIMITS.items()}
        for extra in rules.extras:
            for name, value in extra.numbers.items():
                if type(value) is int:
                    low, high = extra.limits(name) or (-NUMBER_LIMITS["gift"][1], NUMBER_LIMITS["gift"][1])
                    least, most = sorted((value // 2, 2 * value or 10))
                    labels[key := f"{extra.id}.{name}"] = f"{extra.name(lang)}: {number_label(extra, name, lang)}"
                    self._ranges[key] = low, high, max(low, least), min(high, most), 1
        self._tools.set_options(self._number, [(words, key) for key, words in labels.items()])
        if self._number.value != chosen:
            self._reset_range()

    def _reset_range(self) -> None:
        with self._tools.muted():
            self._min_field.value, self._max_field.value, step = self._ranges[self._number.value][2:]
        self._min_field.step = self._max_field.step = step

    def make_experiment(self, sides: tuple[RulesAndEdition, ...]) -> Experiment:
        tools = self._tools
        number = self._number.value
        measure = self._measure.value
        if self._is_auto:
            return Experiment(self.kind, sides, self.players, None, (self._seconds.value,))
        details: tuple[Any, ...] = ()
        if self.kind in ("sweep", "tune"):
            limits = self._ranges[number][:2]
            least = read_integer(self._min_field, tools.say("sweep_range"), *limits)
            most = read_integer(self._max_field, tools.say("sweep_range"), least + 1, limits[1])
            target = self._target.value / (100 if MEASURES[measure].is_share else 1) if self.kind == "tune" else None
            details = number, least, most, measure, target
        games = read_integer(self._games, tools.say("games"), 1)
        return Experiment(self.kind, sides, self.players, games, details)
