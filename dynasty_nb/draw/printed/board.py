"""The table's map, over several sheets that are joined into a board."""

from __future__ import annotations

import math
from itertools import product

from ...engine.edition import Edition
from ...text import say
from ..map.atlas import Atlas
from ..map.layout import HEIGHT, WIDTH, layout_of
from ..shapes import Box, Group, Outline, Paint, Picture, Point, Shape, circle, rectangle, through
from .paper import BLACK, MARGIN, WHITE, Page, Paper, Window, cut_marks
from .prose import boxed

SHEET_WIDTH = 250  # of the board, on one sheet; it fits both papers
SHEET_HEIGHT = SHEET_WIDTH * HEIGHT / WIDTH
OVERLAP = 4  # at the right and the bottom, to glue the next sheet on
_ON_SCREEN = 0.265  # the millimetres in a pixel
_WIDEST_LABEL = 70


def sheets_across(edition: Edition) -> int:
    """The board is so many sheets wide and as many high: enough for a token to fit on each city."""
    return max(2, math.ceil(1.15 / layout_of(edition).scale))


def _joining_mark(spot: Point) -> list[Shape]:
    """Half of it is on each of two sheets."""
    x, y = spot
    cross = through([(x - 3.5, y), (x + 3.5, y)]) + through([(x, y - 3.5), (x, y + 3.5)])
    return [circle(x, y, 2.2, Paint(WHITE, BLACK, 0.25)), Outline(cross, Paint(stroke=BLACK, width=0.25))]


def _plan(row: int, column: int, across: int, left: float, top: float) -> list[Shape]:
    """The whole board in small, with this sheet filled in."""
    width, height = 8 / across, 5.8 / across
    return [
        rectangle(
            left + x * width,
            top + y * height,
            width,
            height,
            Paint(BLACK if (y, x) == (row, column) else "", BLACK, 0.15),
        )
        for y, x in product(range(across), repeat=2)
    ]


def board_pages(edition: Edition, lang: str, paper: Paper) -> list[Page]:
    across, paper = sheets_across(edition), paper.turned
    scale = across * SHEET_WIDTH / WIDTH
    atlas = Atlas(edition, lang, magnified=scale / _ON_SCREEN)
    shapes = [*atlas.ground.shapes, *atlas.realms({}).shapes]
    left, top, pages = (paper.width - SHEET_WIDTH - OVERLAP) / 2, MARGIN - 1, []
    right, bottom = left + SHEET_WIDTH, top + SHEET_HEIGHT
    for row, column in product(range(across), repeat=2):
        x, y = column * SHEET_WIDTH, row * SHEET_HEIGHT
        sight = Box(x, y, x + SHEET_WIDTH + OVERLAP, y + SHEET_HEIGHT + OVERLAP)
        # Outlines and the legend may lie anywhere; of the cities and their names, a sheet needs only its own.
        own = [
            shape
            for shape in shapes
            if isinstance(shape, Outline)
            or (shape.x, shape.y) == (0, 0)
            or sight.overlaps(Box.around((shape.x * scale, shape.y * scale), 2 * _WIDEST_LABEL, 50))
        ]
        board = Picture(WIDTH * scale, HEIGHT * scale, [Group(own, scale=scale)])
        seams = [(left, column > 0), (right, column + 1 < across)], [(top, row > 0), (bottom, row + 1 < across)]
        marks = [(edge, y) for edge, is_seam in seams[0] if is_seam for y in (top + 9, bottom - 9)]
        marks += [(x, edge) for edge, is_seam in seams[1] if is_seam for x in (left + 9, right - 9)]
        words = say("kit.board_sheet", lang, row=row + 1, column=column + 1)
        notes = Box(left + 14, bottom + OVERLAP + 1, right - 6, bottom + OVERLAP + 9)
        marked: list[Shape] = [
            cut_marks([left, right], [top, bottom], OVERLAP + 2),
            *(shape for spot in marks for shape in _joining_mark(spot)),
            *_plan(row, column, across, left + 3, notes.top + 0.5),
            *boxed(words, notes, 2.6, 2.2, "start"),
        ]
        frame = Box(left, top, right + OVERLAP, bottom + OVERLAP)
        pages.append(Page(paper, ["board"], marked, Window(board, sight, frame)))
    return pages
