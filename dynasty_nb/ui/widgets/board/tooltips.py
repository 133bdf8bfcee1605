"""Words that come later: when a piece is pointed at or pressed for long, or when its motion is over."""

from __future__ import annotations

from collections.abc import Iterable

from ....render.animation import Cues
from ....render.fragments import Pieces, rule_text, text


def after_motion(words: str, cues: Cues) -> str:
    """The outcome of a trick, held back until it has been shown. The `words` are HTML."""
    beat = max((beat for beat, _ in cues.new("trick", "capture", "fail", "victory", "defeat")), default=0)
    return f'<span class="dy-told" style="--at:{beat:.2f}">{words}</span>' if beat else words


def tip(title: str, body: str) -> str:
    """For the inside of an element of the class `dy-tipped`. The `body` is HTML."""
    return tips([(title, body)])


def tips(entries: Iterable[tuple[str, str]]) -> str:
    """One `tip` that holds several titles, each with its body."""
    lines = "<br>".join(f"<b>{text(title)}.</b> {body}" for title, body in entries)
    return f'<div class="dy-tip" role="tooltip">{lines}</div>'


def card_tip(action: str, pieces: Pieces) -> str:
    return tip(pieces.narrator.action(action), rule_text(pieces.entry(action), pieces.lang))
