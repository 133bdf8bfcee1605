"""Every panel under one row of tabs: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.rules import SWITCHES
from ....files.website import website
from ....render.html_repr import edition_html
from ....text import say
from ....workspace.autosaves import Saved
from ...widgets.buttons import Buttons, Choice
from ...widgets.forms import LANGUAGE_NAMES
from ...widgets.panel import Panel, Slot
from ...widgets.tools import reveal
from ..agreement.panel import AgreementPanel
from ..browser_fallbacks import NoLabPanel
from ..course.panel import CoursePanel
from ..dispute.panel import DisputePanel
from ..editor import EditorPanel
from ..lobby.panel import Lobby
from ..my_files.panel import MyFilesPanel
from ..print_kit.panel import printing_panel
from ..referee import RefereePanel
from ..referee.default_score import UNNAMED_PLAYERS
from ..replay.panel import ReplayPanel
from ..rule_book.panel import RuleBookPanel
from ..table.panel import first_session
from .front_page import FrontPage


class _Disputes(Panel):
    def __init__(self, lang: str) -> None:
        super().__init__(lang, "disputes")
        kit = self._kit
        titles = [(f"{number}. {say(f'setting.{id}', lang)}", id) for number, id in enumerate(SWITCHES, 1)]
        self._chosen, self._slot = kit.watch(w.Dropdown(options=titles), self._open, "dy-long"), Slot(kit)
        kit.body.children = [kit.row(self._chosen, kit.button("next", self._next)), self._slot.box]
        self._open()

    def _go_on_from(self, earlier: Self) -> None:
        self._chosen.index = earlier._chosen.index

    def _turn_to(self, part: str) -> None:
        if part in SWITCHES:
            self._chosen.value = part

    def _next(self) -> None:
        self._chosen.index = (self._chosen.index + 1) % len(SWITCHES)

    def _open(self) -> None:
        self._slot.put(DisputePanel(self._chosen.value, None, self._kit.lang))


def _lab(lang: str) -> Panel:
    if site := website():
        return NoLabPanel(site, lang)
    from ..lab import LabPanel  # only now, as it brings pandas and matplotlib

    return LabPanel(None, Edition.default(), None, lang)


class AppPanel(Panel):
    """Every panel under one row of tabs. A tab keeps what was entered in it, also through a change of language."""

    _WHEN_LOST = "lost_in_app"

    def __init__(
        self, lang: str | None, place: str = "home", on_tab: Callable[[str, str], object] | None = None
    ) -> None:
        """It opens at a `place`, as `_go_to` takes one, and tells `on_tab` of each tab and its language."""
        super().__init__(lang, "app")
        kit, self._on_tab = self._kit, on_tab
        box = kit.workspace.clubs_box
        if lang is None:
            kit.lang = kit.preferred().language or kit.lang
        self._makers: dict[str, Callable[[str], Panel]] = {
            "home": lambda lang: FrontPage(lang, self._open, self._resume),
            "learn": lambda lang: CoursePanel(None, lang, self._first_game),
            "play": lambda lang: Lobby(lang, partial(setattr, self._languages, "value")),
            "rules": lambda lang: RuleBookPanel(None, box, lang),
            "disputes": _Disputes,
            "agreement": lambda lang: AgreementPanel(None, lang),
            "referee": lambda lang: RefereePanel(UNNAMED_PLAYERS, None, box or Edition.default(), lang),
            "editor": lambda lang: EditorPanel(None, None, lang),
            "print": lambda lang: printing_panel(Edition.default(), lang),
            "lab": _lab,
            "replay": lambda lang: ReplayPanel(None, (), lang),
            "files": MyFilesPanel,
        }
        self._pages = {name: Slot(kit) for name in self._makers}
        self._tabs = Buttons(kit, "dy-row", "dy-tabs", once=False)
        self._languages = kit.watch(
            w.Dropdown(options=LANGUAGE_NAMES, value=kit.lang), self._translate, "dy-app-language"
        )
        top = kit.box([self._tabs.box, self._languages], "dy-top")
        kit.body.children = [top, *(slot.box for slot in self._pages.values())]
        kit.guarded(partial(self._go_to, place))
        if self._pages[self._current].panel is None:  # it did not open, and the other tabs must be within reach
            self._open("home")

    def _go_to(self, place: str) -> None:
        """A tab, or a part of one: "learn/city", "disputes/raising", "play/first". Any other place is the home."""
        tab, _, part = place.partition("/")
        self._open(tab if tab in self._pages else "home")
        if place == "play/first":
            self._first_game()
        elif part and (panel := self._pages[self._current].panel):
            panel._turn_to(part)

    def _open(self, name: str) -> None:
        slot, lang, self._current = self._pages[name], self._kit.lang, name
        if slot.panel is None or slot.panel._kit.lang != lang:
            panel = self._makers[name](lang)
            if slot.panel is not None:
                panel._kit.guarded(partial(panel._go_on_from, slot.panel))
            slot.put(panel)
        else:
            slot.shown_again()
        for other, page in self._pages.items():
            reveal(page.box, other == name)
        tabs = [(self._kit.say(f"tab_{tab}"), tab) for tab in self._pages]
        self._tabs.show(
            [
                Choice(label, partial(self._open, tab), f"dy-tab-{tab}" + " dy-chosen" * (tab == name))
                for label, tab in tabs
            ]
        )
        if self._on_tab:
            self._on_tab(name, lang)

    def _translate(self) -> None:
        """The other tabs follow when they are opened."""
        self._kit.lang = self._languages.value
        self._kit.stand_alone(self._WHEN_LOST)
        self._open(self._current)
        self._kit.workspace.preferences.change(language=self._kit.lang)

    def _lobby(self) -> Lobby:
        self._open("play")
        lobby = self._pages["play"].panel
        assert isinstance(lobby, Lobby)
        return lobby

    # The lobby tells of a failure, as the tab on which the click was made is hidden by then.

    def _first_game(self) -> None:
        lobby = self._lobby()
        lobby._kit.clicked(lambda: lobby._take_over(first_session(self._kit.lang)), once=False)

    def _resume(self, saved: Saved) -> None:
        lobby = self._lobby()
        lobby._kit.clicked(partial(lobby._resume, saved), once=False)

    def _picture(self) -> str:
        return edition_html(Edition.default(), self._kit.lang)
