"""Every panel under one row of tabs: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

import ipywidgets as w

from ....engine import Edition
from ....render.html import Html
from ....render.html_repr import edition_html
from ....workspace.autosaves import SavedGame
from ...widgets import ButtonGroup, Context, Panel, PanelSlot, set_visible
from ...widgets.forms import LANGUAGE_NAMES
from ...widgets.model import ModelT
from ..common import choice_button
from ..lobby.panel import LobbyPanel
from ..table.match_panel import first_game_match
from .model import AppModel
from .tabs import TABS


class AppPanel(Panel):
    """Every panel under one row of tabs. A tab keeps what was entered in it, also through a change of language."""

    disconnected_message = "lost_in_app"

    def __init__(
        self,
        context: Context,
        model: AppModel,
        place: str | None = None,
        on_tab: Callable[[str, str], object] | None = None,
        uses_preferred_language: bool = False,
    ) -> None:
        """Opens `place` (see `navigate`), or else the model's tab. `on_tab` gets each opened tab and its language."""
        super().__init__(context, "app")
        tools = self.tools
        self._model = model
        self._on_tab = on_tab
        if uses_preferred_language:
            tools.context = replace(context, lang=tools.read_preferences().language or context.lang)
        self._pages = {name: PanelSlot(tools) for name in TABS}
        self._tabs = ButtonGroup(tools, "dy-row", "dy-tabs", once=False)
        self._language_dropdown = w.Dropdown(options=LANGUAGE_NAMES, value=tools.lang)
        tools.on_value_change(self._language_dropdown, self._on_language_change, "dy-app-language")
        top = tools.box([self._tabs.widget, self._language_dropdown], "dy-top")
        tools.body.children = [top, *(slot.container for slot in self._pages.values())]
        tools.run_guarded(partial(self.navigate, place or model.tab))
        if self._pages[model.tab].panel is None:  # it failed to open, so the tab buttons are not shown yet
            self._open_tab("home")

    def keep_model(self, new: ModelT) -> ModelT:
        """The model of the tab that is being opened: the one from its last opening, or else `new`."""
        return cast("ModelT", self._model.tab_models.setdefault(self._model.tab, new))

    def navigate(self, place: str) -> None:
        """Opens a tab or its part: "learn/city", "disputes/raising", "play/first". Any other place is "home"."""
        tab, _, part = place.partition("/")
        self._open_tab(tab if tab in TABS else "home")
        if place == "play/first":
            self._run_in_lobby(lambda lobby: lobby.start_match(first_game_match(self.tools.context)))
        elif part and (panel := self._pages[self._model.tab].panel):
            panel.show_part(part)

    def set_language(self, lang: str) -> None:
        """Changes the language, as if the user had chosen it from the list."""
        self._language_dropdown.value = lang

    def resume(self, saved: SavedGame) -> None:
        """Continues a saved game on the Play tab."""
        self._open_tab("play")
        self._run_in_lobby(lambda lobby: lobby.resume(saved))

    def _run_in_lobby(self, action: Callable[[LobbyPanel], None]) -> None:
        """Runs an action so that the lobby shows any error, as the tab that was clicked is hidden by then."""
        lobby = self._pages["play"].panel
        assert isinstance(lobby, LobbyPanel)
        lobby.tools.handle_click(partial(action, lobby), once=False)

    def _open_tab(self, name: str) -> None:
        tools = self.tools
        slot = self._pages[name]
        self._model.tab = name
        if slot.panel is None or slot.panel.tools.lang != tools.lang:
            slot.put(TABS[name](tools.context, self))
        else:
            slot.notify_shown()
        buttons = []
        for tab, page in self._pages.items():
            set_visible(page.container, tab == name)
            label = tools.say(f"tab_{tab}")
            buttons.append(choice_button(label, partial(self._open_tab, tab), f"dy-tab-{tab}", tab == name))
        self._tabs.show(buttons)
        if self._on_tab:
            self._on_tab(name, tools.lang)

    def _on_language_change(self) -> None:
        """Rebuilds the open tab. The others are rebuilt when they are next opened."""
        tools = self.tools
        tools.context = replace(tools.context, lang=self._language_dropdown.value)
        tools.make_standalone(self.disconnected_message)
        self._open_tab(self._model.tab)
        tools.workspace.preferences.update(language=tools.lang)

    def static_html(self) -> Html:
        """The default edition."""
        return edition_html(Edition.default(), self.tools.lang)
