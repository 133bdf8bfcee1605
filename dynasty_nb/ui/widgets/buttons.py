"""Buttons that are reused from turn to turn, so that widgets do not pile up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import ipywidgets as w

from ...match.jobs import Action
from ...workspace import file_watcher
from .tools import HIDDEN, Kit, reveal


class Choice(NamedTuple):
    """The `tip` is the label unless it is given, or None. `once` overrides its row's guard against double clicks."""

    label: str
    action: Action
    classes: str = ""
    tip: str | None = ""
    once: bool | None = None


class ReusedButton:
    def __init__(self, kit: Kit, once: bool, tabbable: bool = True, choice: Choice | None = None) -> None:
        self._kit, self._once, self._choice = kit, once, choice
        shared = {"layout": kit.layout, "style": kit.button_style, "tabbable": None if tabbable else False}
        self._look = _look(choice)
        self.widget = w.Button(**shared, **self._look)
        self.widget.on_click(self._click)

    def _click(self, _: object) -> None:
        with file_watcher.lock:
            if choice := self._choice:
                self._kit.clicked(choice.action, self._once if choice.once is None else choice.once)

    def disarm(self) -> None:
        """A click that is already on its way will do nothing."""
        self._choice = None

    def show(self, choice: Choice | None) -> None:
        """None hides it, and wipes its words."""
        shown, self._look, self._choice = self._look, _look(choice), choice
        if (look := self._look) != shown:
            with self.widget.hold_sync():
                for trait, value in look.items():
                    setattr(self.widget, trait, value)


def _look(choice: Choice | None) -> dict[str, object]:
    if choice is None:
        return {"description": " ", "tooltip": "", "_dom_classes": (HIDDEN,)}  # "" would leave the old text
    tip = "" if choice.tip is None else choice.tip or " ".join(choice.label.split())
    return {"description": choice.label, "tooltip": tip, "_dom_classes": ("dy-button", *choice.classes.split())}


class Buttons:
    def __init__(self, kit: Kit, *classes: str, once: bool = True, tabbable: bool = True) -> None:
        self._kit, self._once, self._tabbable = kit, once, tabbable
        self._buttons: list[ReusedButton] = []
        self.box = kit.box([], "dy-buttons", *classes, HIDDEN)

    def show(self, choices: Sequence[Choice]) -> None:
        for at, button in enumerate(self._buttons):
            if choices:
                button.show(choices[at] if at < len(choices) else None)
            else:
                button.disarm()  # hiding their box is one message for them all
        if more := choices[len(self._buttons) :]:
            self._buttons += [ReusedButton(self._kit, self._once, self._tabbable, choice) for choice in more]
            self.box.children = tuple(button.widget for button in self._buttons)
        reveal(self.box, choices)
