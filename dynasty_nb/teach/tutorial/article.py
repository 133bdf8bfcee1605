"""The article, point by point, with what each point leads to here; and its terms."""

from __future__ import annotations

from typing import NamedTuple

from ...engine.edition import Edition
from ...engine.rules import Rules
from ...text import fill, say
from ...text.rulebook import entry_for
from .lessons import figures, lesson_for
from .scenarios import read


class Link(NamedTuple):
    kind: str  # rule, lesson or dispute
    id: str
    label: str


class Point(NamedTuple):
    """Its `clauses` are named "rule.clause"."""

    text: str
    clauses: list[str]
    disputes: list[str]

    def links(self, lang: str) -> list[Link]:
        rules = dict.fromkeys(clause.partition(".")[0] for clause in self.clauses)
        titles = {id: entry_for(id, Edition.default(), Rules(), lang).title for id in rules}
        lessons = {lesson.id: lesson.heading(lang) for lesson in map(lesson_for, rules) if lesson}
        disputes = {id: say(f"setting.{id}", lang) for id in self.disputes}
        return [
            *(Link("rule", id, say("page.rule_link", lang, title=title)) for id, title in titles.items()),
            *(Link("lesson", id, heading) for id, heading in lessons.items()),
            *(Link("dispute", id, say("page.dispute_link", lang, title=title)) for id, title in disputes.items()),
        ]


class Term(NamedTuple):
    word: str
    ours: str
    meaning: str


def parts(lang: str) -> dict[str, list[Point]]:
    """By title, in the article's order."""
    return {
        fill(part["title"], lang): [
            Point(fill(raw["text"], lang, **figures()), raw.get("clauses", []), raw.get("disputes", []))
            for raw in part["points"]
        ]
        for part in read("article")["parts"]
    }


def glossary(lang: str) -> list[Term]:
    return [Term(raw["word"], fill(raw["ours"], lang), fill(raw["meaning"], lang)) for raw in read("article")["terms"]]
