"""Sets text in a rectangle of fixed size, or in columns that continue over several pages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..shapes import Anchor, Group, Rect, Shape, Text
from ..text_layout import text_width, truncate_text, wrap_text
from .pages import BLACK

LEADING = 1.28
COLUMN_GAP = 7


class Paragraph(NamedTuple):
    """`scale` multiplies the page's font size. `icon`, one unit wide and centred on (0, 0), is drawn to the left."""

    text: str
    is_heading: bool = False
    scale: float = 1
    icon: Shape | None = None


def break_lines(text: str, max_width: float, size: float, bold: bool = False) -> list[str]:
    """Like `wrap_text`, but splits a word that is too long for a line."""
    lines = []
    for line in wrap_text(text, max_width, size, bold):
        while text_width(line, size, bold) > max_width and len(line) > 1:
            fits = (
                next(count for count in range(len(line)) if text_width(line[: count + 1], size, bold) > max_width) or 1
            )
            lines.append(line[:fits])
            line = line[fits:]
        lines.append(line)
    return lines


def fit_text_in_rect(
    text: str, rect: Rect, size: float, min_size: float, anchor: Anchor = "middle", bold: bool = False
) -> list[Text]:
    """Text wrapped from the top of `rect`. The font shrinks down to `min_size`; after that the text is cut."""
    while len(lines := break_lines(text, rect.width, size, bold)) * size * LEADING > rect.height and size > min_size:
        size = max(min_size, size - 0.1)
    if len(lines) > (max_lines := max(1, int(rect.height / (size * LEADING) + 1e-6))):
        lines = [*lines[: max_lines - 1], truncate_text(" ".join(lines[max_lines - 1 :]), rect.width, size, bold)]
    x = rect.centre[0] if anchor == "middle" else rect.left
    return [
        Text(x, rect.top + size * (1 + LEADING * row), line, size, BLACK, anchor, bold)
        for row, line in enumerate(lines)
    ]


def flow_into_columns(
    paragraphs: Sequence[Paragraph], area: Callable[[int], Rect], columns: int, size: float
) -> list[list[Shape]]:
    """The shapes of each page. `area(n)` is the text area of page n, from 0. A column never ends with a heading."""
    pages: list[list[Shape]] = [[]]
    rect = area(0)
    column = 0
    width = (rect.width + COLUMN_GAP) / columns - COLUMN_GAP
    y = rect.top
    for paragraph in paragraphs:
        font_size = size * paragraph.scale
        indent = 2.2 * size if paragraph.icon else 0
        if paragraph.is_heading and y > rect.top:
            y += 0.55 * font_size
        for row, line in enumerate(break_lines(paragraph.text, width - indent, font_size, paragraph.is_heading)):
            if y + font_size * LEADING * (3 if paragraph.is_heading else 1) > rect.bottom:
                if (column := (column + 1) % columns) == 0:
                    rect = area(len(pages))
                    pages.append([])
                y = rect.top
            x = rect.left + column * (width + COLUMN_GAP)
            if paragraph.icon and row == 0:
                pages[-1].append(Group([paragraph.icon], x + 0.8 * size, y + 0.65 * font_size, 1.5 * size))
            pages[-1].append(Text(x + indent, y + font_size, line, font_size, BLACK, bold=paragraph.is_heading))
            y += font_size * LEADING
        y += 0.25 * font_size
    return pages
