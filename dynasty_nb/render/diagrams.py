"""Building blocks of the figures that explain rules: captions, bar charts and profit tracks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.public_state import PublicState
from .colours import DARK_GOLD, EDGE, GOLD, INK, PAPER, SAND
from .icons import assign_good_icons, draw_good_icon, draw_player_icon
from .scenes import vstack
from .shapes import Paint, Picture, Shape, Text, circle, rectangle
from .text_layout import text_width, wrap_text

FONT_SIZE = 13.5
LINE_HEIGHT = 1.3
BAR_HEIGHT = 26
NUMBER_WIDTH = 28
TRACK_CELL_WIDTH = 36


class BarSegment(NamedTuple):
    """One segment of a stacked bar. Its `label` is written on it, or its `amount` if the label does not fit."""

    amount: float
    colour: str
    label: str = ""


def draw_paragraph(text: str, width: float, colour: str = INK, bold: bool = False, size: float = FONT_SIZE) -> Picture:
    """Text wrapped to the given width."""
    lines = wrap_text(text, width, size, bold)
    shapes = [Text(0, size * (1 + LINE_HEIGHT * row), line, size, colour, bold=bold) for row, line in enumerate(lines)]
    return Picture(width, size * LINE_HEIGHT * len(lines) + 2, shapes, text)


def draw_numbered_caption(number: int, text: str, width: float) -> Picture:
    """A caption after a number in a golden disc."""
    caption = draw_paragraph(text, width - NUMBER_WIDTH, bold=True, size=13)
    disc: list[Shape] = [
        circle(11, 11, 10.5, Paint(GOLD, DARK_GOLD)),
        Text(11, 15.5, str(number), 13, INK, "middle", bold=True),
    ]
    return Picture(width, max(23, caption.height + 3), [*disc, caption.to_group(NUMBER_WIDTH, 2.5)], text)


def equalise_heights(pictures: Sequence[Picture]) -> list[Picture]:
    """The pictures padded to the height of the tallest, so that whatever goes under them lines up."""
    height = max(picture.height for picture in pictures)
    return [picture._replace(height=height) for picture in pictures]


def draw_bar(
    parts: Sequence[BarSegment], whole: float, width: float, total: str = "", total_room: float = 44
) -> Picture:
    """A stacked bar whose full length represents `whole`, with the text `total` to its right."""
    length = width - total_room
    x = 0.0
    shapes: list[Shape] = [rectangle(0, 0, length, BAR_HEIGHT, Paint(SAND))]
    for part in parts:
        part_width = length * part.amount / whole
        shapes.append(rectangle(x, 0, part_width, BAR_HEIGHT, Paint(part.colour, PAPER)))
        fitting = [
            label for label in (part.label, f"{part.amount:g}") if text_width(label, 12.5, True) < part_width - 2
        ]
        if part.label and fitting:
            shapes.append(Text(x + part_width / 2, 17.5, fitting[0], 12.5, PAPER, "middle", bold=True))
        x += part_width
    shapes.append(Text(length + 6, 18, total, FONT_SIZE, INK, bold=True))
    return Picture(width, BAR_HEIGHT, shapes, f"{', '.join(part.label for part in parts)} {total}.".strip())


def draw_profit_tracks(game: PublicState, seat: int, lang: str) -> Picture:
    """Each good's track, with the seat's token on it."""
    rows = []
    steps = game.tracks(seat)
    for id, good in game.edition.goods.items():
        shapes = [
            draw_good_icon(assign_good_icons(game.edition)[id], 9, 17, 18),
            Text(22, 22, good.name(lang), FONT_SIZE, INK),
        ]
        for step, value in enumerate(good.track):
            x = 70 + step * TRACK_CELL_WIDTH
            is_marked = step == steps.get(id, 0)
            shapes.append(rectangle(x, 1, TRACK_CELL_WIDTH - 2, 32, Paint(PAPER, EDGE), 4))
            if is_marked:
                shapes.append(draw_player_icon(seat, x + 17, 17, 29))
            shapes.append(Text(x + 17, 21.5, str(value), 12.5, PAPER if is_marked else INK, "middle", bold=is_marked))
        description = f"{good.name(lang)}: {good.value(steps.get(id, 0))}."
        rows.append(Picture(70 + len(good.track) * TRACK_CELL_WIDTH, 34, shapes, description))
    return vstack(rows)
