"""Text that is not shown at once: tooltips, and results that wait for an animation to end."""

from __future__ import annotations

from collections.abc import Iterable

from ....render.animation import AnimationSchedule
from ....render.html import BR, Content, Html, join, tag
from ....render.html_fragments import HtmlRenderer, clause_text_html, titled_html


def delay_until_animated(text: str, schedule: AnimationSchedule) -> Html:
    """Wraps the text so that it appears only after the outcome of the trick has been animated."""
    beat = max((beat for beat, _ in schedule.new_events("trick", "capture", "fail", "victory", "defeat")), default=0)
    return tag("span", text, class_="dy-told", style=f"--at:{beat:.2f}") if beat else join(text)


def tooltip_html(entries: Iterable[tuple[str, Content]]) -> Html:
    """Returns a tooltip of (title, body) entries. Put it inside an element with the class `dy-tipped`."""
    lines = join((titled_html(title, body) for title, body in entries), separator=BR)
    return tag("div", lines, class_="dy-tip", role="tooltip")


def card_tooltip_html(action: str, renderer: HtmlRenderer) -> Html:
    """Returns a tooltip with the rule of a card's action. Where each clause comes from is left to the rule book."""
    clauses = join(map(clause_text_html, renderer.rule_entry(action).clauses), separator=" ")
    return tooltip_html([(renderer.narrator.action_name(action), clauses)])
