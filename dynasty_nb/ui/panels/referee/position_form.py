"""The form in which the table is set up or corrected by hand."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w

from ....engine.errors import DynastyError, error
from ....engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ....match.jobs import Callback
from ....referee.score_sheet import ScoreEntry
from ....referee.scorekeeper import BoardState
from ....render.colours import PLAYER_STYLES
from ....render.html import NBSP
from ....text.narrator import Narrator
from ....workspace import EditionSource
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.forms import EditionChooser
from ...widgets.model import EditionChoice
from ...widgets.number_fields import number_field, read_integer
from ...widgets.tools import PanelTools, set_visible

NO_HOLDER = -1


class _PlayerRow:
    def __init__(self, tools: PanelTools, seat: int, on_change: Callable[[str], None]) -> None:
        def control(widget: Any, kind: str) -> Any:
            return tools.on_value_change(widget, partial(on_change, kind), f"dy-{kind}-{seat}")

        unnamed = tools.say("log.player", number=seat + 1)
        self.name = control(w.Text(placeholder=unnamed, continuous_update=False), "name")
        self.coins = control(number_field(step=10, name=tools.say("coins")), "coins")
        self.tax = control(w.Dropdown(), "tax")
        self.row = tools.box([tools.html(PLAYER_STYLES[seat].glyph), self.name, self.coins, self.tax], "dy-player")


class PositionForm:
    """It shows an entry of the score sheet, and hands a changed one to `on_change`."""

    def __init__(self, tools: PanelTools, box: EditionSource, on_change: Callable[[ScoreEntry], None]) -> None:
        self._tools = tools
        self._on_change = on_change
        self.edition_chooser = EditionChooser(tools, EditionChoice(box), partial(self._on_field_change, "box"))
        self._entry = ScoreEntry((), self.edition_chooser.key)
        self._shown: object = None
        self._players = [_PlayerRow(tools, seat, self._on_field_change) for seat in range(MAX_PLAYERS)]
        self._count, self._yarlyk, self._time = (
            tools.on_value_change(w.Dropdown(), partial(self._on_field_change, name), f"dy-{name}")
            for name in ("count", "holder", "time")
        )
        self._battles = ButtonGroup(tools, "dy-row", once=False)
        table = tools.box(
            [tools.label("box"), self.edition_chooser.widget, tools.label("players"), self._count], "dy-fields"
        )
        header = tools.box([tools.html(NBSP), *map(tools.label, ("name", "coins", "tax"))], "dy-player")
        tokens = tools.box([tools.label("yarlyk"), self._yarlyk, tools.label("now"), self._time], "dy-fields")
        self.tokens = tools.box([tokens, tools.label("battles_left"), self._battles.widget], "dy-column")
        self.widget = tools.box([table, header, *(player.row for player in self._players), self.tokens], "dy-column")

    @property
    def _active_rows(self) -> list[_PlayerRow]:
        return self._players[: len(self._entry.names)]

    def read_coins(self) -> tuple[int, ...]:
        """Raises an error for as long as a field holds what cannot be coins."""
        shown = self._entry.score.coins
        return tuple(
            shown[seat]
            if shown[seat : seat + 1] == (player.coins.value,)
            else read_integer(player.coins, self._tools.say("coins"))
            for seat, player in enumerate(self._active_rows)
        )

    @property
    def has_invalid_input(self) -> bool:
        """Whether a field holds something that was refused."""
        try:
            self.read_coins()
            self._read_names()
        except DynastyError:
            return True
        return False

    def discard_invalid_input(self) -> None:
        self._shown = None

    def _read_names(self) -> tuple[str, ...]:
        names = tuple(player.name.value.strip() for player in self._players[: self._count.value])
        for name in names:
            if len(name) > MAX_NAME_LENGTH:
                raise error("bad_name", value=name[:MAX_NAME_LENGTH], limit=MAX_NAME_LENGTH)
        return names

    def _on_field_change(self, what: str) -> None:
        """Only that is taken from the form: the rest may be just the nearest that this box and these rules allow."""
        entry = self._entry
        score_changes: dict[str, Callable[[], dict[str, Any]]] = {
            "coins": lambda: {"coins": self.read_coins()},
            "tax": lambda: {"tax": tuple(player.tax.value for player in self._active_rows)},
            "holder": lambda: {"yarlyk": None if self._yarlyk.value == NO_HOLDER else self._yarlyk.value},
            "time": lambda: {"time": self._time.value, "is_over": False},
        }
        if what in score_changes:
            self._on_change(entry._replace(score=entry.score._replace(**score_changes[what]())))
        else:
            self._on_change(
                entry._replace(edition_key=self.edition_chooser.key)
                if what == "box"
                else entry._replace(names=self._read_names())
            )

    def _battle_toggle_callback(self, battle: str) -> Callback:
        score = self._entry.score
        won = tuple(sorted(set(score.won) ^ {battle}))
        return partial(self._on_change, self._entry._replace(score=score._replace(won=won)))

    def show_players(self, entry: ScoreEntry) -> None:
        """What can be shown even if the box does not open."""
        self._entry = entry
        self.edition_chooser.select(entry.edition_key)
        counts = [(str(count), count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)]
        self._tools.set_options(self._count, counts, len(entry.names))
        for seat, player in enumerate(self._players):
            set_visible(player.row, seat < len(entry.names))
        with self._tools.muted():
            for player, name in zip(self._players, entry.names, strict=False):
                player.name.value = name

    def show_score(self, score: BoardState, narrator: Narrator) -> None:
        """The `score` is the entry's, fitted to the narrator's game."""
        tools = self._tools
        setup = narrator.config
        seats = [(name, seat) for seat, name in enumerate(narrator.names)]
        tools.set_options(self._yarlyk, [(tools.say("in_bank"), NO_HOLDER), *seats], score.yarlyk)
        steps = setup.timeline if score.is_over else setup.timeline[:-1]
        tools.set_options(self._time, [(narrator.describe_step(step), at) for at, step in enumerate(steps)], score.time)
        for player, coins, rate in zip(self._active_rows, score.coins, score.tax, strict=True):
            tools.set_options(player.tax, [(f"{step}%", step) for step in setup.edition.tax], rate)
            if self._shown != (self._entry, score):  # otherwise a slip stays in sight beside its error
                with tools.muted():
                    player.coins.value = coins
        self._shown = self._entry, score
        self._battles.show(
            [
                ButtonSpec(
                    battle.name(tools.lang),
                    self._battle_toggle_callback(id),
                    "dy-won" + " dy-chosen" * (id not in score.won),
                )
                for id, battle in setup.edition.battles.items()
            ]
        )
