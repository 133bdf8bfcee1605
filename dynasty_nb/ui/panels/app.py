"""Every panel under one row of tabs: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ...draw.summaries import edition_html
from ...engine.edition import Edition
from ...engine.rules import SWITCHES, Rules
from ...session.session import Session
from ...text import say
from ..kit.buttons import Buttons, Choice
from ..kit.kit import reveal
from ..kit.panel import Panel, Slot
from ..learn.course import LessonPanel
from ..learn.rule_book import RuleBookPanel
from ..table.lobby import Lobby
from ..table.panel import TablePanel
from ..table.replay import ReplayPanel
from .agreement import AgreementPanel
from .dispute import DisputePanel
from .editor import DEFAULT_BOX, EditorPanel
from .lab import DEFAULT_GAMES, LabPanel
from .referee import RefereePanel


class _Disputes(Panel):
    def __init__(self, lang: str) -> None:
        super().__init__(lang, "disputes")
        kit = self._kit
        titles = [(f"{number}. {say(f'setting.{id}', lang)}", id) for number, id in enumerate(SWITCHES, 1)]
        self._chosen, self._slot = kit.watch(w.Dropdown(options=titles), self._open, "dy-long"), Slot(kit)
        kit.body.children = [kit.row(self._chosen, kit.button("next", self._next)), self._slot.box]
        self._open()

    def _next(self) -> None:
        self._chosen.index = (self._chosen.index + 1) % len(SWITCHES)

    def _open(self) -> None:
        self._slot.put(DisputePanel(self._chosen.value, None, self._kit.lang))


class AppPanel(Panel):
    """Every panel under one row of tabs."""

    def __init__(self, lang: str | None) -> None:
        super().__init__(lang, "app")
        kit = self._kit
        lang = kit.lang
        self._makers: dict[str, Callable[[], Panel]] = {
            "learn": lambda: LessonPanel(None, lang, self._first_game),
            "play": lambda: Lobby(lang),
            "rules": lambda: RuleBookPanel(None, None, lang),
            "disputes": lambda: _Disputes(lang),
            "agreement": lambda: AgreementPanel(None, lang),
            "referee": lambda: RefereePanel([""] * 3, None, Edition.default(), lang),
            "editor": lambda: EditorPanel(DEFAULT_BOX, None, lang),
            "lab": lambda: LabPanel(None, Edition.default(), DEFAULT_GAMES, lang),
            "replay": lambda: ReplayPanel(None, (), lang),
        }
        self._pages = {name: Slot(kit) for name in self._makers}
        self._tabs = Buttons(kit, "dy-row", "dy-tabs", once=False)
        kit.body.children = [self._tabs.box, *(slot.box for slot in self._pages.values())]
        # Reloading the page starts a new kernel, so whoever was playing is taken to where they can resume.
        self._open("play" if any(saved.unfinished for saved in kit.workspace.autosaves.recent()[:1]) else "learn")

    def _open(self, name: str) -> None:
        slot = self._pages[name]
        if slot.panel is None:
            slot.put(self._makers[name]())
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

    def _first_game(self) -> None:
        page, session = self._pages["play"], Session.new(3, Rules(), Edition.short(), None, self._kit.lang)
        page.put(TablePanel(session, self._kit.lang, suggest=True, on_new_game=lambda: page.put(Lobby(self._kit.lang))))
        self._open("play")

    def _picture(self) -> str:
        return edition_html(Edition.default(), self._kit.lang)
