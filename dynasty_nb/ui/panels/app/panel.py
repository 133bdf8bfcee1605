"""Every panel under one row of tabs: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.rules import SWITCHES
from ....files.website import current_website
from ....render.html_repr import edition_html
from ....text import say
from ....workspace.autosaves import SavedGame
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.forms import LANGUAGE_NAMES
from ...widgets.panel import Panel, PanelSlot
from ...widgets.tools import set_visible
from ..agreement.panel import AgreementPanel
from ..browser_fallbacks import LabUnavailablePanel
from ..course.panel import CoursePanel
from ..dispute.panel import DisputePanel
from ..editor import EditorPanel
from ..lobby.panel import LobbyPanel
from ..my_files.panel import MyFilesPanel
from ..print_kit.panel import make_print_panel
from ..referee import RefereePanel
from ..referee.default_score import UNNAMED_PLAYERS
from ..replay.panel import ReplayPanel
from ..rule_book.panel import RuleBookPanel
from ..table.panel import first_game_session
from .front_page import FrontPage


class _DisputesPanel(Panel):
    def __init__(self, lang: str) -> None:
        super().__init__(lang, "disputes")
        tools = self._tools
        titles = [(f"{number}. {say(f'setting.{id}', lang)}", id) for number, id in enumerate(SWITCHES, 1)]
        self._dropdown = tools.on_value_change(w.Dropdown(options=titles), self._show_selected, "dy-long")
        self._slot = PanelSlot(tools)
        tools.body.children = [tools.row(self._dropdown, tools.button("next", self._show_next)), self._slot.container]
        self._show_selected()

    def _go_on_from(self, earlier: Self) -> None:
        self._dropdown.index = earlier._dropdown.index

    def _turn_to(self, part: str) -> None:
        if part in SWITCHES:
            self._dropdown.value = part

    def _show_next(self) -> None:
        self._dropdown.index = (self._dropdown.index + 1) % len(SWITCHES)

    def _show_selected(self) -> None:
        self._slot.put(DisputePanel(self._dropdown.value, None, self._tools.lang))


def _make_lab_panel(lang: str) -> Panel:
    if site := current_website():
        return LabUnavailablePanel(site, lang)
    from ..lab import LabPanel  # only now, as it brings pandas and matplotlib

    return LabPanel(None, Edition.default(), None, lang)


class AppPanel(Panel):
    """Every panel under one row of tabs. A tab keeps what was entered in it, also through a change of language."""

    _DISCONNECTED_MESSAGE = "lost_in_app"

    def __init__(
        self, lang: str | None, place: str = "home", on_tab: Callable[[str, str], object] | None = None
    ) -> None:
        """It opens at a `place`, as `_navigate` takes one, and tells `on_tab` of each tab and its language."""
        super().__init__(lang, "app")
        tools = self._tools
        self._on_tab = on_tab
        box = tools.workspace.club_edition
        if lang is None:
            tools.lang = tools.read_preferences().language or tools.lang
        self._panel_factories: dict[str, Callable[[str], Panel]] = {
            "home": lambda lang: FrontPage(lang, self._open_tab, self._resume),
            "learn": lambda lang: CoursePanel(None, lang, self._start_first_game),
            "play": lambda lang: LobbyPanel(lang, partial(setattr, self._language_dropdown, "value")),
            "rules": lambda lang: RuleBookPanel(None, box, lang),
            "disputes": _DisputesPanel,
            "agreement": lambda lang: AgreementPanel(None, lang),
            "referee": lambda lang: RefereePanel(UNNAMED_PLAYERS, None, box or Edition.default(), lang),
            "editor": lambda lang: EditorPanel(None, None, lang),
            "print": lambda lang: make_print_panel(Edition.default(), lang),
            "lab": _make_lab_panel,
            "replay": lambda lang: ReplayPanel(None, (), lang),
            "files": MyFilesPanel,
        }
        self._pages = {name: PanelSlot(tools) for name in self._panel_factories}
        self._tabs = ButtonGroup(tools, "dy-row", "dy-tabs", once=False)
        self._language_dropdown = tools.on_value_change(
            w.Dropdown(options=LANGUAGE_NAMES, value=tools.lang), self._on_language_change, "dy-app-language"
        )
        top = tools.box([self._tabs.widget, self._language_dropdown], "dy-top")
        tools.body.children = [top, *(slot.container for slot in self._pages.values())]
        tools.run_guarded(partial(self._navigate, place))
        if self._pages[self._current_tab].panel is None:  # it did not open, and the other tabs must be within reach
            self._open_tab("home")

    def _navigate(self, place: str) -> None:
        """A tab, or a part of one: "learn/city", "disputes/raising", "play/first". Any other place is the home."""
        tab, _, part = place.partition("/")
        self._open_tab(tab if tab in self._pages else "home")
        if place == "play/first":
            self._start_first_game()
        elif part and (panel := self._pages[self._current_tab].panel):
            panel._turn_to(part)

    def _open_tab(self, name: str) -> None:
        slot = self._pages[name]
        lang = self._tools.lang
        self._current_tab = name
        if slot.panel is None or slot.panel._tools.lang != lang:
            panel = self._panel_factories[name](lang)
            if slot.panel is not None:
                panel._tools.run_guarded(partial(panel._go_on_from, slot.panel))
            slot.put(panel)
        else:
            slot.notify_shown()
        for other, page in self._pages.items():
            set_visible(page.container, other == name)
        tabs = [(self._tools.say(f"tab_{tab}"), tab) for tab in self._pages]
        self._tabs.show(
            [
                ButtonSpec(label, partial(self._open_tab, tab), f"dy-tab-{tab}" + " dy-chosen" * (tab == name))
                for label, tab in tabs
            ]
        )
        if self._on_tab:
            self._on_tab(name, lang)

    def _on_language_change(self) -> None:
        """The other tabs follow when they are opened."""
        self._tools.lang = self._language_dropdown.value
        self._tools.make_standalone(self._DISCONNECTED_MESSAGE)
        self._open_tab(self._current_tab)
        self._tools.workspace.preferences.update(language=self._tools.lang)

    def _lobby(self) -> LobbyPanel:
        self._open_tab("play")
        lobby = self._pages["play"].panel
        assert isinstance(lobby, LobbyPanel)
        return lobby

    # The lobby tells of a failure, as the tab on which the click was made is hidden by then.

    def _start_first_game(self) -> None:
        lobby = self._lobby()
        lobby._tools.handle_click(lambda: lobby._adopt_session(first_game_session(self._tools.lang)), once=False)

    def _resume(self, saved: SavedGame) -> None:
        lobby = self._lobby()
        lobby._tools.handle_click(partial(lobby._resume, saved), once=False)

    def _picture(self) -> str:
        return edition_html(Edition.default(), self._tools.lang)
