"""The action panel: cities, battles and other targets with their odds and gain, and the answers in an auction."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..engine.bidding import auction_price
from ..engine.moves import PASS
from ..engine.state import State
from ..teach import previews
from ..text.log import Narrator
from .buttons import Buttons, Choice
from .panel import Panel


def asks_for_city(state: State) -> bool:
    return state.phase == "start" or (state.question is not None and state.question.kind == "city")


class ActionPanel:
    def __init__(self, panel: Panel, on_move: Callable[[str], object]) -> None:
        self._say, self._on_move = panel._say, on_move
        self._buttons = Buttons(panel, "dy-row", "dy-options")
        self.widget = self._buttons.box

    def show(self, state: State, narrator: Narrator, active: bool, suggested: str | None) -> dict[str, str]:
        """Returns the cities to light on the map, each with its badge."""
        labels: dict[str, str] = {}
        badges: dict[str, str] = {}
        for move in state.legal if active and state.phase != "bid" else ():
            if move == PASS:
                labels[move] = self._say("pass")
            elif state.phase == "raise":
                cost = auction_price(state, state.to_move, move.points)
                labels[move] = self._say("auction_bid", points=move.points, cost=cost)
            else:
                option = previews.target(state, move, narrator)
                labels[move] = f"{option.name}\n{option.note}" if state.question else f"{option.name} {option.note}"
                if asks_for_city(state):
                    badges[move] = option.gain if option.odds in (None, 1) else f"{option.odds} {option.gain}"
        self._buttons.show(
            [
                Choice(
                    label, partial(self._on_move, move), "dy-option dy-legal" + " dy-suggested" * (move == suggested)
                )
                for move, label in labels.items()
            ]
        )
        return badges
