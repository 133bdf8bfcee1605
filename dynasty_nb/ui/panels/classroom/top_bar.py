"""The tabs and the choice of language at the top of a class's pages."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...widgets import ButtonGroup, PanelTools
from ..common import choice_buttons, language_buttons


class TopBar:
    """It looks like the app's."""

    def __init__(
        self, tools: PanelTools, on_tab: Callable[[str], object], on_language: Callable[[str], object]
    ) -> None:
        self._tools = tools
        self._on_tab = on_tab
        self._on_language = on_language
        self._title = tools.html("", "dy-class-title")
        self._tabs = ButtonGroup(tools, "dy-places", once=False)
        self._language = ButtonGroup(tools, "dy-app-language", once=False)
        self.widget = tools.box([self._title, self._tabs.widget, self._language.widget], "dy-top", "dy-class-top")

    def show(self, title: str, tabs: Mapping[str, str], chosen: str) -> None:
        """`tabs` has the labels by name."""
        self._title.value = title
        self._tabs.show(choice_buttons(tabs, self._on_tab, "tab", chosen))
        self._language.show(language_buttons(self._tools.lang, self._on_language))
