"""The form that chooses the kind of experiment and its parameters."""

from __future__ import annotations

import math
from collections.abc import Iterable

import ipywidgets as w

from ....engine import Rules, error
from ....engine.errors import format_value
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.rules import NUMBER_LIMITS
from ....lab.experiment import Experiment, RulesAndEdition, Search
from ....lab.measures import MEASURES, measure_label
from ....match.jobs import Callback
from ....text import say
from ....text.rulebook import number_label
from ...widgets import ButtonGroup, PanelTools, set_visible
from ...widgets.forms import typical_range
from ...widgets.number_fields import NumberField, control_value, number_field, read_integer
from ..common import choice_buttons
from .model import ExperimentModel

EXPERIMENT_KINDS = ("compare", "diagnose", "sweep", "tune")


class ExperimentForm:
    """`questions` chooses the kind, `search_fields` are for a sweep or a tuning, and `settings` are seldom changed."""

    def __init__(self, tools: PanelTools, model: ExperimentModel, on_change: Callback, on_new_kind: Callback) -> None:
        def changed() -> None:
            self._show_fields()
            on_change()

        def number_changed() -> None:
            self._reset_range()
            on_change()

        def dropdown(field: str, label: str, options: Iterable[object], action: Callback = changed) -> w.Dropdown:
            control = tools.make(w.Dropdown, options=options, tooltip=tools.say(label))
            return tools.bind(control, model, field, f"dy-{field}", on_change=action)

        def number(field: str, name: str, label: str, step: int = 1) -> NumberField:
            control = number_field(tools, step=step, name=tools.say(label))
            tools.bind(control, model, field, f"dy-{name}", on_change=on_change)
            return control

        def grid(fields: dict[str, w.Widget]) -> w.Box:
            rows = {key: (tools.label(key), field) for key, field in fields.items()}
            self._rows |= rows
            return tools.box([cell for row in rows.values() for cell in row], "dy-fields", "dy-lab-fields")

        self._tools = tools
        self._model = model
        self._on_new_kind = on_new_kind
        self._ranges: dict[str, tuple[int, ...]] = {}  # by number: low and high limits, usual range, step
        self._rows: dict[str, tuple[w.Widget, w.Widget]] = {}  # each field with its label
        self.questions = ButtonGroup(tools, "dy-lab-questions", once=False)
        players = dropdown("players", "players", range(MIN_PLAYERS, MAX_PLAYERS + 1))
        self._seconds = dropdown("seconds", "how_long", [(tools.say(f"seconds_{each}"), each) for each in (60, 300, 0)])
        self._games = number("games", "games", "games", step=50)
        self._number = dropdown("number", "sweep_number", [], number_changed)
        self._min_field = number("least", "sweep-from", "sweep_from")
        self._max_field = number("most", "sweep-to", "sweep_to")
        measures = [(measure_label(name, tools.lang), name) for name in MEASURES]
        self._measure = dropdown("measure", "sweep_measure", measures)
        self._target = number("target", "tune-target", "tune_target")
        self.search_fields = grid(
            {
                "sweep_number": self._number,
                "sweep_range": tools.row(self._min_field, self._max_field),
                "sweep_measure": self._measure,
                "tune_target": self._target,
            }
        )
        self.settings = grid({"players": players, "how_long": self._seconds, "games": self._games})
        if model.least is None:
            self.update_number_options(Rules())
            self._reset_range()
        self._show_fields()

    def _choose_kind(self, kind: str) -> None:
        self._model.kind = kind
        self._show_fields()
        self._on_new_kind()

    def _show_fields(self) -> None:
        kind = self._model.kind
        labels = {each: self._tools.say(f"question_{each}") for each in EXPERIMENT_KINDS}
        self.questions.show(choice_buttons(labels, self._choose_kind, "question", kind))
        set_visible(self.search_fields, kind in ("sweep", "tune"))
        is_shown = {"tune_target": kind == "tune", "how_long": kind == "compare", "games": not self._is_auto}
        for key, shown in is_shown.items():
            for cell in self._rows[key]:
                set_visible(cell, shown)
        unit = ", %" if MEASURES[self._measure.value].is_share else ""
        self._rows["tune_target"][0].value = self._tools.say("tune_target") + unit

    @property
    def length_text(self) -> str:
        """How long the bots will play, in words."""
        if self._is_auto:
            return str(self._seconds.label)
        return self._tools.say("lab_summary_games", games=str(control_value(self._games)))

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

    def read_games(self) -> int | None:
        """The number of games, or None to play until the answer is clear. Raises an error if it is invalid."""
        return None if self._is_auto else read_integer(self._games, self._tools.say("games"), 1)

    def _read_target(self) -> float:
        typed = self._target.value
        if isinstance(typed, str) or not math.isfinite(typed):
            key = "field_empty" if typed == "" else "field_not_whole"
            raise error(key, label=self._tools.say("tune_target"), value=format_value(typed))
        return float(typed) / (100 if MEASURES[self._model.measure].is_share else 1)

    def make_experiment(self, sides: tuple[RulesAndEdition, ...]) -> Experiment:
        """The experiment that the form describes. Raises an error if a field is invalid."""
        say = self._tools.say
        model = self._model
        search = None
        if model.kind in ("sweep", "tune"):
            low, high = self._ranges[model.number][:2]
            least = read_integer(self._min_field, say("sweep_from"), low, high)
            most = read_integer(self._max_field, say("sweep_to"), least + 1, high)
            target = self._read_target() if model.kind == "tune" else None
            search = Search(model.number, least, most, model.measure, target)
        return Experiment(sides, model.players, self.read_games(), model.seconds if self._is_auto else None, search)
