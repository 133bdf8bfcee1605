"""Rows of buttons that are reused from turn to turn, so that widgets do not pile up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import ipywidgets as w

from ...files.workspace import changes
from ...session.background import Action
from .kit import HIDDEN, Kit


class Choice(NamedTuple):
    label: str
    action: Action | None
    classes: str = ""
    tip: str = ""


def _look(choice: Choice) -> tuple[object, ...]:
    return choice.label, choice.classes, choice.tip, choice.action is None


class Buttons:
    def __init__(self, kit: Kit, *classes: str, once: bool = True, own_layouts: bool = False) -> None:
        self._kit, self._once, self._own_layouts = kit, once, own_layouts
        self._choices: Sequence[Choice] = ()
        self.box = kit.box([], *classes)

    def _new_button(self, at: int) -> w.Button:
        def click(_: object) -> None:
            with changes.lock:
                if at < len(self._choices) and (action := self._choices[at].action):
                    kit.clicked(action, self._once)

        kit = self._kit
        layout = w.Layout() if self._own_layouts else kit.layout
        button = w.Button(layout=layout, style=kit.button_style, _dom_classes=(HIDDEN,))
        button.on_click(click)
        return button

    def show(self, choices: Sequence[Choice]) -> None:
        shown, self._choices = self._choices, choices
        self.box.children += tuple(self._new_button(at) for at in range(len(self.box.children), len(choices)))
        for at, button in enumerate(self.box.children[: max(len(shown), len(choices))]):
            choice = choices[at] if at < len(choices) else Choice("", None, HIDDEN)
            if at < len(shown) and _look(shown[at]) == _look(choice):
                continue
            with button.hold_sync():
                button.description = choice.label or " "  # an empty one would leave the old text
                button.tooltip = choice.tip or " ".join(choice.label.split())
                button._dom_classes = ("dy-button", *choice.classes.split(), *("dy-idle",) * (choice.action is None))
