"""The map, enlarged over several sheets that are glued into a board."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product

from ...engine import Edition
from ...text import say
from ..map.layout import HEIGHT, WIDTH, get_map_layout
from ..map.renderer import MapRenderer
from ..shapes import Group, Paint, PathShape, Picture, Point, Rect, Shape, circle, polyline_path, rectangle
from .pages import BLACK, MARGIN, WHITE, Page, PaperSize, Viewport, draw_cut_marks
from .typesetting import fit_text_in_rect

SHEET_WIDTH = 250  # the part of the board on one sheet; fits both A4 and Letter
SHEET_HEIGHT = SHEET_WIDTH * HEIGHT / WIDTH
OVERLAP = 4  # at the right and the bottom, to glue the next sheet on
_MM_PER_PIXEL = 0.265  # at 96 dpi
_MAX_LABEL_WIDTH = 70
_CITY_CLEARANCE = 60


def sheets_across(edition: Edition) -> int:
    """The board's width and height in sheets: enough for a token to fit on each city."""
    return max(2, math.ceil(1.15 / get_map_layout(edition).scale))


def _draw_alignment_mark(point: Point) -> list[Shape]:
    """A crosshair on a seam, half of which is printed on each of the two sheets."""
    x, y = point
    cross = polyline_path([(x - 3.5, y), (x + 3.5, y)]) + polyline_path([(x, y - 3.5), (x, y + 3.5)])
    return [circle(x, y, 2.2, Paint(WHITE, BLACK, 0.25)), PathShape(cross, Paint(stroke=BLACK, width=0.25))]


def _alignment_points(row: int, column: int, sheets_per_side: int, cities: Sequence[Point]) -> Iterator[Point]:
    """Two points on each seam of a sheet, in board coordinates: near the seam's ends, but away from cities."""

    def clearance(point: Point) -> float:
        return min(_CITY_CLEARANCE, *(math.dist(point, city) for city in cities))

    for is_vertical, length, first, other in ((True, SHEET_HEIGHT, column, row), (False, SHEET_WIDTH, row, column)):
        for seam in {first, first + 1} - {0, sheets_per_side}:
            seam_position = seam * (SHEET_WIDTH if is_vertical else SHEET_HEIGHT)
            for end, direction in ((other * length, 1), ((other + 1) * length, -1)):
                along = (end + direction * step for step in range(9, int(length / 2) - 15, 5))
                yield max(
                    ((seam_position, each) if is_vertical else (each, seam_position) for each in along), key=clearance
                )


def _draw_sheet_locator(row: int, column: int, sheets_per_side: int, left: float, top: float) -> list[Shape]:
    """A thumbnail of the grid of sheets, with this sheet filled in."""
    width = 8 / sheets_per_side
    height = 5.8 / sheets_per_side
    fills = {(row, column): BLACK}
    return [
        rectangle(left + x * width, top + y * height, width, height, Paint(fills.get((y, x), ""), BLACK, 0.15))
        for y, x in product(range(sheets_per_side), repeat=2)
    ]


def board_pages(edition: Edition, lang: str, paper: PaperSize) -> list[Page]:
    """The board's sheets, row by row."""
    sheets_per_side = sheets_across(edition)
    paper = paper.landscape
    scale = sheets_per_side * SHEET_WIDTH / WIDTH
    renderer = MapRenderer(edition, lang, magnification=scale / _MM_PER_PIXEL)
    shapes = [*renderer.background.shapes, *renderer.draw_cities({}).shapes]
    cities = [(x * scale, y * scale) for x, y in renderer.positions.values()]
    left = (paper.width - SHEET_WIDTH - OVERLAP) / 2
    top = MARGIN - 1
    pages = []
    right = left + SHEET_WIDTH
    bottom = top + SHEET_HEIGHT
    for row, column in product(range(sheets_per_side), repeat=2):
        x = column * SHEET_WIDTH
        y = row * SHEET_HEIGHT
        source = Rect(x, y, x + SHEET_WIDTH + OVERLAP, y + SHEET_HEIGHT + OVERLAP)
        # Paths and the legend may cross any sheet; cities and labels are kept only if they are near this one.
        visible = [
            shape
            for shape in shapes
            if isinstance(shape, PathShape)
            or (shape.x, shape.y) == (0, 0)
            or source.overlaps(Rect.from_centre((shape.x * scale, shape.y * scale), 2 * _MAX_LABEL_WIDTH, 50))
        ]
        board = Picture(WIDTH * scale, HEIGHT * scale, [Group(visible, scale=scale)])
        marks = [
            (left + mark_x - x, top + mark_y - y)
            for mark_x, mark_y in _alignment_points(row, column, sheets_per_side, cities)
        ]
        caption = say("kit.board_sheet", lang, row=row + 1, column=column + 1)
        notes = Rect(left + 14, bottom + OVERLAP + 1, right - 6, bottom + OVERLAP + 9)
        overlay: list[Shape] = [
            draw_cut_marks([left, right], [top, bottom], OVERLAP + 2),
            *(shape for point in marks for shape in _draw_alignment_mark(point)),
            *_draw_sheet_locator(row, column, sheets_per_side, left + 3, notes.top + 0.5),
            *fit_text_in_rect(caption, notes, 2.6, 2.2, "start"),
        ]
        frame = Rect(left, top, right + OVERLAP, bottom + OVERLAP)
        pages.append(Page(paper, ["board"], overlay, Viewport(board, source, frame)))
    return pages
