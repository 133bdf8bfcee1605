"""The rule book, with search and a way into each rule's lesson."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import Self

import ipywidgets as w

from ...draw.pieces import faint, rule_text, text
from ...engine.rules import PathLike, Rules
from ...files.workspace import BoxSource
from ...teach.lessons import lesson_for
from ...text import fill, say
from ...text.rulebook import Entry
from ...text.search import RuleBook
from ..kit.agreed import AgreedRules
from ..kit.buttons import Choice, ReusedButton
from ..kit.panel import Detour, Panel
from .course import LessonPanel


class RuleBookPanel(Panel):
    """Every rule with its standing, and a search."""

    def __init__(self, rules: Rules | PathLike | None, edition: BoxSource, lang: str | None) -> None:
        super().__init__(lang, "rule-book")
        kit = self._kit
        self._agreed, self._edition = AgreedRules(kit, rules), edition
        self._query = kit.watch(w.Text(placeholder=kit.say("search")), self._search, "dy-search")
        self._rows: list[tuple[w.HTML, ReusedButton]] = []
        self._list = kit.box([], "dy-rules-found")
        self._nothing = kit.html("", "dy-nothing")
        notes = kit.html(faint(f"{say('rule.legend', kit.lang)} {say('rule.credit', kit.lang)}"))
        self._detour = Detour(kit, kit.box([self._query, self._nothing, self._list, notes], "dy-column"))
        kit.body.children = [self._agreed.widget, self._detour.widget]
        kit.follow(self._catch_up, *self._agreed.sources, *kit.workspace.files_behind(edition))

    def _go_on_from(self, earlier: Self) -> None:
        self._query.value = earlier._query.value

    def _catch_up(self) -> None:
        rules = Rules()  # for an agreement that does not open, which is said above them
        try:
            rules = self._agreed.read()
        finally:
            self._open_book(rules)

    def _open_book(self, rules: Rules) -> None:
        kit = self._kit
        self._book = RuleBook(kit.workspace.edition(self._edition), rules, kit.lang)
        added = [
            (kit.html("", "dy-rule-text"), ReusedButton(kit, once=True)) for _ in self._book.entries[len(self._rows) :]
        ]
        self._rows += added
        self._list.children += tuple(part for words, link in added for part in (words, link.widget))
        self._search()

    def _worded(self, entry: Entry) -> str:
        return f"<b>{text(entry.title)}.</b> {rule_text(entry, self._kit.lang)}"

    def _search(self) -> None:
        found = self._book.search(self._query.value)
        self._nothing.value = "" if found else text(self._kit.say("nothing_found"))
        for (words, link), entry in zip_longest(self._rows, found):
            words.value = self._worded(entry) if entry else ""
            link.show(self._link(entry) if entry else None)

    def _link(self, entry: Entry) -> Choice | None:
        if (lesson := lesson_for(entry.id)) is None:
            return None
        label = self._kit.say("open_lesson", title=fill(lesson.title, self._kit.lang))
        return Choice(label, partial(self._open_lesson, lesson.id), "dy-lesson-link dy-wide")

    def _open_lesson(self, id: str) -> None:
        self._detour.put(LessonPanel(id, self._kit.lang))

    def _picture(self) -> str:
        rules = "".join(f"<p>{self._worded(entry)}</p>" for entry in self._book.entries)
        return rules + faint(say("rule.legend", self._kit.lang))
