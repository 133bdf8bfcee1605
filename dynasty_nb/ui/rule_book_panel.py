"""The rule book, with search and a way into each rule's lesson."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ..draw.pieces import faint, rule_text, text
from ..engine.setup import Setup
from ..teach.lessons import lesson_for
from ..teach.search import RuleBook
from ..text import fill, say
from ..text.rulebook import Entry
from .buttons import Buttons, Choice
from .lesson_panel import LessonPanel
from .panel import Detour, Panel, reveal


class RuleBookPanel(Panel):
    def __init__(self, setup: Setup, lang: str | None) -> None:
        super().__init__(lang, "rule-book")
        self._book = RuleBook(setup, self._lang)
        self._query = self._watch(w.Text(placeholder=self._say("search")), self._search, "dy-search")
        self._rows = [(self._html("", "dy-rule-text"), Buttons(self, "dy-row")) for _ in self._book.entries]
        self._list = self._box(
            [self._box([words, link.box], "dy-rule") for words, link in self._rows], "dy-rules-found"
        )
        self._nothing = self._html("", "dy-nothing")
        notes = self._html(faint(f"{say('rule.legend', self._lang)} {say('rule.credit', self._lang)}"))
        self._detour = Detour(self, self._box([self._query, self._nothing, self._list, notes], "dy-column"))
        self._body.children = [self._detour.widget]
        self._search()

    def _worded(self, entry: Entry) -> str:
        return f"<b>{text(entry.title)}.</b> {rule_text(entry, self._lang)}"

    def _search(self) -> None:
        found = self._book.search(self._query.value)
        self._nothing.value = "" if found else text(self._say("nothing_found"))
        for (words, link), entry in zip(self._rows, found, strict=False):
            words.value, links = self._worded(entry), []
            if lesson := lesson_for(entry.id):
                label = self._say("open_lesson", title=fill(lesson.title, self._lang))
                links.append(Choice(label, partial(self._open_lesson, lesson.id), "dy-lesson-link dy-wide"))
            link.show(links)
        for at, row in enumerate(self._list.children):
            reveal(row, at < len(found))

    def _open_lesson(self, id: str) -> None:
        self._detour.put(LessonPanel(id, self._lang))

    def _picture(self) -> str:
        rules = "".join(f"<p>{self._worded(entry)}</p>" for entry in self._book.entries)
        return rules + faint(say("rule.legend", self._lang))
