"""A question that is asked before a file is deleted or replaced."""

from __future__ import annotations

from ....render.html import tag
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible


class Confirmation:
    """Shows one question at a time."""

    def __init__(self, tools: PanelTools) -> None:
        self._text = tools.html()
        self._buttons = ButtonGroup(tools, "dy-row")
        parts = [self._text, self._buttons.widget]
        self.widget = tools.box(parts, "dy-column", "dy-warning", "dy-file-question", "dy-in-view", HIDDEN)

    def ask(self, question: str, yes: ButtonSpec, no: ButtonSpec) -> None:
        """Shows the question. The buttons' actions must `clear` it."""
        self._text.value = tag("div", question, role="status")
        self._buttons.show([yes, no._replace(classes=f"{no.classes} dy-primary")])
        set_visible(self.widget, True)

    def clear(self) -> None:
        """Hides the question."""
        self._buttons.show([])
        set_visible(self.widget, False)
