"""The table's menu: the pace, which is remembered, forced moves, and a new game."""

from __future__ import annotations

import ipywidgets as w

from ....match.jobs import Action
from ...widgets.board.board import USUAL_PACE
from ...widgets.tools import HIDDEN, Kit, is_hidden, reveal

PACES = {"slow": 1.4, "usual": USUAL_PACE, "instant": 0.0}


class Menu:
    """Show its `button`, and its `widget` after that. A `pace` of None is the one last chosen."""

    def __init__(self, kit: Kit, pace: float | None, auto: bool, on_change: Action, on_new_game: Action) -> None:
        def pace_changed() -> None:
            on_change()
            kit.workspace.preferences.change(pace=self.pace)

        def new_game() -> None:
            self.close()
            on_new_game()

        seconds = pace if pace is not None else kit.preferred().pace
        seconds = USUAL_PACE if seconds is None else seconds
        paces = {kit.say(f"pace_{name}"): each for name, each in PACES.items()}
        paces |= {} if seconds in paces.values() else {kit.say("pace_own", seconds=float(seconds)): seconds}
        self._pace = kit.watch(w.Dropdown(options=paces, value=seconds), pace_changed, "dy-pace")
        self._auto = kit.watch(w.Checkbox(auto, description=kit.say("auto"), indent=False), on_change, "dy-auto")
        self.widget = kit.box([self._pace, self._auto, kit.button("new_game", new_game)], "dy-menu", HIDDEN)
        self.button = kit.button("more", lambda: reveal(self.widget, is_hidden(self.widget)))

    @property
    def pace(self) -> float:
        return float(self._pace.value)

    @property
    def auto(self) -> bool:
        return bool(self._auto.value)

    def close(self) -> None:
        reveal(self.widget, False)
