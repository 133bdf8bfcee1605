"""What a piece says when it is pointed at, or pressed for long."""

from __future__ import annotations

from ...draw.pieces import Pieces, rule_text, text


def tip(title: str, body: str) -> str:
    """For the inside of an element of the class `dy-tipped`. The `body` is HTML."""
    return f'<div class="dy-tip" role="tooltip"><b>{text(title)}.</b> {body}</div>'


def card_tip(action: str, pieces: Pieces) -> str:
    return tip(pieces.narrator.action(action), rule_text(pieces.entry(action), pieces.lang))
