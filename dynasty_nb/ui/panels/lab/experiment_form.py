"""The form that chooses the kind of experiment and its parameters."""

from __future__ import annotations

from collections.abc import Iterable

import ipywidgets as w

from ....engine import Rules
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.rules import NUMBER_LIMITS
from ....lab.measures import MEASURES, measure_label
from ....match.jobs import Callback
from ....text import say
from ....text.rulebook import number_label
from ...widgets import PanelTools, set_visible
from ...widgets.forms import typical_range
from ...widgets.number_fields import NumberField, number_field, read_integer
from .experiment import Experiment, RulesAndEdition, Search
from .model import ExperimentModel

EXPERIMENT_KINDS = ("compare", "diagnose", "sweep", "tune")


class ExperimentForm:
    """`kind_dropdown` chooses the kind of experiment, and `widget` holds the fields for that kind."""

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
        self._model = model
        self._ranges: dict[str, tuple[int, ...]] = {}  # by number: low and high limits, usual range, step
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

    def _show_fields(self) -> None:
        kind = self._model.kind
        is_shown = dict.fromkeys(("sweep_number", "sweep_range", "sweep_measure"), kind in ("sweep", "tune"))
        is_shown |= {"tune_target": kind == "tune", "how_long": kind == "compare", "games": not self._is_auto}
        for key, row in self._rows.items():
            for cell in row:
                set_visible(cell, is_shown.get(key, True))
        unit = ", %" if MEASURES[self._measure.value].is_share else ""
        self._rows["tune_target"][0].value = self._tools.say("tune_target") + unit

    @property
    def _is_auto(self) -> bool:
        return self._model.kind == "compare" and bool(self._seconds.value)

    def update_number_options(self, rules: Rules) -> None:
        """Lists the numbers that can be varied: the built-in ones, and the integers of these rules' extras."""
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
        self._tools.set_options(self._number, [(label, key) for key, label in labels.items()])
        if self._number.value != chosen:
            self._reset_range()

    def _reset_range(self) -> None:
        with self._tools.muted():
            self._min_field.value, self._max_field.value, step = self._ranges[self._number.value][2:]
        self._min_field.step = self._max_field.step = step

    def make_experiment(self, sides: tuple[RulesAndEdition, ...]) -> Experiment:
        """The experiment that the form describes. Raises an error if a field is invalid."""
        say = self._tools.say
        model = self._model
        if self._is_auto:
            return Experiment(sides, model.players, None, model.seconds)
        search = None
        if model.kind in ("sweep", "tune"):
            low, high = self._ranges[model.number][:2]
            least = read_integer(self._min_field, say("sweep_range"), low, high)
            most = read_integer(self._max_field, say("sweep_range"), least + 1, high)
            scale = 100 if MEASURES[model.measure].is_share else 1
            target = self._target.value / scale if model.kind == "tune" else None
            search = Search(model.number, least, most, model.measure, target)
        return Experiment(sides, model.players, read_integer(self._games, say("games"), 1), search=search)
