"""The rule book, with a search, direct answers to questions, and a link from each rule to its lesson."""

from __future__ import annotations

from itertools import zip_longest

import ipywidgets as w

from ....engine import Rules
from ....render.html import Html, join, tag
from ....render.html_fragments import clauses_html, details_html, muted_html, rule_entry_html, titled_html
from ....teach.tutorial.lessons import Lesson, find_lesson_for_rule
from ....text import fill_template, say
from ....text.rulebook import Answer, RuleEntry
from ....text.search import RuleBook
from ...widgets import ButtonSpec, Context, Panel, RulesSource, SubpageSlot, set_visible
from ...widgets.buttons import ReusableButton
from ..course.lesson import LessonPanel
from ..course.model import LessonModel
from .advice import advice_html
from .model import RuleBookModel


def _answer_html(answer: Answer, lang: str) -> Html:
    opening = f"{answer.verdict} {answer.lead}".strip()
    text = (join(tag("b", opening), " ") if opening else "") + clauses_html(answer.clauses, lang)
    if answer.is_exact:
        return tag("div", tag("i", answer.question), " ", text)
    return join(tag("div", text), tag("div", muted_html(say("rule.nearest", lang, question=answer.question))))


class RuleBookPanel(Panel):
    """Every rule with its standing, and a search."""

    def __init__(self, context: Context, model: RuleBookModel) -> None:
        super().__init__(context, "rule-book")
        tools = self.tools
        self._rules_source = RulesSource(tools, model.rules)
        self._edition = model.edition
        self._query = tools.make(w.Text, placeholder=tools.say("search"), tooltip=tools.say("search"))
        tools.bind(self._query, model, "query", "dy-search", on_change=self._search)
        self._rows: list[tuple[w.HTML, ReusableButton]] = []
        self._list = tools.box([], "dy-rules-found")
        self._advice = tools.html("", "dy-strategy")
        self._no_results = tools.html("", "dy-nothing")
        notes = tools.html(muted_html(f"{say('rule.legend', tools.lang)} {say('rule.credit', tools.lang)}"))
        tools.watch_files(self._refresh, *self._rules_source.sources, *tools.workspace.sources_to_watch(model.edition))
        home = tools.box([self._query, self._advice, self._no_results, self._list, notes], "dy-column")
        self._subpage = SubpageSlot(tools, home, model.lesson, self._make_lesson_panel)
        tools.body.children = [self._rules_source.widget, self._subpage.widget]

    def _refresh(self) -> None:
        rules = Rules()  # shown below the error if the agreement does not open
        try:
            rules = self._rules_source.read()
        finally:
            self._load_book(rules)

    def _load_book(self, rules: Rules) -> None:
        tools = self.tools
        self._book = RuleBook(tools.workspace.edition(self._edition), rules, tools.lang)
        for _ in self._book.entries[len(self._rows) :]:
            self._rows.append((tools.html("", "dy-rule-text"), ReusableButton(tools, once=True)))
        self._list.children = [part for text, link in self._rows for part in (text, link.widget)]
        self._search()

    def _entry_html(self, entry: RuleEntry) -> Html:
        return titled_html(entry.title, rule_entry_html(entry, self.tools.lang))

    def _result_html(self, entry: RuleEntry) -> Html:
        """Returns the direct answer to the query, if any, then the rule, and then common questions about it."""
        lang = self.tools.lang
        asked = self._book.answers.get(entry.id, [])
        direct = tag("div", _answer_html(entry.answer, lang), class_="dy-direct") if entry.answer else ""
        summary = self.tools.say("people_ask", count=len(asked))
        others = (_answer_html(each, lang) for each in asked)
        return join(direct, self._entry_html(entry), details_html(summary, others) if asked else None)

    def _search(self) -> None:
        found = self._book.search(self._query.value)
        advice = self._book.find_advice(self._query.value)
        self._advice.value = advice_html(advice, self.tools.context) if advice else ""
        set_visible(self._advice, advice)
        self._no_results.value = "" if found or advice else self.tools.say("nothing_found")
        for (text, link), entry in zip_longest(self._rows, found):
            text.value = self._result_html(entry) if entry else ""
            link.show(self._lesson_button(entry) if entry else None)

    def _lesson_button(self, entry: RuleEntry) -> ButtonSpec | None:
        if (lesson := find_lesson_for_rule(entry.id)) is None:
            return None
        key = "learn.default_lesson" if self._changed_rule_titles(lesson) else "open_lesson"
        label = self.tools.say(key, title=fill_template(lesson.title, self.tools.lang))
        return ButtonSpec(label, lambda: self._subpage.open(LessonModel([lesson])), "dy-lesson-link dy-wide")

    def _changed_rule_titles(self, lesson: Lesson) -> list[str]:
        return [entry.title for entry in self._book.entries if entry.id in lesson.teaches and entry.is_changed]

    def _make_lesson_panel(self, model: LessonModel) -> LessonPanel:
        changed = self._changed_rule_titles(model.lessons[0])
        caveat = self.tools.say("learn.teaches_default", titles=changed) if changed else ""
        return LessonPanel(self.tools.context, model, caveat)

    def static_html(self) -> Html:
        """All the rules."""
        rules = join(tag("p", self._entry_html(entry)) for entry in self._book.entries)
        return rules + muted_html(say("rule.legend", self.tools.lang))
