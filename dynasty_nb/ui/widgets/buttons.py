"""Buttons that are reused from turn to turn, so that widgets do not pile up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import ipywidgets as w

from ...match.jobs import Callback
from ...workspace import file_watcher
from .tools import HIDDEN, PanelTools, set_visible


def css_classes(base: str, **flags: object) -> str:
    """Returns `base` and a class for each true flag: `css_classes("dy-card", lifted=True)` is "dy-card dy-lifted"."""
    return " ".join([base, *(f"dy-{name.replace('_', '-')}" for name, is_set in flags.items() if is_set)])


class ButtonSpec(NamedTuple):
    """What a button shows and does.

    An empty `tooltip` repeats the label, and None shows none. `once` overrides the group's double-click guard.
    """

    label: str
    action: Callback
    classes: str = ""
    tooltip: str | None = ""
    once: bool | None = None


class ReusableButton:
    """A button whose label and action can be replaced. With `once`, it ignores the second half of a double click."""

    def __init__(self, tools: PanelTools, once: bool, tabbable: bool = True, spec: ButtonSpec | None = None) -> None:
        self._tools = tools
        self._once = once
        self._spec = spec
        traits = _button_traits(spec) | {"tabbable": None if tabbable else False}
        self.widget = tools.make(w.Button, **traits)
        self.widget.on_click(self._on_click)

    def _on_click(self, _: object) -> None:
        with file_watcher.lock:
            if spec := self._spec:
                self._tools.handle_click(spec.action, self._once if spec.once is None else spec.once)

    def ignore_clicks(self) -> None:
        """Disables the action, even for a click that the browser has already sent."""
        self._spec = None

    def show(self, spec: ButtonSpec | None) -> None:
        """Gives the button a new label and action. None hides it and erases its text."""
        self._spec = spec
        with self.widget.hold_sync():
            for trait, value in _button_traits(spec).items():
                setattr(self.widget, trait, value)


def _button_traits(spec: ButtonSpec | None) -> dict[str, object]:
    if spec is None:
        return {"description": " ", "tooltip": "", "_dom_classes": (HIDDEN,)}  # "" would leave the old text
    tip = "" if spec.tooltip is None else spec.tooltip or " ".join(spec.label.split())
    return {"description": spec.label, "tooltip": tip, "_dom_classes": ("dy-button", *spec.classes.split())}


class ButtonGroup:
    """A row or column of reusable buttons, which grows as needed."""

    def __init__(
        self, tools: PanelTools, *classes: str, once: bool = True, tabbable: bool = True, is_private: bool = False
    ) -> None:
        """If it `is_private`, its labels are erased when it is hidden, so that the next player's page has none."""
        self._tools = tools
        self._is_private = is_private
        self._once = once
        self._tabbable = tabbable
        self._buttons: list[ReusableButton] = []
        self.widget = tools.box([], "dy-buttons", *classes, HIDDEN)

    def show(self, specs: Sequence[ButtonSpec]) -> None:
        """Shows one button for each spec, and hides the rest."""
        for at, button in enumerate(self._buttons):
            if specs or self._is_private:
                button.show(specs[at] if at < len(specs) else None)
            else:
                button.ignore_clicks()  # hiding the whole group takes only one message to the browser
        if more := specs[len(self._buttons) :]:
            self._buttons += [ReusableButton(self._tools, self._once, self._tabbable, spec) for spec in more]
            self.widget.children = tuple(button.widget for button in self._buttons)
        set_visible(self.widget, specs)
