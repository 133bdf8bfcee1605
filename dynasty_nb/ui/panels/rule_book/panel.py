"""The rule book, with direct answers, a search and a way into each rule's lesson."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import Self

import ipywidgets as w

from ....engine.rules import PathLike, Rules
from ....render.fragments import clauses_html, faint, rule_text, text
from ....teach.tutorial.lessons import Lesson, lesson_for
from ....text import fill, say
from ....text.rulebook import Answer, Entry
from ....text.search import RuleBook
from ....workspace import BoxSource
from ...widgets.buttons import Choice, ReusedButton
from ...widgets.panel import Detour, Panel
from ...widgets.rules_source import AgreedRules
from ..course.lesson import LessonPanel


def _answer_html(answer: Answer, lang: str) -> str:
    opening = f"{answer.verdict} {answer.lead}".strip()
    words = (f"<b>{text(opening)}</b> " if opening else "") + clauses_html(answer.clauses, lang)
    if answer.is_exact:
        return f"<div><i>{text(answer.question)}</i> {words}</div>"
    return f"<div>{words}</div><div>{faint(say('rule.nearest', lang, question=answer.question))}</div>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{text(summary)}</summary>{body}</details>"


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

    def _row(self, entry: Entry) -> str:
        """The answer to what was asked, if there is one; then the rule, and all that people ask of it."""
        lang, asked = self._kit.lang, self._book.answers.get(entry.id, [])
        direct = f'<div class="dy-direct">{_answer_html(entry.answer, lang)}</div>' if entry.answer else ""
        summary, others = self._kit.say("people_ask", count=len(asked)), (_answer_html(each, lang) for each in asked)
        return direct + self._worded(entry) + (_folded(summary, "".join(others)) if asked else "")

    def _search(self) -> None:
        found = self._book.search(self._query.value)
        self._nothing.value = "" if found else text(self._kit.say("nothing_found"))
        for (words, link), entry in zip_longest(self._rows, found):
            words.value = self._row(entry) if entry else ""
            link.show(self._link(entry) if entry else None)

    def _link(self, entry: Entry) -> Choice | None:
        if (lesson := lesson_for(entry.id)) is None:
            return None
        key = "learn.default_lesson" if self._changed_in(lesson) else "open_lesson"
        label = self._kit.say(key, title=fill(lesson.title, self._kit.lang))
        return Choice(label, partial(self._open_lesson, lesson), "dy-lesson-link dy-wide")

    def _changed_in(self, lesson: Lesson) -> list[str]:
        return [entry.title for entry in self._book.entries if entry.id in lesson.teaches and entry.is_changed]

    def _open_lesson(self, lesson: Lesson) -> None:
        changed = self._changed_in(lesson)
        caveat = self._kit.say("learn.teaches_default", titles=changed) if changed else ""
        self._detour.put(LessonPanel([lesson], self._kit.lang, caveat=caveat))

    def _picture(self) -> str:
        rules = "".join(f"<p>{self._worded(entry)}</p>" for entry in self._book.entries)
        return rules + faint(say("rule.legend", self._kit.lang))
