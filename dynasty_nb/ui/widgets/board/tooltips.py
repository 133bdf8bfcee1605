"""Words that come later: when a piece is pointed at or pressed for long, or when its motion is over."""

from __future__ import annotations

from collections.abc import Iterable

from ....render.animation import AnimationSchedule
from ....render.fragments import HtmlRenderer, rule_entry_html, text


def delay_until_animated(words: str, cues: AnimationSchedule) -> str:
    """The outcome of a trick, held back until it has been shown. The `words` are HTML."""
    beat = max((beat for beat, _ in cues.new_events("trick", "capture", "fail", "victory", "defeat")), default=0)
    return f'<span class="dy-told" style="--at:{beat:.2f}">{words}</span>' if beat else words


def tooltip_html(title: str, body: str) -> str:
    """For the inside of an element of the class `dy-tipped`. The `body` is HTML."""
    return multi_tooltip_html([(title, body)])


def multi_tooltip_html(entries: Iterable[tuple[str, str]]) -> str:
    """One `tooltip_html` that holds several titles, each with its body."""
    lines = "<br>".join(f"<b>{text(title)}.</b> {body}" for title, body in entries)
    return f'<div class="dy-tip" role="tooltip">{lines}</div>'


def card_tooltip_html(action: str, pieces: HtmlRenderer) -> str:
    return tooltip_html(pieces.narrator.action_name(action), rule_entry_html(pieces.rule_entry(action), pieces.lang))
