"""The table's menu: the bots' pace, automatic play of forced moves, and a new game."""

from __future__ import annotations

import ipywidgets as w

from ....match import SeatClient
from ....match.jobs import Callback
from ...widgets import HIDDEN, PanelTools, is_hidden, set_visible
from ...widgets.board.board import DEFAULT_PACE

PACES = {"slow": 1.4, "usual": DEFAULT_PACE, "instant": 0.0}


class TableMenu:
    """A `button` that opens and closes the menu's `widget`. The chosen pace is saved as a preference."""

    def __init__(self, tools: PanelTools, client: SeatClient, on_pace: Callback, on_new_game: Callback | None) -> None:
        def pace_changed() -> None:
            client.pace = float(pace.value)
            on_pace()
            tools.workspace.preferences.update(pace=client.pace)

        paces = {tools.say(f"pace_{name}"): each for name, each in PACES.items()}
        if client.pace not in paces.values():
            paces[tools.say("pace_own", seconds=float(client.pace))] = client.pace
        pace = tools.on_value_change(w.Dropdown(options=paces, value=client.pace), pace_changed, "dy-pace")
        set_visible(pace, client.controls_bots)
        auto = w.Checkbox(client.auto, description=tools.say("auto"), indent=False)
        tools.on_value_change(auto, lambda: setattr(client, "auto", auto.value), "dy-auto")
        new_game = [tools.button("new_game", on_new_game)] if on_new_game else []
        self.widget = tools.box([pace, auto, *new_game], "dy-menu", HIDDEN)
        self.button = tools.button("more", lambda: set_visible(self.widget, is_hidden(self.widget)))

    def close(self) -> None:
        """Hides the menu."""
        set_visible(self.widget, False)
