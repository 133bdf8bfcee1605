"""Words on paper: in a box of a given size, or in columns from page to page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..shapes import Anchor, Group, Rect, Shape, Text
from ..text_layout import text_width, truncate_text, wrap_text
from .pages import BLACK

LEADING = 1.28
COLUMN_GAP = 7


class Paragraph(NamedTuple):
    """Its `scale` is against the page's usual size. A `icon`, one unit across about its origin, stands at its left."""

    text: str
    is_heading: bool = False
    scale: float = 1
    icon: Shape | None = None


def break_lines(words: str, room: float, size: float, bold: bool = False) -> list[str]:
    """A word that is too long for a line is broken."""
    lines = []
    for line in wrap_text(words, room, size, bold):
        while text_width(line, size, bold) > room and len(line) > 1:
            fits = next(count for count in range(len(line)) if text_width(line[: count + 1], size, bold) > room) or 1
            lines.append(line[:fits])
            line = line[fits:]
        lines.append(line)
    return lines


def fit_text_in_rect(
    words: str, rect: Rect, size: float, least: float, anchor: Anchor = "middle", bold: bool = False
) -> list[Text]:
    """From the top of the box: made smaller to fit, down to the `least`, and only then cut short."""
    room = rect.right - rect.left
    height = rect.bottom - rect.top
    while len(lines := break_lines(words, room, size, bold)) * size * LEADING > height and size > least:
        size = max(least, size - 0.1)
    if len(lines) > (most := max(1, int(height / (size * LEADING) + 1e-6))):
        lines = [*lines[: most - 1], truncate_text(" ".join(lines[most - 1 :]), room, size, bold)]
    x = rect.centre[0] if anchor == "middle" else rect.left
    return [
        Text(x, rect.top + size * (1 + LEADING * at), line, size, BLACK, anchor, bold) for at, line in enumerate(lines)
    ]


def flow_into_columns(
    paragraphs: Sequence[Paragraph], area: Callable[[int], Rect], columns: int, size: float
) -> list[list[Shape]]:
    """The shapes of each page, whose `area` goes by its number from 0. No heading is left at the foot of a column."""
    pages: list[list[Shape]] = [[]]
    rect = area(0)
    column = 0
    width = (rect.right - rect.left + COLUMN_GAP) / columns - COLUMN_GAP
    y = rect.top
    for paragraph in paragraphs:
        own = size * paragraph.scale
        indent = 2.2 * size if paragraph.icon else 0
        y += 0.55 * own if paragraph.is_heading and y > rect.top else 0
        for at, line in enumerate(break_lines(paragraph.text, width - indent, own, paragraph.is_heading)):
            if y + own * LEADING * (3 if paragraph.is_heading else 1) > rect.bottom:
                if (column := (column + 1) % columns) == 0:
                    rect = area(len(pages))
                    pages.append([])
                y = rect.top
            x = rect.left + column * (width + COLUMN_GAP)
            if paragraph.icon and at == 0:
                pages[-1].append(Group([paragraph.icon], x + 0.8 * size, y + 0.65 * own, 1.5 * size))
            pages[-1].append(Text(x + indent, y + own, line, own, BLACK, bold=paragraph.is_heading))
            y += own * LEADING
        y += 0.25 * own
    return pages
