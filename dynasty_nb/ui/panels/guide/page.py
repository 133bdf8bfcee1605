"""The guide: one illustrated page with the components, the lessons, the rules, the disputes and the article."""

from __future__ import annotations

from ....engine import Edition, Rules
from ....render.html import BR, Html, html_page, join, tag
from ....render.html_fragments import muted_html, rule_entry_html, titled_html
from ....render.svg import render_img_tag
from ....teach.tutorial import article
from ....teach.tutorial.disputes import load_disputes
from ....teach.tutorial.lessons import Lesson, find_lesson_for_rule, load_lessons
from ....text import fill_template, say
from ....text.rulebook import build_entries
from ..course.figures import lesson_figure
from ..course.lesson import pitfall_html, worked_example_html
from ..dispute import dispute_html
from .components import components_html

_STYLE = Html("""
@page { margin: 16mm; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 840px; margin: 0 auto; padding: 0 14px 40px; color: #33291c;
  background: #fffdf7; overflow-wrap: break-word; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
h1 { line-height: 1.2; }
h2 { border-bottom: 2px solid #e0a100; margin-top: 1.8em; }
h2, h3 { break-after: avoid; }
a { color: #6b4a12; }
nav a { margin-right: 1em; white-space: nowrap; }
p, .example { break-inside: avoid; }
.example { border-left: 3px solid #e0d2a8; padding-left: 10px; margin: 14px 0; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; line-height: 1.3; break-inside: avoid; }
th, td { padding: 3px 8px 3px 0; border-bottom: 1px solid #e0d2a8; text-align: left; vertical-align: top; }
.dispute { font-size: 15px; }
@media print { body { zoom: 0.75; background: none; } nav { display: none; } .dispute { break-inside: avoid; } }
""")


def _link_html(anchor: str, text: str) -> Html:
    return tag("a", text, href=f"#{anchor}")


def _paragraph_html(key: str, lang: str) -> Html:
    return tag("p", say(key, lang))


def _overview_html(lang: str) -> Html:
    parts = [_paragraph_html("page.minute_table", lang), render_img_tag(lesson_figure("table", lang))]
    parts += [_paragraph_html("page.minute_trick", lang), render_img_tag(lesson_figure("whole_trick", lang))]
    return join(parts, _paragraph_html("page.minute_rest", lang), separator="\n")


def _lesson_html(lesson: Lesson, lang: str) -> Html:
    return join(
        tag("h3", lesson.heading(lang), id=f"lesson-{lesson.id}"),
        (tag("p", paragraph) for paragraph in lesson.paragraphs(lang)),
        tag("p", render_img_tag(lesson_figure(lesson.id, lang)), BR, tag("i", fill_template(lesson.caption, lang))),
        (tag("div", worked_example_html(step, lang, is_folded=False), class_="example") for step in lesson.steps),
        tag("p", pitfall_html(lesson, lang)),
        separator="\n",
    )


def _lessons_html(lang: str) -> Html:
    return join((_lesson_html(lesson, lang) for lesson in load_lessons()), separator="\n")


def _rules_html(lang: str) -> Html:
    paragraphs = []
    for entry in build_entries(Edition.default(), Rules(), lang):
        lesson = find_lesson_for_rule(entry.id)
        link = _link_html(f"lesson-{lesson.id}", lesson.heading(lang)) if lesson else None
        rule = titled_html(entry.title, rule_entry_html(entry, lang), " ", link)
        paragraphs.append(tag("p", rule, id=f"rule-{entry.id}"))
    return join(_paragraph_html("rule.legend", lang), paragraphs, separator="\n")


def _disputes_html(lang: str) -> Html:
    blocks = []
    for id, dispute in load_disputes().items():
        heading = tag("h3", say(f"setting.{id}", lang), id=f"dispute-{id}")
        blocks.append(tag("div", heading, "\n", dispute_html.full_html(dispute, lang), class_="dispute"))
    return join(blocks, separator="\n")


def _article_html(lang: str) -> Html:
    blocks = [_paragraph_html("page.article_intro", lang)]
    for title, points in article.article_sections(lang).items():
        blocks.append(tag("h3", title))
        for point in points:
            links = (_link_html(f"{link.kind}-{link.id}", link.label) for link in point.links(lang))
            blocks.append(tag("p", point.text, BR, tag("small", join(links, separator=" · "))))
    return join(blocks, _paragraph_html("page.article_silent", lang), separator="\n")


def _glossary_html(lang: str) -> Html:
    terms = (tag("p", tag("b", f"«{term.word}»"), f" ({term.ours}). {term.meaning}") for term in article.glossary(lang))
    return join(terms, separator="\n")


def guide_html(lang: str) -> Html:
    """The guide as a whole HTML page."""
    parts = {
        "minute": _overview_html,
        "box": components_html,
        "lessons": _lessons_html,
        "rules": _rules_html,
        "disputes": _disputes_html,
        "article": _article_html,
        "glossary": _glossary_html,
    }
    titles = {id: say(f"page.{id}", lang) for id in parts}
    body = [
        _paragraph_html("rule.credit", lang),
        tag("nav", join((_link_html(id, title) for id, title in titles.items()), separator=" ")),
        *(join(tag("h2", titles[id], id=id), "\n", part(lang)) for id, part in parts.items()),
        tag("p", muted_html(say("ui.geonames", lang))),
    ]
    return html_page(say("page.guide", lang), _STYLE, join(body, separator="\n"), lang)
