"""The table's menu: the pace, which is remembered, forced moves, and a new game."""

from __future__ import annotations

import ipywidgets as w

from ....match.jobs import Callback
from ...widgets.board.board import DEFAULT_PACE
from ...widgets.tools import HIDDEN, PanelTools, is_hidden, set_visible

PACES = {"slow": 1.4, "usual": DEFAULT_PACE, "instant": 0.0}


class TableMenu:
    """Show its `button`, and its `widget` after that. A `pace` of None is the one last chosen."""

    def __init__(
        self, tools: PanelTools, pace: float | None, auto: bool, on_change: Callback, on_new_game: Callback
    ) -> None:
        def pace_changed() -> None:
            on_change()
            tools.workspace.preferences.update(pace=self.pace)

        def new_game() -> None:
            self.close()
            on_new_game()

        seconds = pace if pace is not None else tools.read_preferences().pace
        seconds = DEFAULT_PACE if seconds is None else seconds
        paces = {tools.say(f"pace_{name}"): each for name, each in PACES.items()}
        paces |= {} if seconds in paces.values() else {tools.say("pace_own", seconds=float(seconds)): seconds}
        self._pace = tools.on_value_change(w.Dropdown(options=paces, value=seconds), pace_changed, "dy-pace")
        self._auto = tools.on_value_change(
            w.Checkbox(auto, description=tools.say("auto"), indent=False), on_change, "dy-auto"
        )
        self.widget = tools.box([self._pace, self._auto, tools.button("new_game", new_game)], "dy-menu", HIDDEN)
        self.button = tools.button("more", lambda: set_visible(self.widget, is_hidden(self.widget)))

    @property
    def pace(self) -> float:
        return float(self._pace.value)

    @property
    def auto(self) -> bool:
        return bool(self._auto.value)

    def close(self) -> None:
        set_visible(self.widget, False)
