"""Every panel under one row of tabs: what `dynasty app` serves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ..draw.summaries import edition_html
from ..engine.edition import Edition
from ..engine.rules import SWITCHES, Rules
from ..text import say
from . import agreement, dispute, editor, lab, referee, replay, rule_book
from .agreement_file import AgreementFile
from .autosave import recent_saves
from .buttons import Buttons, Choice
from .lesson_panel import LessonPanel
from .lobby import Lobby
from .panel import Panel, Slot, reveal
from .sitting import Sitting
from .table import TablePanel


class _Disputes(Panel):
    def __init__(self, lang: str) -> None:
        super().__init__(lang, "disputes")
        titles = [(f"{number}. {say(f'setting.{id}', lang)}", id) for number, id in enumerate(SWITCHES, 1)]
        self._chosen, self._slot = self._watch(w.Dropdown(options=titles), self._open, "dy-long"), Slot(self)
        self._body.children = [self._row(self._chosen, self._button("next", self._next)), self._slot.box]
        self._open()

    def _next(self) -> None:
        self._chosen.index = (self._chosen.index + 1) % len(SWITCHES)

    def _open(self) -> None:
        self._slot.put(dispute(self._chosen.value, lang=self._lang))


class AppPanel(Panel):
    def __init__(self, lang: str | None) -> None:
        super().__init__(lang, "app")
        lang = self._lang
        self._makers: dict[str, Callable[[], Panel]] = {
            "learn": lambda: LessonPanel(None, lang, self._first_game),
            "play": lambda: Lobby(lang),
            "rules": lambda: rule_book(AgreementFile.at(None).rules, lang=lang),
            "disputes": lambda: _Disputes(lang),
            "agreement": lambda: agreement(lang=lang),
            "referee": lambda: referee(lang=lang),
            "editor": lambda: editor(lang=lang),
            "lab": lambda: lab(lang=lang),
            "replay": lambda: replay(lang=lang),
        }
        self._pages = {name: Slot(self) for name in self._makers}
        self._tabs = Buttons(self, "dy-row", "dy-tabs", once=False)
        self._body.children = [self._tabs.box, *(slot.box for slot in self._pages.values())]
        # Reloading the page starts a new kernel, so whoever was playing is taken to where they can resume.
        self._open("play" if any(saved.unfinished for saved in recent_saves()[:1]) else "learn")

    def _open(self, name: str) -> None:
        slot = self._pages[name]
        # The other pages may have saved an agreement, a box or a game since; these ones keep no work of their own.
        if slot.panel is None or name == "rules" or (isinstance(slot.panel, Lobby) and slot.panel.game is None):
            slot.put(self._makers[name]())
        if slot.panel is not None:
            slot.panel._guarded(slot.panel._shown_again)
        for other, page in self._pages.items():
            reveal(page.box, other == name)
        tabs = [(self._say(f"tab_{tab}"), tab) for tab in self._pages]
        self._tabs.show(
            [
                Choice(label, partial(self._open, tab), f"dy-tab-{tab}" + " dy-chosen" * (tab == name))
                for label, tab in tabs
            ]
        )

    def _first_game(self) -> None:
        page, sitting = self._pages["play"], Sitting.new(3, Rules(), Edition.short(), None, self._lang)
        page.put(TablePanel(sitting, self._lang, suggest=True, on_new_game=lambda: page.put(Lobby(self._lang))))
        self._open("play")

    def _picture(self) -> str:
        return edition_html(Edition.default(), self._lang)
