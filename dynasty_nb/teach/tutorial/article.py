"""The article that describes the game: its points, with links to our rules, lessons and disputes, and its terms."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ...engine import Edition, Rules
from ...text import fill_template, say
from ...text.rulebook import get_rule_entry
from .lessons import find_lesson_for_rule, template_values
from .scenarios import load_tutorial_data


class Link(NamedTuple):
    """A link from a point of the article."""

    kind: Literal["rule", "lesson", "dispute"]
    id: str
    label: str


class ArticlePoint(NamedTuple):
    """A statement in the article. `clauses` are the rule book's clauses that cover it, each named "rule.clause"."""

    text: str
    clauses: list[str]
    disputes: list[str]

    def links(self, lang: str) -> list[Link]:
        """Links to the point's rules, the lessons that teach them, and its disputes."""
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
    """A `word` that the article uses, the word that is `ours` for the same thing, and its `meaning`."""

    word: str
    ours: str
    meaning: str


def article_sections(lang: str) -> dict[str, list[ArticlePoint]]:
    """The points of each section, by its title, in the article's order."""

    def make_point(raw: dict[str, list[str]]) -> ArticlePoint:
        text = fill_template(raw["text"], lang, **template_values())
        return ArticlePoint(text, raw.get("clauses", []), raw.get("disputes", []))

    parts = load_tutorial_data("article")["parts"]
    return {fill_template(part["title"], lang): [*map(make_point, part["points"])] for part in parts}


def glossary(lang: str) -> list[GlossaryTerm]:
    """The article's terms."""
    return [
        GlossaryTerm(raw["word"], fill_template(raw["ours"], lang), fill_template(raw["meaning"], lang))
        for raw in load_tutorial_data("article")["terms"]
    ]
