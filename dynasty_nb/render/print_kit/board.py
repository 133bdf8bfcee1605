"""The table's map, over several sheets that are joined into a board."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product

from ...engine.edition import Edition
from ...text import say
from ..map.layout import HEIGHT, WIDTH, get_map_layout
from ..map.renderer import MapRenderer
from ..shapes import Group, Paint, PathShape, Picture, Point, Rect, Shape, circle, polyline_path, rectangle
from .pages import BLACK, MARGIN, WHITE, Page, PaperSize, Viewport, draw_cut_marks
from .typesetting import fit_text_in_rect

SHEET_WIDTH = 250  # of the board, on one sheet; it fits both papers
SHEET_HEIGHT = SHEET_WIDTH * HEIGHT / WIDTH
OVERLAP = 4  # at the right and the bottom, to glue the next sheet on
_MM_PER_PIXEL = 0.265  # the millimetres in a pixel
_MAX_LABEL_WIDTH = 70
_CITY_CLEARANCE = 60


def sheets_across(edition: Edition) -> int:
    """The board is so many sheets wide and as many high: enough for a token to fit on each city."""
    return max(2, math.ceil(1.15 / get_map_layout(edition).scale))


def _draw_alignment_mark(point: Point) -> list[Shape]:
    """Half of it is on each of two sheets."""
    x, y = point
    cross = polyline_path([(x - 3.5, y), (x + 3.5, y)]) + polyline_path([(x, y - 3.5), (x, y + 3.5)])
    return [circle(x, y, 2.2, Paint(WHITE, BLACK, 0.25)), PathShape(cross, Paint(stroke=BLACK, width=0.25))]


def _alignment_points(row: int, column: int, across: int, cities: Sequence[Point]) -> Iterator[Point]:
    """On the board, two for each seam of a sheet: as near its ends as they can be without lying on a city or a name."""

    def clearance(point: Point) -> float:
        return min(_CITY_CLEARANCE, *(math.dist(point, city) for city in cities))

    for is_upright, length, first, other in ((True, SHEET_HEIGHT, column, row), (False, SHEET_WIDTH, row, column)):
        for seam in {first, first + 1} - {0, across}:
            at = seam * (SHEET_WIDTH if is_upright else SHEET_HEIGHT)
            for end, way in ((other * length, 1), ((other + 1) * length, -1)):
                along = (end + way * step for step in range(9, int(length / 2) - 15, 5))
                yield max(((at, each) if is_upright else (each, at) for each in along), key=clearance)


def _draw_sheet_locator(row: int, column: int, across: int, left: float, top: float) -> list[Shape]:
    """The whole board in small, with this sheet filled in."""
    width = 8 / across
    height = 5.8 / across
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


def board_pages(edition: Edition, lang: str, paper: PaperSize) -> list[Page]:
    across = sheets_across(edition)
    paper = paper.landscape
    scale = across * SHEET_WIDTH / WIDTH
    renderer = MapRenderer(edition, lang, magnified=scale / _MM_PER_PIXEL)
    shapes = [*renderer.background.shapes, *renderer.draw_cities({}).shapes]
    cities = [(x * scale, y * scale) for x, y in renderer.positions.values()]
    left = (paper.width - SHEET_WIDTH - OVERLAP) / 2
    top = MARGIN - 1
    pages = []
    right = left + SHEET_WIDTH
    bottom = top + SHEET_HEIGHT
    for row, column in product(range(across), repeat=2):
        x = column * SHEET_WIDTH
        y = row * SHEET_HEIGHT
        sight = Rect(x, y, x + SHEET_WIDTH + OVERLAP, y + SHEET_HEIGHT + OVERLAP)
        # Outlines and the legend may lie anywhere; of the cities and their names, a sheet needs only its own.
        own = [
            shape
            for shape in shapes
            if isinstance(shape, PathShape)
            or (shape.x, shape.y) == (0, 0)
            or sight.overlaps(Rect.from_centre((shape.x * scale, shape.y * scale), 2 * _MAX_LABEL_WIDTH, 50))
        ]
        board = Picture(WIDTH * scale, HEIGHT * scale, [Group(own, scale=scale)])
        marks = [
            (left + mark_x - x, top + mark_y - y) for mark_x, mark_y in _alignment_points(row, column, across, cities)
        ]
        words = say("kit.board_sheet", lang, row=row + 1, column=column + 1)
        notes = Rect(left + 14, bottom + OVERLAP + 1, right - 6, bottom + OVERLAP + 9)
        marked: list[Shape] = [
            draw_cut_marks([left, right], [top, bottom], OVERLAP + 2),
            *(shape for point in marks for shape in _draw_alignment_mark(point)),
            *_draw_sheet_locator(row, column, across, left + 3, notes.top + 0.5),
            *fit_text_in_rect(words, notes, 2.6, 2.2, "start"),
        ]
        frame = Rect(left, top, right + OVERLAP, bottom + OVERLAP)
        pages.append(Page(paper, ["board"], marked, Viewport(board, sight, frame)))
    return pages
