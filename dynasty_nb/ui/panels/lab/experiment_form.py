"""The questions that the lab's panel can be asked, and the fields that each needs."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.rules import NUMBERS, Rules
from ....lab.comparison import compare
from ....lab.diagnosis.report import diagnose
from ....lab.measures import MEASURES, label
from ....lab.parameters.sweeps import sweep
from ....lab.parameters.tuning import tune
from ....lab.result import Result
from ....match.jobs import Action
from ....text import say
from ....text.rulebook import number_label
from ....workers.pickling import sendable
from ...widgets.forms import usual_range
from ...widgets.number_fields import number_field, typed_number
from ...widgets.tools import Kit, reveal

QUESTIONS = ("compare", "diagnose", "sweep", "tune")
USUAL_GAMES = 500
FEWEST_GAMES_TO_SHARE = 20  # starting the other cores takes longer than playing these
SWEEP_POINTS = 6
Side = tuple[Rules, Edition]


class Question(NamedTuple):
    """All that an answer depends on, so that two can be told apart."""

    kind: str
    sides: tuple[Side, ...]  # the last is the one under test
    players: int
    games: int | None  # None to play until all is settled
    details: tuple[Any, ...]

    def answer(self, progress: Callable[[int, int], None]) -> Result:
        (rules, edition), bots = self.sides[-1], ["steady"] * self.players
        options: dict[str, Any] = {"jobs": self._jobs(), "progress": progress}
        if self.games is None:
            return compare(self.sides[0], self.sides[1], "auto", seconds=self.details[0], bots=bots, **options)
        options["games"] = self.games
        if self.kind == "compare":
            return compare(self.sides[0], self.sides[1], bots=bots, **options)
        if self.kind == "diagnose":
            return diagnose(rules, edition, players=self.players, **options)
        number, least, most, measure, target = self.details
        options |= {"rules": rules, "edition": edition, "bots": bots}
        if self.kind == "tune":
            return tune(number, (least, most), {measure: target}, **options)
        values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
        return sweep(number, values, measure, **options)

    def _jobs(self) -> int:
        with suppress(DynastyError):  # a rule that holds a widget can be played only here
            sendable(self.sides)
            return -1 if (self.games or math.inf) >= FEWEST_GAMES_TO_SHARE else 1
        return 1


class QuestionForm:
    """`chooser` picks the question, and `widget` has the fields for that one."""

    def __init__(self, kit: Kit, games: int | None, on_change: Action) -> None:
        def changed() -> None:
            self._show_fields()
            on_change()

        def number_changed() -> None:
            self._fit_range()
            on_change()

        def dropdown(name: str, options: Any, action: Action = changed, **value: Any) -> Any:
            return kit.watch(w.Dropdown(options=options, **value), action, f"dy-{name}")

        self._kit = kit
        self._ranges: dict[str, tuple[int, ...]] = {}  # for each number: its limits, then the usual ends and step
        self.chooser = dropdown("question", [(kit.say(f"question_{kind}"), kind) for kind in QUESTIONS])
        self._players = dropdown("players", range(MIN_PLAYERS, MAX_PLAYERS + 1), value=3)
        lengths = [(kit.say(f"seconds_{seconds}"), seconds) for seconds in (60, 300, 0)]
        self._seconds = dropdown("seconds", lengths, value=0 if games else 60)
        self._games = kit.watch(
            number_field(games or USUAL_GAMES, step=50, name=kit.say("games")), on_change, "dy-games"
        )
        self._number = dropdown("number", [("", "raise_price")], number_changed)
        self._least, self._most = (
            kit.watch(number_field(name=kit.say("sweep_range")), on_change, f"dy-sweep-{end}") for end in ("from", "to")
        )
        self._measure = dropdown("measure", [(label(name, kit.lang), name) for name in MEASURES])
        self._target = kit.watch(number_field(60, name=kit.say("tune_target")), on_change, "dy-tune-target")
        fields = {
            "sweep_number": self._number,
            "sweep_range": kit.row(self._least, self._most),
            "sweep_measure": self._measure,
            "tune_target": self._target,
            "players": self._players,
            "how_long": self._seconds,
            "games": self._games,
        }
        self._rows = {key: (kit.label(key), field) for key, field in fields.items()}
        self.widget = kit.box([cell for row in self._rows.values() for cell in row], "dy-fields", "dy-lab-fields")
        self.offer_numbers(Rules())
        self._fit_range()
        self._show_fields()

    @property
    def kind(self) -> str:
        return str(self.chooser.value)

    @property
    def players(self) -> int:
        return int(self._players.value)

    def _show_fields(self) -> None:
        is_shown = dict.fromkeys(("sweep_number", "sweep_range", "sweep_measure"), self.kind in ("sweep", "tune"))
        is_shown |= {"tune_target": self.kind == "tune", "how_long": self.kind == "compare", "games": not self._is_auto}
        for key, row in self._rows.items():
            for cell in row:
                reveal(cell, is_shown.get(key, True))
        unit = ", %" if MEASURES[self._measure.value].is_share else ""
        self._rows["tune_target"][0].value = self._kit.say("tune_target") + unit

    @property
    def _is_auto(self) -> bool:
        return self.kind == "compare" and bool(self._seconds.value)

    def offer_numbers(self, rules: Rules) -> None:
        """The built-in ones, and the whole numbers of these rules' house rules."""
        lang, chosen = self._kit.lang, self._number.value
        labels = {name: say(f"setting.{name}", lang) for name in NUMBERS}
        self._ranges = {name: (*limits, *usual_range(name)) for name, limits in NUMBERS.items()}
        for extra in rules.extras:
            for name, value in extra.numbers.items():
                if type(value) is int:
                    low, high = extra.limits(name) or (-NUMBERS["gift"][1], NUMBERS["gift"][1])
                    least, most = sorted((value // 2, 2 * value or 10))
                    labels[key := f"{extra.id}.{name}"] = f"{extra.name(lang)}: {number_label(extra, name, lang)}"
                    self._ranges[key] = low, high, max(low, least), min(high, most), 1
        self._kit.set_options(self._number, [(words, key) for key, words in labels.items()])
        if self._number.value != chosen:
            self._fit_range()

    def _fit_range(self) -> None:
        with self._kit.quietly():
            self._least.value, self._most.value, step = self._ranges[self._number.value][2:]
        self._least.step = self._most.step = step

    def question(self, sides: tuple[Side, ...]) -> Question:
        kit, number, measure = self._kit, self._number.value, self._measure.value
        if self._is_auto:
            return Question(self.kind, sides, self.players, None, (self._seconds.value,))
        details: tuple[Any, ...] = ()
        if self.kind in ("sweep", "tune"):
            limits = self._ranges[number][:2]
            least = typed_number(self._least, kit.say("sweep_range"), *limits)
            most = typed_number(self._most, kit.say("sweep_range"), least + 1, limits[1])
            target = self._target.value / (100 if MEASURES[measure].is_share else 1) if self.kind == "tune" else None
            details = number, least, most, measure, target
        games = typed_number(self._games, kit.say("games"), 1)
        return Question(self.kind, sides, self.players, games, details)
