"""The table's menu: the bots' pace, automatic play of forced moves, a new game, and what has no room on a phone."""

from __future__ import annotations

import ipywidgets as w

from ....match import SeatClient
from ....match.jobs import Callback
from ....workspace.preferences import DEFAULT_PACE
from ...widgets import ButtonSpec, PanelTools, set_visible
from ...widgets.board.board import BoardWidget
from ...widgets.board.menu import BoardMenu

PACES = {"slow": 1.4, "usual": DEFAULT_PACE, "instant": 0.0}


class TableMenu(BoardMenu):
    """The chosen pace is saved as a preference."""

    def __init__(
        self,
        tools: PanelTools,
        client: SeatClient,
        board: BoardWidget,
        on_rules: Callback,
        on_new_game: Callback | None,
    ) -> None:
        def pace_changed() -> None:
            client.pace = float(pace.value)
            board.set_pace(client.pace)
            tools.workspace.preferences.update(pace=client.pace)

        paces = {tools.say(f"pace_{name}"): each for name, each in PACES.items()}
        if client.pace not in paces.values():
            paces[tools.say("pace_own", seconds=float(client.pace))] = client.pace
        pace = tools.make(w.Dropdown, options=paces, value=client.pace, tooltip=tools.say("table.pace"))
        tools.on_value_change(pace, pace_changed, "dy-pace")
        set_visible(pace, client.sets_pace)
        auto = tools.make(w.Checkbox, value=client.auto, description=tools.say("auto"), indent=False)
        tools.on_value_change(auto, lambda: setattr(client, "auto", auto.value), "dy-auto")
        set_visible(auto, client.seats)
        new_game = [tools.button("new_game", on_new_game)] if on_new_game else []
        rules = ButtonSpec(tools.say("rules"), on_rules, "dy-menu-rules")
        super().__init__(tools, board, [pace, auto, *new_game], [rules])
