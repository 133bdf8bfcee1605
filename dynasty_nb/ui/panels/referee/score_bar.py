"""The bar that stays in sight while the score is kept: the trick's number, Undo and everyone's coins."""

from __future__ import annotations

from collections.abc import Sequence

from ....render.html import tag
from ....render.html_fragments import seat_sign_html
from ...widgets import ButtonGroup, PanelTools
from .seats import colour_class


class ScoreBar:
    """Its `buttons` are for Undo and Redo."""

    def __init__(self, tools: PanelTools) -> None:
        self._tools = tools
        self._title = tools.html("", "dy-score-title")
        self._coins = tools.html("", "dy-score-coins")
        self.buttons = ButtonGroup(tools, "dy-score-undo")
        self.widget = tools.box([self._title, self.buttons.widget, self._coins], "dy-score-bar")

    def show(self, title: str, names: Sequence[str] = (), coins: Sequence[int] = ()) -> None:
        """Shows the title, and the coins of these players."""
        self._title.value = tag("div", title, role="status") if title else ""
        players = [
            tag("li", seat_sign_html(seat), " ", tag("b", amount), " ", tag("span", name), class_=colour_class(seat))
            for seat, (name, amount) in enumerate(zip(names, coins, strict=True))
        ]
        self._coins.value = tag("ul", players, aria_label=self._tools.say("coins")) if players else ""
