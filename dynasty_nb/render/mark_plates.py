"""The plate on which a rule's text is written: the same on the map, on a mat and on the table."""

from __future__ import annotations

from collections.abc import Sequence

from .colours import MARK_EDGE, MARK_FILL, MARK_INK
from .shapes import Anchor, Paint, Picture, Rect, Shape, Text, rectangle
from .text_layout import wrap_to_fit

_MARGIN = 5


def draw_plate(rect: Rect, lines: Sequence[str], size: float, line_height: float, anchor: Anchor) -> list[Shape]:
    """A plate that fills `rect`, with lines of text that are known to fit it."""
    x = rect.centre[0] if anchor == "middle" else rect.left + _MARGIN
    first = rect.centre[1] - line_height * (len(lines) - 1) / 2 + 0.35 * size
    return [
        rectangle(rect.left, rect.top, rect.width, rect.height, Paint(MARK_FILL, MARK_EDGE, 0.7), 4),
        *(Text(x, first + line_height * row, line, size, MARK_INK, anchor) for row, line in enumerate(lines)),
    ]


def draw_wide_plate(texts: Sequence[str], width: float, size: float = 12.5, padding: float = 7) -> Picture:
    """A plate as high as it needs to be for all of the texts, each of which starts a line."""
    lines = [line for text in texts for line in wrap_to_fit(text, width - 2 * _MARGIN, size)]
    line_height = size + 2
    height = line_height * len(lines) + padding
    shapes = draw_plate(Rect(0, 0, width, height), lines, size, line_height, "start")
    return Picture(width, height, shapes, "; ".join(texts))
