"""The article, point by point, with what each point leads to here; and its terms."""

from __future__ import annotations

from typing import NamedTuple

from ...engine.edition import Edition
from ...engine.rules import Rules
from ...text import fill_template, say
from ...text.rulebook import get_rule_entry
from .lessons import find_lesson_for_rule, template_values
from .scenarios import load_tutorial_data


class Link(NamedTuple):
    kind: str  # rule, lesson or dispute
    id: str
    label: str


class ArticlePoint(NamedTuple):
    """Its `clauses` are named "rule.clause"."""

    text: str
    clauses: list[str]
    disputes: list[str]

    def links(self, lang: str) -> list[Link]:
        rules = dict.fromkeys(clause.partition(".")[0] for clause in self.clauses)
        titles = {id: get_rule_entry(id, Edition.default(), Rules(), lang).title for id in rules}
        lessons = {lesson.id: lesson.heading(lang) for lesson in map(find_lesson_for_rule, rules) if lesson}
        disputes = {id: say(f"setting.{id}", lang) for id in self.disputes}
        return [
            *(Link("rule", id, say("page.rule_link", lang, title=title)) for id, title in titles.items()),
            *(Link("lesson", id, heading) for id, heading in lessons.items()),
            *(Link("dispute", id, say("page.dispute_link", lang, title=title)) for id, title in disputes.items()),
        ]


class GlossaryTerm(NamedTuple):
    word: str
    ours: str
    meaning: str


def article_sections(lang: str) -> dict[str, list[ArticlePoint]]:
    """By title, in the article's order."""
    return {
        fill_template(part["title"], lang): [
            ArticlePoint(
                fill_template(raw["text"], lang, **template_values()), raw.get("clauses", []), raw.get("disputes", [])
            )
            for raw in part["points"]
        ]
        for part in load_tutorial_data("article")["parts"]
    }


def glossary(lang: str) -> list[GlossaryTerm]:
    return [
        GlossaryTerm(raw["word"], fill_template(raw["ours"], lang), fill_template(raw["meaning"], lang))
        for raw in load_tutorial_data("article")["terms"]
    ]
