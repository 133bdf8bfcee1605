"""One line of a list, with its buttons."""

from __future__ import annotations

from ....render.html import Html
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, set_visible
from ...widgets.tools import expire_pending_clicks


class Row:
    """It is hidden while it has no text."""

    def __init__(self, tools: PanelTools) -> None:
        self.text = tools.html("", "dy-holder")
        self.buttons = ButtonGroup(tools, "dy-row", once=False)
        self.widget = tools.box([self.text, self.buttons.widget], "dy-room-row")
        self._subject: object = None

    def show(self, subject: object, text: Html, buttons: list[ButtonSpec]) -> None:
        """A click that was meant for another `subject` is ignored."""
        if subject != self._subject:
            self._subject = subject
            expire_pending_clicks(self.buttons.widget)
        self.text.value = text
        self.buttons.show(buttons)
        set_visible(self.widget, text)
