"""The form in which the table is set up or corrected by hand."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w

from ....engine.errors import DynastyError, error
from ....engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from ....match.jobs import Action
from ....referee.score_sheet import Entry
from ....referee.scorekeeper import Score
from ....render.colours import PLAYERS
from ....text.narrator import Narrator
from ....workspace import BoxSource
from ...widgets.buttons import Buttons, Choice
from ...widgets.forms import BoxChooser
from ...widgets.number_fields import number_field, typed_number
from ...widgets.tools import Kit, reveal

IN_THE_BANK = -1


class _Player:
    def __init__(self, kit: Kit, seat: int, on_change: Callable[[str], None]) -> None:
        def control(widget: Any, kind: str) -> Any:
            return kit.watch(widget, partial(on_change, kind), f"dy-{kind}-{seat}")

        unnamed = kit.say("log.player", number=seat + 1)
        self.name = control(w.Text(placeholder=unnamed, continuous_update=False), "name")
        self.coins = control(number_field(step=10, name=kit.say("coins")), "coins")
        self.tax = control(w.Dropdown(), "tax")
        self.row = kit.box([kit.html(PLAYERS[seat].glyph), self.name, self.coins, self.tax], "dy-player")


class PositionForm:
    """It shows an entry of the score sheet, and hands a changed one to `on_change`."""

    def __init__(self, kit: Kit, box: BoxSource, on_change: Callable[[Entry], None]) -> None:
        self._kit, self._on_change = kit, on_change
        self.boxes = BoxChooser(kit, box, partial(self._changed, "box"))
        self._entry = Entry((), self.boxes.key)
        self._shown: object = None
        self._players = [_Player(kit, seat, self._changed) for seat in range(MAX_PLAYERS)]
        self._count, self._yarlyk, self._time = (
            kit.watch(w.Dropdown(), partial(self._changed, name), f"dy-{name}") for name in ("count", "holder", "time")
        )
        self._battles = Buttons(kit, "dy-row", once=False)
        table = kit.box([kit.label("box"), self.boxes.widget, kit.label("players"), self._count], "dy-fields")
        header = kit.box([kit.html("&nbsp;"), *map(kit.label, ("name", "coins", "tax"))], "dy-player")
        tokens = kit.box([kit.label("yarlyk"), self._yarlyk, kit.label("now"), self._time], "dy-fields")
        self.tokens = kit.box([tokens, kit.label("battles_left"), self._battles.box], "dy-column")
        self.widget = kit.box([table, header, *(player.row for player in self._players), self.tokens], "dy-column")

    @property
    def _seated(self) -> list[_Player]:
        return self._players[: len(self._entry.names)]

    def typed_coins(self) -> tuple[int, ...]:
        """Raises an error for as long as a field holds what cannot be coins."""
        shown = self._entry.score.coins
        return tuple(
            shown[seat]
            if shown[seat : seat + 1] == (player.coins.value,)
            else typed_number(player.coins, self._kit.say("coins"))
            for seat, player in enumerate(self._seated)
        )

    @property
    def has_slip(self) -> bool:
        """Whether a field holds something that was refused."""
        try:
            self.typed_coins()
            self._typed_names()
        except DynastyError:
            return True
        return False

    def forget_slip(self) -> None:
        self._shown = None

    def _typed_names(self) -> tuple[str, ...]:
        names = tuple(player.name.value.strip() for player in self._players[: self._count.value])
        for name in names:
            if len(name) > MAX_NAME:
                raise error("bad_name", value=name[:MAX_NAME], limit=MAX_NAME)
        return names

    def _changed(self, what: str) -> None:
        """Only that is taken from the form: the rest may be just the nearest that this box and these rules allow."""
        entry = self._entry
        score_changes: dict[str, Callable[[], dict[str, Any]]] = {
            "coins": lambda: {"coins": self.typed_coins()},
            "tax": lambda: {"tax": tuple(player.tax.value for player in self._seated)},
            "holder": lambda: {"yarlyk": None if self._yarlyk.value == IN_THE_BANK else self._yarlyk.value},
            "time": lambda: {"time": self._time.value, "is_over": False},
        }
        if what in score_changes:
            self._on_change(entry._replace(score=entry.score._replace(**score_changes[what]())))
        else:
            self._on_change(
                entry._replace(box=self.boxes.key) if what == "box" else entry._replace(names=self._typed_names())
            )

    def _toggling(self, battle: str) -> Action:
        score = self._entry.score
        won = tuple(sorted(set(score.won) ^ {battle}))
        return partial(self._on_change, self._entry._replace(score=score._replace(won=won)))

    def show_players(self, entry: Entry) -> None:
        """What can be shown even if the box does not open."""
        self._entry = entry
        self.boxes.choose(entry.box)
        counts = [(str(count), count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)]
        self._kit.set_options(self._count, counts, len(entry.names))
        for seat, player in enumerate(self._players):
            reveal(player.row, seat < len(entry.names))
        with self._kit.quietly():
            for player, name in zip(self._players, entry.names, strict=False):
                player.name.value = name

    def show_score(self, score: Score, narrator: Narrator) -> None:
        """The `score` is the entry's, fitted to the narrator's game."""
        kit, setup = self._kit, narrator.setup
        seats = [(name, seat) for seat, name in enumerate(narrator.names)]
        kit.set_options(self._yarlyk, [(kit.say("in_bank"), IN_THE_BANK), *seats], score.yarlyk)
        steps = setup.timeline if score.is_over else setup.timeline[:-1]
        kit.set_options(self._time, [(narrator.step(step), at) for at, step in enumerate(steps)], score.time)
        for player, coins, rate in zip(self._seated, score.coins, score.tax, strict=True):
            kit.set_options(player.tax, [(f"{step}%", step) for step in setup.edition.tax], rate)
            if self._shown != (self._entry, score):  # otherwise a slip stays in sight beside its error
                with kit.quietly():
                    player.coins.value = coins
        self._shown = self._entry, score
        self._battles.show(
            [
                Choice(battle.name(kit.lang), self._toggling(id), "dy-won" + " dy-chosen" * (id not in score.won))
                for id, battle in setup.edition.battles.items()
            ]
        )
