"""Buttons that are reused from turn to turn, so that widgets do not pile up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import ipywidgets as w

from ...match.jobs import Callback
from ...workspace import file_watcher
from .tools import HIDDEN, PanelTools, set_visible


class ButtonSpec(NamedTuple):
    """`tooltip` defaults to the label; None hides it. `once` overrides its row's guard against double clicks."""

    label: str
    action: Callback
    classes: str = ""
    tooltip: str | None = ""
    once: bool | None = None


class ReusableButton:
    def __init__(self, tools: PanelTools, once: bool, tabbable: bool = True, choice: ButtonSpec | None = None) -> None:
        self._tools = tools
        self._once = once
        self._spec = choice
        shared = {"layout": tools.layout, "style": tools.button_style, "tabbable": None if tabbable else False}
        self._button_state = _button_traits(choice)
        self.widget = w.Button(**shared, **self._button_state)
        self.widget.on_click(self._on_click)

    def _on_click(self, _: object) -> None:
        with file_watcher.lock:
            if choice := self._spec:
                self._tools.handle_click(choice.action, self._once if choice.once is None else choice.once)

    def ignore_clicks(self) -> None:
        """A click that is already on its way will do nothing."""
        self._spec = None

    def show(self, choice: ButtonSpec | None) -> None:
        """None hides it, and wipes its words."""
        shown = self._button_state
        self._button_state = _button_traits(choice)
        self._spec = choice
        if (look := self._button_state) != shown:
            with self.widget.hold_sync():
                for trait, value in look.items():
                    setattr(self.widget, trait, value)


def _button_traits(choice: ButtonSpec | None) -> dict[str, object]:
    if choice is None:
        return {"description": " ", "tooltip": "", "_dom_classes": (HIDDEN,)}  # "" would leave the old text
    tip = "" if choice.tooltip is None else choice.tooltip or " ".join(choice.label.split())
    return {"description": choice.label, "tooltip": tip, "_dom_classes": ("dy-button", *choice.classes.split())}


class ButtonGroup:
    def __init__(self, tools: PanelTools, *classes: str, once: bool = True, tabbable: bool = True) -> None:
        self._tools = tools
        self._once = once
        self._tabbable = tabbable
        self._buttons: list[ReusableButton] = []
        self.widget = tools.box([], "dy-buttons", *classes, HIDDEN)

    def show(self, choices: Sequence[ButtonSpec]) -> None:
        for at, button in enumerate(self._buttons):
            if choices:
                button.show(choices[at] if at < len(choices) else None)
            else:
                button.ignore_clicks()  # hiding their box is one message for them all
        if more := choices[len(self._buttons) :]:
            self._buttons += [ReusableButton(self._tools, self._once, self._tabbable, choice) for choice in more]
            self.widget.children = tuple(button.widget for button in self._buttons)
        set_visible(self.widget, choices)
