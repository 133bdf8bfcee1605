"""The action panel: cities, battles and other targets with their odds and gain, and the answers in an auction."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...engine.moves import PASS
from ...engine.view import View
from ...teach import previews
from ...text.log import Narrator
from ..kit.buttons import Buttons, Choice
from ..kit.kit import Kit


def asks_for_city(view: View) -> bool:
    return view.phase in ("start", "target") and previews.kind_asked(view) == "city"


class ActionPanel:
    def __init__(self, kit: Kit, on_move: Callable[[str], object]) -> None:
        self._say, self._on_move = kit.say, on_move
        self._buttons = Buttons(kit, "dy-row", "dy-options")
        self.widget = self._buttons.box

    def show(self, view: View, narrator: Narrator, active: bool, suggested: str | None) -> dict[str, str]:
        """Returns the cities to light on the map, each with its badge."""
        labels: dict[str, str] = {}
        badges: dict[str, str] = {}
        for option in view.options() if active and view.phase != "bid" else ():
            move = option.move
            if move == PASS:
                labels[move] = self._say("pass")
            elif view.phase == "raise":
                labels[move] = self._say("auction_bid", points=move.points, cost=option.price)
            else:
                target = previews.target(view, option, narrator)
                labels[move] = f"{target.name}\n{target.note}" if view.question else f"{target.name} {target.note}"
                if asks_for_city(view):
                    badges[move] = target.gain if option.odds in (None, 1) else f"{option.odds} {target.gain}"
        self._buttons.show(
            [
                Choice(
                    label, partial(self._on_move, move), "dy-option dy-legal" + " dy-suggested" * (move == suggested)
                )
                for move, label in labels.items()
            ]
        )
        return badges
