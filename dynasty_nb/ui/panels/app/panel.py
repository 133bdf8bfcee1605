"""Every panel in four places: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from ....engine import Edition
from ....render.html import Html, tag
from ....render.html_repr import edition_html
from ....workspace import file_watcher
from ....workspace.autosaves import SavedGame
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, PanelSlot, set_visible
from ...widgets.model import ModelT
from ..common import choice_button, choice_buttons, language_buttons
from ..lobby.panel import LobbyPanel
from ..table.match_panel import first_game_match
from .model import AppModel
from .tabs import PLACES, TABS, listed_tabs


def _find_place(tab: str) -> str | None:
    return next((place for place, tabs in PLACES.items() if tab in tabs), None)


class AppPanel(Panel):
    """Every panel, as the tabs of four places. A tab keeps what was entered, also when the language changes."""

    def __init__(
        self, context: Context, model: AppModel, route: str | None = None, uses_preferred_language: bool = False
    ) -> None:
        """Opens `route` (see `navigate`), or else the model's tab."""
        super().__init__(context, "app")
        tools = self.tools
        self._model = model
        if uses_preferred_language:
            tools.context = replace(context, lang=tools.read_preferences().language or context.lang)
        self._pages = {name: PanelSlot(tools) for name in TABS}
        self._home_button = ButtonGroup(tools, once=False)
        self._place_buttons = ButtonGroup(tools, "dy-places", once=False)
        self._language_button = ButtonGroup(tools, "dy-app-language", once=False)
        self._tab_buttons = ButtonGroup(tools, "dy-tabs", once=False)
        groups = (self._home_button, self._place_buttons, self._language_button, self._tab_buttons)
        top = tools.box([group.widget for group in groups], "dy-top")
        self._heading = tools.html("", "dy-spoken")
        tools.body.children = [top, self._heading, *(slot.container for slot in self._pages.values())]
        tools.run_guarded(partial(self.navigate, route or model.tab))

    @property
    def route(self) -> str:
        """The route that leads back to the open tab."""
        return self._model.tab

    @property
    def title(self) -> str:
        """A title for the browser's tab and history."""
        name = self.tools.say("app_title")
        return name if self.route == "home" else f"{self.tools.say(f'tab_{self.route}')} · {name}"

    def keep_model(self, new: ModelT) -> ModelT:
        """The model of the tab that is being opened: the one from its last opening, or else `new`."""
        return cast("ModelT", self._model.tab_models.setdefault(self._model.tab, new))

    def navigate(self, route: str) -> None:
        """Opens a place, a tab or a tab's part: "workshop", "referee", "learn/city". Any other route is "home"."""
        name, _, part = route.partition("/")
        if name in PLACES and name not in TABS:
            self._open_place(name)
        else:
            self._open_tab(name if name in TABS else "home")
        if route == "play/first":
            self._run_in_lobby(lambda lobby: lobby.start_match(first_game_match(self.tools.context)))
        elif part and (panel := self._pages[self._model.tab].panel):
            panel.show_part(part)

    def set_language(self, lang: str) -> None:
        """Rebuilds the open tab in this language, and remembers the choice. The others are rebuilt when next opened."""
        tools = self.tools
        if lang != tools.lang:
            tools.context = replace(tools.context, lang=lang)
            tools.make_standalone(self.disconnected_message)
            self._open_tab(self._model.tab)
            tools.workspace.preferences.update(language=lang)

    def resume(self, saved: SavedGame) -> None:
        """Continues a saved game on the Play tab."""
        self._open_tab("play")
        self._run_in_lobby(lambda lobby: lobby.resume(saved))

    def return_to_room(self) -> None:
        """Shows the host's last room on the Play tab. No route does this, as following a link must not open a port."""
        self._open_tab("play")
        self._run_in_lobby(lambda lobby: lobby.open_room(None))

    def _run_in_lobby(self, action: Callable[[LobbyPanel], None]) -> None:
        """Runs an action so that the lobby shows any error, as the tab that was clicked is hidden by then."""
        lobby = self._pages["play"].panel
        assert isinstance(lobby, LobbyPanel)
        lobby.tools.handle_click(partial(action, lobby), once=False)

    def _open_place(self, place: str) -> None:
        self._open_tab(self._model.last_tabs.get(place, PLACES[place][0]))

    def _open_tab(self, name: str) -> None:
        tools = self.tools
        slot = self._pages[name]
        self._model.tab = name
        for tab, page in self._pages.items():
            set_visible(page.container, tab == name)
            if page.panel:
                page.panel.tools.is_shown = tab == name
        place = _find_place(name)
        if place and name in listed_tabs(place, tools.context):
            self._model.last_tabs[place] = name
        self._show_navigation(place)  # first, so that the other tabs can be reached even if this one fails to open
        if slot.panel is None or slot.panel.tools.lang != tools.lang:
            slot.put(TABS[name](tools.context, self))
        else:
            file_watcher.notify_listeners()
            slot.notify_shown()

    def _show_navigation(self, open_place: str | None) -> None:
        tools = self.tools
        tab = self._model.tab
        self._heading.value = "" if tab == "home" else tag("h1", tools.say(f"tab_{tab}"))  # the front page has its own
        self._home_button.show([self._tab_button("home", tab == "home")._replace(label=tools.say("app_title"))])
        places = {place: tools.say(f"place_{place}") for place in PLACES}
        self._place_buttons.show(choice_buttons(places, self._open_place, "place", open_place))
        tabs = listed_tabs(open_place, tools.context) if open_place else []
        self._tab_buttons.show([self._tab_button(name, name == tab) for name in tabs])
        self._language_button.show(language_buttons(tools.lang, self.set_language))

    def _tab_button(self, tab: str, is_open: bool) -> ButtonSpec:
        label = self.tools.say(f"tab_{tab}")
        return choice_button(label, partial(self._open_tab, tab), f"dy-tab-{tab}", is_open, label)

    def static_html(self) -> Html:
        """The default edition."""
        return edition_html(Edition.default(), self.tools.lang)
