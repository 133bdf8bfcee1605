"""The guide: one illustrated page with the box, the lessons, the rules, the disputes and the article."""

from __future__ import annotations

from ....engine.edition import Edition
from ....engine.rules import Rules
from ....render.fragments import muted_html, rule_entry_html, text
from ....render.svg import render_img_tag
from ....teach.tutorial import article
from ....teach.tutorial.disputes import load_disputes
from ....teach.tutorial.lessons import Lesson, find_lesson_for_rule, load_lessons
from ....text import fill_template, say
from ....text.rulebook import build_entries
from ..agreement.rule_sheet import html_page
from ..course.figures import lesson_figure
from ..course.lesson import pitfall_html, worked_example_html
from ..dispute import dispute_html
from .components import components_html

_STYLE = """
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
"""


def _link_html(anchor: str, words: str) -> str:
    return f'<a href="#{anchor}">{text(words)}</a>'


def _paragraph_html(key: str, lang: str) -> str:
    return f"<p>{text(say(key, lang))}</p>"


def _overview_html(lang: str) -> str:
    parts = [_paragraph_html("page.minute_table", lang), render_img_tag(lesson_figure("table", lang))]
    parts += [_paragraph_html("page.minute_trick", lang), render_img_tag(lesson_figure("whole_trick", lang))]
    return "\n".join([*parts, _paragraph_html("page.minute_rest", lang)])


def _lesson_html(lesson: Lesson, lang: str) -> str:
    return "\n".join(
        [
            f'<h3 id="lesson-{lesson.id}">{text(lesson.heading(lang))}</h3>',
            *(f"<p>{text(paragraph)}</p>" for paragraph in lesson.paragraphs(lang)),
            (
                f"<p>{render_img_tag(lesson_figure(lesson.id, lang))}<br>"
                f"<i>{text(fill_template(lesson.caption, lang))}</i></p>"
            ),
            *(
                f'<div class="example">{worked_example_html(step, lang, is_folded=False)}</div>'
                for step in lesson.steps
            ),
            f"<p>{pitfall_html(lesson, lang)}</p>",
        ]
    )


def _lessons_html(lang: str) -> str:
    return "\n".join(_lesson_html(lesson, lang) for lesson in load_lessons())


def _rules_html(lang: str) -> str:
    paragraphs = []
    for entry in build_entries(Edition.default(), Rules(), lang):
        link = (
            _link_html(f"lesson-{lesson.id}", lesson.heading(lang))
            if (lesson := find_lesson_for_rule(entry.id))
            else ""
        )
        paragraphs.append(
            f'<p id="rule-{entry.id}"><b>{text(entry.title)}.</b> {rule_entry_html(entry, lang)} {link}</p>'
        )
    return "\n".join([_paragraph_html("rule.legend", lang), *paragraphs])


def _disputes_html(lang: str) -> str:
    return "\n".join(
        f'<div class="dispute"><h3 id="dispute-{id}">{text(say(f"setting.{id}", lang))}</h3>\n'
        f"{dispute_html.full_html(dispute, lang)}</div>"
        for id, dispute in load_disputes().items()
    )


def _article_html(lang: str) -> str:
    blocks = [_paragraph_html("page.article_intro", lang)]
    for title, points in article.article_sections(lang).items():
        blocks.append(f"<h3>{text(title)}</h3>")
        for point in points:
            links = " · ".join(_link_html(f"{link.kind}-{link.id}", link.label) for link in point.links(lang))
            blocks.append(f"<p>{text(point.text)}<br><small>{links}</small></p>")
    return "\n".join([*blocks, _paragraph_html("page.article_silent", lang)])


def _glossary_html(lang: str) -> str:
    return "\n".join(
        f"<p><b>«{text(term.word)}»</b> ({text(term.ours)}). {text(term.meaning)}</p>"
        for term in article.glossary(lang)
    )


def guide_html(lang: str) -> str:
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
        f"<nav>{' '.join(_link_html(id, title) for id, title in titles.items())}</nav>",
        *(f'<h2 id="{id}">{text(titles[id])}</h2>\n{part(lang)}' for id, part in parts.items()),
        f"<p>{muted_html(say('ui.geonames', lang))}</p>",
    ]
    return html_page(say("page.guide", lang), _STYLE, "\n".join(body), lang)
