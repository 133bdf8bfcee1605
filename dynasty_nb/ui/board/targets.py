"""The action panel: cities, battles and other targets, each with its odds and gain."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as w

from ...draw.pieces import Pieces, text
from ...engine.moves import PASS
from ...engine.view import View
from ...teach import previews
from ...teach.previews import Target
from ..kit.buttons import Buttons, Choice
from ..kit.kit import HIDDEN, Kit, reveal

MOST_BUTTONS = 6  # more targets go into a list


def asks_for_city(view: View) -> bool:
    return view.phase in ("start", "target") and previews.kind_asked(view) == "city"


def prompt(view: View, lifted: Target | None, pieces: Pieces) -> str:
    if lifted:
        return f"<b>{text(lifted.name)}</b>{text(f': {lifted.note}.' if lifted.note else '.')}"
    if view.question is None:
        return text(pieces.say("table.ask_start"))
    return text(pieces.say(f"table.ask_{view.question.kind}", action=pieces.narrator.action(view.question.action)))


def confirmation(view: View, move: str, target: Target) -> str:
    """The key of the words on the button that makes the move."""
    if move == PASS:
        return "pass"
    if view.question is None:
        return "table.go_start"
    if view.question.kind == "city" and target.gain:
        return "table.go_attack" if target.chance else "table.go_take"
    return "table.go_battle" if view.question.kind == "battle" else "table.go_other"


class ActionPanel:
    def __init__(self, kit: Kit, on_click: Callable[[str], object], on_listed: Callable[[str | None], object]) -> None:
        self._kit, self._on_click = kit, on_click
        self._buttons = Buttons(kit, "dy-options", once=False)
        self._list = kit.watch(w.Dropdown(), lambda: on_listed(self._list.value), "dy-target-list", HIDDEN)
        self.widget = kit.box([self._buttons.box, self._list], "dy-column")

    def show(self, targets: Mapping[str, Target], lifted: str | None, suggested: str | None) -> None:
        is_list = len(targets) > MOST_BUTTONS
        choices = []
        for move, target in () if is_list else targets.items():
            classes = "dy-option" + " dy-lifted" * (move == lifted) + " dy-suggested" * (move == suggested)
            label = f"{target.name}\n{' · '.join(filter(None, (target.gain, target.chance)))}".strip()
            choices.append(Choice(label, partial(self._on_click, move), classes, f"{target.name} {target.note}"))
        self._buttons.show(choices)
        if is_list:
            listed = [(f"{target.name}: {target.note}".rstrip(": "), move) for move, target in targets.items()]
            self._kit.set_options(self._list, [(self._kit.say("table.pick_from_list"), None), *listed], lifted)
        reveal(self._list, is_list)
