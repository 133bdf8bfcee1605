"""Widgets and messages that several panels use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import ipywidgets as w

from ...match.jobs import Callback
from ..widgets import ButtonSpec, PanelTools
from ..widgets.forms import LANGUAGE_NAMES


def choice_button(label: str, action: Callback, classes: str, is_chosen: bool, tooltip: str = "") -> ButtonSpec:
    """A button that is highlighted while it is the chosen one."""
    return ButtonSpec(label, action, f"{classes} dy-chosen" if is_chosen else classes, tooltip)


def choice_buttons(
    labels: Mapping[str, str], choose: Callable[[str], object], name: str, chosen: str | None
) -> list[ButtonSpec]:
    """A `choice_button` for each key of `labels`, with the class `dy-<name>-<key>`. A click calls `choose(key)`."""
    return [
        choice_button(label, partial(choose, key), f"dy-{name}-{key}", key == chosen) for key, label in labels.items()
    ]


def language_buttons(current: str, choose: Callable[[str], object]) -> list[ButtonSpec]:
    """A short button for each other language, for a top bar."""
    return [
        ButtonSpec(lang.upper(), partial(choose, lang), f"dy-to-{lang}", name)
        for name, lang in LANGUAGE_NAMES.items()
        if lang != current
    ]


def _name_inputs(widget: w.Widget, name: str) -> None:
    if isinstance(widget, w.ValueWidget) and not isinstance(widget, w.HTML) and not widget.tooltip:
        widget.tooltip = name
    for child in getattr(widget, "children", ()):
        _name_inputs(child, name)


def field_grid(tools: PanelTools, controls: dict[str, w.Widget], *classes: str) -> w.Box:
    """A label beside each control. `controls` is keyed by the labels' message keys.

    An input with no name of its own takes its label's, for screen readers.
    """
    for key, control in controls.items():
        _name_inputs(control, tools.say(key))
    cells = (cell for key, control in controls.items() for cell in (tools.label(key), control))
    return tools.box(cells, "dy-fields", *classes)


def saved_message(tools: PanelTools, path: Path, backup: Path | None) -> str:
    """Says where a file was written, and names the backup of the file that it replaced."""
    # The website's user sees no folders.
    saved = tools.say("saved_in_browser", file=path.name) if tools.workspace.site else tools.say("saved", path=path)
    return f"{saved}. {tools.say('editor.backup', file=backup.name)}" if backup else saved
