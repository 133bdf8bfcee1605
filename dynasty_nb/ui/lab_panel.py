"""The lab for those who write no code: set the rules, compare or sweep, and play them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as w

from ..draw.pieces import text
from ..draw.summaries import rules_html
from ..engine.edition import Edition
from ..engine.game import MAX_PLAYERS, MIN_PLAYERS
from ..engine.rules import NUMBERS, Rules
from ..lab.comparison import Comparison, compare, sweep
from ..lab.measures import MEASURES
from ..lab.report import Result, label
from ..text import say
from .forms import BoxChooser, RulesForm, slider_range
from .panel import HIDDEN, Detour, Panel, classed, reveal
from .sitting import Sitting
from .table import TablePanel

SWEEP_POINTS = 6


class LabPanel(Panel):
    def __init__(self, rules: Rules, edition: Edition, games: int, lang: str | None) -> None:
        super().__init__(lang, "lab")
        self._result: Result | None = None
        self._running = self._stopping = False
        self._form, self._boxes = RulesForm(self, rules), BoxChooser(self, edition)
        self._players = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=3)
        self._games = classed(w.IntSlider(games, min=min(games, 50), max=max(games, 3000), step=50), "dy-games")
        numbers = w.Dropdown(
            options=[(say(f"setting.{name}", self._lang), name) for name in NUMBERS], value="raise_price"
        )
        self._number = self._watch(numbers, self._fit_range, "dy-number")
        self._range = w.IntRangeSlider()
        self._measure = w.Dropdown(options=[(label(name, self._lang), name) for name in MEASURES])
        self._progress = classed(w.IntProgress(), HIDDEN)
        self._stop = self._button("stop", lambda: setattr(self, "_stopping", True), HIDDEN)
        self._export = self._button("export", self._write_csv, HIDDEN)
        self._shown, self._note = self._html("", "dy-results"), self._html("", "dy-note")
        left = [
            self._label("box"),
            self._boxes.widget,
            self._label("players"),
            self._players,
            self._label("games"),
            self._games,
        ]
        right = [
            self._label("sweep_number"),
            self._number,
            self._label("sweep_range"),
            self._range,
            self._label("sweep_measure"),
            self._measure,
        ]
        actions = self._row(
            self._button("compare", self._compare, "dy-primary"),
            self._button("sweep", self._sweep, "dy-primary"),
            self._button("play_this", self._play, once=True),
            *(self._export, self._progress, self._stop),
        )
        settings = self._box([self._box(left, "dy-fields"), self._box(right, "dy-fields")], "dy-form")
        self._detour = Detour(
            self, self._box([self._form.widget, settings, actions, self._note, self._shown], "dy-column")
        )
        self._body.children = [self._detour.widget]
        self._fit_range()

    def _fit_range(self) -> None:
        least, most, step = slider_range(self._number.value)
        with self._range.hold_trait_notifications():
            self._range.min, self._range.max, self._range.step, self._range.value = least, most, step, (least, most)

    def _options(self) -> dict[str, Any]:
        def progress(done: int, games: int) -> None:
            self._progress.value = 100 * done // games
            if self._stopping or self._closed:
                raise KeyboardInterrupt  # the lab keeps the finished games

        bots = ["steady"] * self._players.value
        return {"games": self._games.value, "bots": bots, "edition": self._boxes.edition, "progress": progress}

    def _compare(self) -> None:
        rules, options = self._form.rules, self._options()
        if rules == Rules():
            self._note.value = text(self._say("change_first"))
        else:
            self._run(lambda: compare(Rules(), rules, **options))

    def _sweep(self) -> None:
        (least, most), number, measure = self._range.value, self._number.value, self._measure.value
        values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
        rules, options = self._form.rules, self._options()
        self._run(lambda: sweep(number, values, measure, rules=rules, **options))

    def _run(self, study: Callable[[], Result]) -> None:
        def work() -> tuple[Result, str]:
            result = study()
            example = result.example() if isinstance(result, Comparison) else None
            return result, result.html(self._lang) + (example.html(self._lang) if example else "")

        def show(outcome: tuple[Result, str]) -> None:
            self._result, self._shown.value = outcome
            self._note.value = text(self._say("stopped")) if self._stopping else ""
            reveal(self._export, True)

        if not self._running:
            self._stopping, self._progress.value, self._note.value = False, 0, ""
            self._set_running(True)
            self._background(work, show, always=lambda: self._set_running(False))

    def _set_running(self, running: bool) -> None:
        self._running = running
        reveal(self._progress, running)
        reveal(self._stop, running)

    def _write_csv(self) -> None:
        names = (Path(f"results-{number}.csv").resolve() for number in range(1, 10_000))
        if self._result is not None:
            self._result.to_csv(path := next(name for name in names if not name.exists()))
            self._note.value = text(self._say("saved", path=path))

    def _play(self) -> None:
        sitting = Sitting.new(self._players.value, self._form.rules, self._boxes.edition, None, self._lang)
        self._detour.put(TablePanel(sitting, self._lang))

    def _shown_again(self) -> None:
        self._boxes.look_for_files()

    def _picture(self) -> str:
        return rules_html(self._form.rules, self._lang)
