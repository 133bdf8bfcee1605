"""Words that come later: when a piece is pointed at or pressed for long, or when its motion is over."""

from __future__ import annotations

from collections.abc import Iterable

from ....render.animation import AnimationSchedule
from ....render.fragments import HtmlRenderer, rule_entry_html, titled_html
from ....render.html import BR, Content, Html, join, tag


def delay_until_animated(words: str, cues: AnimationSchedule) -> Html:
    """The outcome of a trick, held back until it has been shown."""
    beat = max((beat for beat, _ in cues.new_events("trick", "capture", "fail", "victory", "defeat")), default=0)
    return tag("span", words, class_="dy-told", style=f"--at:{beat:.2f}") if beat else join(words)


def tooltip_html(entries: Iterable[tuple[str, Content]]) -> Html:
    """Titles, each with its body, for the inside of an element of the class `dy-tipped`."""
    lines = join((titled_html(title, body) for title, body in entries), separator=BR)
    return tag("div", lines, class_="dy-tip", role="tooltip")


def card_tooltip_html(action: str, pieces: HtmlRenderer) -> Html:
    rule = rule_entry_html(pieces.rule_entry(action), pieces.lang)
    return tooltip_html([(pieces.narrator.action_name(action), rule)])
