"""The lab for those who write no code: set the rules, compare or sweep, and play them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import ipywidgets as w

from ...draw.pieces import text
from ...draw.summaries import rules_html
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS
from ...engine.rules import NUMBERS, PathLike, Rules
from ...files.paths import exists
from ...files.workspace import BoxSource
from ...lab.comparison import Comparison, compare
from ...lab.measures import MEASURES, label
from ...lab.report import Result
from ...lab.sweeps import sweep
from ...session.background import Job, unsliced
from ...session.session import Session
from ...text import say
from ..kit.agreed import AgreedRules
from ..kit.fields import number_field, typed_number
from ..kit.forms import BoxChooser, RulesForm, copy_inputs, usual_range
from ..kit.kit import HIDDEN, classed, reveal
from ..kit.panel import Detour, Panel
from ..table.panel import TablePanel, move_table

DEFAULT_GAMES = 500
SWEEP_POINTS = 6


class LabPanel(Panel):
    """`compare` and `sweep` as a form."""

    def __init__(self, rules: Rules | PathLike | None, edition: BoxSource, games: int, lang: str | None) -> None:
        super().__init__(lang, "lab")
        kit = self._kit
        self._result: Result | None = None
        self._running = self._stopping = False
        self._agreed, self._boxes = AgreedRules(kit, rules), BoxChooser(kit, edition, self._offer_colours)
        self._form = RulesForm(kit, rules if isinstance(rules, Rules) else Rules())
        self._players = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=3)
        self._games = classed(number_field(games, step=50), "dy-games")
        numbers = w.Dropdown(
            options=[(say(f"setting.{name}", kit.lang), name) for name in NUMBERS], value="raise_price"
        )
        self._number = kit.watch(numbers, self._fit_range, "dy-number")
        self._least, self._most = (classed(number_field(), f"dy-sweep-{end}") for end in ("from", "to"))
        self._measure = w.Dropdown(options=[(label(name, kit.lang), name) for name in MEASURES])
        self._progress = classed(w.IntProgress(), HIDDEN)
        self._stop = kit.button("stop", lambda: setattr(self, "_stopping", True), HIDDEN)
        self._export = kit.button("export", self._write_csv, HIDDEN)
        self._shown, self._note = kit.html("", "dy-results"), kit.html("", "dy-note")
        left = [
            kit.label("box"),
            self._boxes.widget,
            kit.label("players"),
            self._players,
            kit.label("games"),
            self._games,
        ]
        right = [
            kit.label("sweep_number"),
            self._number,
            kit.label("sweep_range"),
            kit.row(self._least, self._most),
            kit.label("sweep_measure"),
            self._measure,
        ]
        actions = kit.row(
            kit.button("compare", self._compare, "dy-primary"),
            kit.button("sweep", self._sweep, "dy-primary"),
            kit.button("play_this", self._play, once=True),
            *(self._export, self._progress, self._stop),
        )
        settings = kit.box([kit.box(left, "dy-fields"), kit.box(right, "dy-fields")], "dy-form")
        self._detour = Detour(
            kit, kit.box([self._form.widget, settings, actions, self._note, self._shown], "dy-column")
        )
        kit.body.children = [self._agreed.widget, self._detour.widget]
        self._fit_range()
        kit.follow(self._catch_up, *self._agreed.sources, *self._boxes.sources)

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._kit.body, self._kit.body)
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _catch_up(self) -> None:
        self._boxes.look_for_files()
        self._offer_colours()
        self._form.follow(self._agreed.read())

    def _offer_colours(self) -> None:
        self._form.offer_colours(self._boxes.colours)

    def _fit_range(self) -> None:
        self._least.value, self._most.value, step = usual_range(self._number.value)
        self._least.step = self._most.step = step

    def _options(self) -> dict[str, Any]:
        def progress(done: int, games: int) -> None:
            self._progress.value = 100 * done // games
            if self._stopping or self._kit.closed:
                raise KeyboardInterrupt  # the lab keeps the finished games

        bots = ["steady"] * self._players.value
        games = typed_number(self._games, self._kit.say("games"), 1)
        return {"games": games, "bots": bots, "edition": self._boxes.edition, "progress": progress}

    def _compare(self) -> None:
        rules, options = self._form.rules, self._options()
        if rules == Rules():
            self._note.value = text(self._kit.say("change_first"))
        else:
            self._run(lambda: compare(Rules(), rules, **options))

    def _sweep(self) -> None:
        number, measure, name = self._number.value, self._measure.value, self._kit.say("sweep_range")
        least, most = (typed_number(end, name, *NUMBERS[number]) for end in (self._least, self._most))
        values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
        rules, options = self._form.rules, self._options()
        self._run(lambda: sweep(number, values, measure, rules=rules, **options))

    def _run(self, study: Callable[[], Result]) -> None:
        def work() -> tuple[Result, str]:
            result = study()
            example = result.example() if isinstance(result, Comparison) else None
            return result, result.html(self._kit.lang) + (example.html(self._kit.lang) if example else "")

        def show(outcome: tuple[Result, str]) -> None:
            self._result, self._shown.value = outcome
            self._note.value = text(self._kit.say("stopped")) if self._stopping else ""
            reveal(self._export, True)

        if not self._running:
            self._stopping, self._progress.value, self._note.value = False, 0, ""
            self._set_running(True)
            self._kit.background.start(Job(unsliced(work), show, always=lambda: self._set_running(False)))

    def _set_running(self, running: bool) -> None:
        self._running = running
        reveal(self._progress, running)
        reveal(self._stop, running)

    def _write_csv(self) -> None:
        names = (self._kit.workspace.folder / f"results-{number}.csv" for number in range(1, 10_000))
        if self._result is not None:
            self._result.to_csv(path := next(name for name in names if not exists(name)))
            self._note.value = text(self._kit.say("saved", path=path))

    def _play(self) -> None:
        session = Session.new(self._players.value, self._form.rules, self._boxes.edition, None, self._kit.lang)
        self._detour.put(TablePanel(session, self._kit.lang, on_new_game=self._play))

    def _picture(self) -> str:
        return rules_html(self._form.rules, self._kit.lang)
