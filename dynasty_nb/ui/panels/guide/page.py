"""The guide: one illustrated page with the box, the lessons, the rules, the disputes and the article."""

from __future__ import annotations

from ....engine.edition import Edition
from ....engine.rules import Rules
from ....render.fragments import faint, rule_text, text
from ....render.svg import image
from ....teach.tutorial import article
from ....teach.tutorial.disputes import disputes
from ....teach.tutorial.lessons import Lesson, course, lesson_for
from ....text import fill, say
from ....text.rulebook import entries
from ..agreement.rule_sheet import page
from ..course.figures import figure
from ..course.lesson import pitfall_html, worked_example
from ..dispute import dispute_html
from .components import box_html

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


def _link(anchor: str, words: str) -> str:
    return f'<a href="#{anchor}">{text(words)}</a>'


def _paragraph(key: str, lang: str) -> str:
    return f"<p>{text(say(key, lang))}</p>"


def _minute(lang: str) -> str:
    parts = [_paragraph("page.minute_table", lang), image(figure("table", lang))]
    parts += [_paragraph("page.minute_trick", lang), image(figure("whole_trick", lang))]
    return "\n".join([*parts, _paragraph("page.minute_rest", lang)])


def _lesson(lesson: Lesson, lang: str) -> str:
    return "\n".join(
        [
            f'<h3 id="lesson-{lesson.id}">{text(lesson.heading(lang))}</h3>',
            *(f"<p>{text(paragraph)}</p>" for paragraph in lesson.paragraphs(lang)),
            f"<p>{image(figure(lesson.id, lang))}<br><i>{text(fill(lesson.caption, lang))}</i></p>",
            *(f'<div class="example">{worked_example(step, lang, is_folded=False)}</div>' for step in lesson.steps),
            f"<p>{pitfall_html(lesson, lang)}</p>",
        ]
    )


def _lessons(lang: str) -> str:
    return "\n".join(_lesson(lesson, lang) for lesson in course())


def _rules(lang: str) -> str:
    paragraphs = []
    for entry in entries(Edition.default(), Rules(), lang):
        link = _link(f"lesson-{lesson.id}", lesson.heading(lang)) if (lesson := lesson_for(entry.id)) else ""
        paragraphs.append(f'<p id="rule-{entry.id}"><b>{text(entry.title)}.</b> {rule_text(entry, lang)} {link}</p>')
    return "\n".join([_paragraph("rule.legend", lang), *paragraphs])


def _disputes(lang: str) -> str:
    return "\n".join(
        f'<div class="dispute"><h3 id="dispute-{id}">{text(say(f"setting.{id}", lang))}</h3>\n'
        f"{dispute_html.whole(dispute, lang)}</div>"
        for id, dispute in disputes().items()
    )


def _article(lang: str) -> str:
    blocks = [_paragraph("page.article_intro", lang)]
    for title, points in article.parts(lang).items():
        blocks.append(f"<h3>{text(title)}</h3>")
        for point in points:
            links = " · ".join(_link(f"{link.kind}-{link.id}", link.label) for link in point.links(lang))
            blocks.append(f"<p>{text(point.text)}<br><small>{links}</small></p>")
    return "\n".join([*blocks, _paragraph("page.article_silent", lang)])


def _glossary(lang: str) -> str:
    return "\n".join(
        f"<p><b>«{text(term.word)}»</b> ({text(term.ours)}). {text(term.meaning)}</p>"
        for term in article.glossary(lang)
    )


def guide_html(lang: str) -> str:
    parts = {
        "minute": _minute,
        "box": box_html,
        "lessons": _lessons,
        "rules": _rules,
        "disputes": _disputes,
        "article": _article,
        "glossary": _glossary,
    }
    titles = {id: say(f"page.{id}", lang) for id in parts}
    body = [
        _paragraph("rule.credit", lang),
        f"<nav>{' '.join(_link(id, title) for id, title in titles.items())}</nav>",
        *(f'<h2 id="{id}">{text(titles[id])}</h2>\n{part(lang)}' for id, part in parts.items()),
        f"<p>{faint(say('ui.geonames', lang))}</p>",
    ]
    return page(say("page.guide", lang), _STYLE, "\n".join(body), lang)
