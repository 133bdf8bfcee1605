"""The guide: one illustrated page with the rules, worked examples and disputes."""

from __future__ import annotations

from ...draw.pieces import Pieces, beside, faint, rule_text, text
from ...draw.scenes import board_picture, side_picture
from ...draw.summaries import edition_html
from ...draw.svg import image
from ...draw.tracks import next_event
from ...engine.edition import Edition
from ...engine.rules import Rules
from ...teach.disputes import disputes
from ...teach.lessons import LEARNER, Step, course, lesson_for
from ...teach.stage import story
from ...text import fill, say
from ...text.rulebook import entries
from . import dispute_text
from .sheet import page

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
.dispute { font-size: 15px; }
@media print { body { zoom: 0.75; background: none; } nav { display: none; } .dispute { break-inside: avoid; } }
"""


def _rules(lang: str) -> str:
    paragraphs = []
    for entry in entries(Edition.default(), Rules(), lang):
        lesson = lesson_for(entry.id)
        link = f' <a href="#lesson-{lesson.id}">{text(say("ui.see_example", lang))}</a>' if lesson else ""
        paragraphs.append(f'<p id="rule-{entry.id}"><b>{text(entry.title)}.</b> {rule_text(entry, lang)}{link}</p>')
    return "\n".join([f"<p>{text(say('rule.legend', lang))}</p>", edition_html(Edition.default(), lang), *paragraphs])


def _example(step: Step, lang: str) -> str:
    before, after = step.start(lang), step.solved_game(lang)
    pieces = Pieces.of(before, lang)
    view, is_battle = before.view(LEARNER), before.question is not None and before.question.kind == "battle"
    board, side = board_picture(view, pieces.narrator), side_picture(view, pieces.narrator, battles=is_battle)
    position = beside(image(board, 440), f"{image(side, 340)}<br>{faint(next_event(view, pieces.narrator))}")
    played = " ".join(line.text for line in pieces.narrator.lines(story(after)[len(story(before)) :]))
    return (
        f'<div class="example"><p>{text(step.words(step.text, lang))}</p>{position}'
        f"<p><b>{text(step.words(step.task, lang))}</b></p>"
        f"<p><i>{text(step.all_hints(lang)[-1])}</i> {text(step.words(step.success, lang))}"
        f"<br>{faint(played)}</p></div>"
    )


def _examples(lang: str) -> str:
    return "\n".join(
        f'<h3 id="lesson-{lesson.id}">{number}. {text(fill(lesson.title, lang))}</h3>\n'
        + "\n".join(_example(step, lang) for step in lesson.steps)
        for number, lesson in enumerate(course(), 1)
    )


def _disputes(lang: str) -> str:
    return "\n".join(
        f'<div class="dispute"><h3 id="dispute-{id}">{text(say(f"setting.{id}", lang))}</h3>\n'
        f"{dispute_text.whole(dispute, lang)}</div>"
        for id, dispute in disputes().items()
    )


def guide_html(lang: str) -> str:
    parts = {"rules": _rules, "examples": _examples, "disputes": _disputes}
    titles = {id: text(say(f"ui.guide_{id}", lang)) for id in parts}
    body = [
        f"<p>{text(say('ui.guide_intro', lang))}</p><p>{text(say('rule.credit', lang))}</p>",
        "<nav>" + " ".join(f'<a href="#{id}">{title}</a>' for id, title in titles.items()) + "</nav>",
        *(f'<h2 id="{id}">{titles[id]}</h2>\n{part(lang)}' for id, part in parts.items()),
        f"<p>{faint(say('ui.geonames', lang))}</p>",
    ]
    return page(say("ui.guide_title", lang), _STYLE, "\n".join(body), lang)
