"""HTML that a notebook never stores, even if it is told to save its widgets' state."""

from __future__ import annotations

from ...render.html import Html
from .browser_script import BrowserScript
from .tools import PanelTools


class UnsavedHtml:
    """In a notebook, the `widget` gets its content in a message, and not as a part of its state."""

    def __init__(self, tools: PanelTools, *classes: str) -> None:
        self._in_notebook = tools.context.in_notebook
        self._content = Html()
        if self._in_notebook:
            self.widget = tools.make(BrowserScript, *classes, job="unsaved_html")
            self.widget.on_msg(lambda *_: self.widget.send(self._content))
        else:
            self.widget = tools.html("", *classes)

    def show(self, content: Html) -> None:
        """Replaces the content."""
        if content != self._content:
            self._content = content
            if self._in_notebook:
                self.widget.send(content)
            else:
                self.widget.value = content
