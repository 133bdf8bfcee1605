"""Pages, and pieces laid out on them with marks for cutting."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..shapes import Paint, PathShape, Picture, Rect, Shape, Text, polyline_path, rectangle

BLACK = "#000000"
GREY = "#555555"
WHITE = "#ffffff"
MARGIN = 10
MAX_PIECE_WIDTH = 190
HEADING_HEIGHT = 11
_CUT_LINE = Paint(stroke="#aaaaaa", width=0.1)
_CUT_MARK = Paint(stroke=BLACK, width=0.2)


class PaperSize(NamedTuple):
    width: float
    height: float

    @property
    def landscape(self) -> PaperSize:
        return PaperSize(self.height, self.width)

    @property
    def bottom(self) -> float:
        """How far down things may go, above the footer."""
        return self.height - 12


PAPER_SIZES = {"A4": PaperSize(210, 297), "Letter": PaperSize(215.9, 279.4)}
MAX_PIECE_HEIGHT = min(paper.bottom for paper in PAPER_SIZES.values()) - MARGIN - HEADING_HEIGHT


class Viewport(NamedTuple):
    """Shows in a `target` of the page the part of a larger picture that is within `source`."""

    picture: Picture
    source: Rect
    target: Rect


@dataclass
class Page:
    """It holds some `parts` of the kit. The `shapes` lie over the `viewport`."""

    paper: PaperSize
    parts: list[str]
    shapes: list[Shape] = field(default_factory=list)
    viewport: Viewport | None = None

    @property
    def picture(self) -> Picture:
        return Picture(*self.paper, self.shapes)


def draw_cut_marks(xs: Sequence[float], ys: Sequence[float], length: float = 2.5) -> PathShape:
    """Ticks around a grid, in line with its cuts."""
    near = 0.6
    far = 0.6 + length
    ticks = [[(x, y + way * near), (x, y + way * far)] for x in xs for y, way in ((ys[0], -1), (ys[-1], 1))]
    ticks += [[(x + way * near, y), (x + way * far, y)] for y in ys for x, way in ((xs[0], -1), (xs[-1], 1))]
    return PathShape("".join(map(polyline_path, ticks)), _CUT_MARK)


def arrange_in_grid(
    pieces: Sequence[Picture], left: float, top: float, columns: int, mirrored: bool = False
) -> list[Shape]:
    """Pieces of one size, edge to edge so that one cut serves two. Their backs go `mirrored`, from the right."""
    width = pieces[0].width
    height = pieces[0].height
    shapes: list[Shape] = []
    for at, piece in enumerate(pieces):
        row, column = divmod(at, columns)
        x = left + (columns - 1 - column if mirrored else column) * width
        y = top + row * height
        shapes += [piece.to_group(x, y), *([] if mirrored else [rectangle(x, y, width, height, _CUT_LINE)])]
    xs = [left + column * width for column in range(min(columns, len(pieces)) + 1)]
    ys = [top + row * height for row in range(-(-len(pieces) // columns) + 1)]
    return shapes if mirrored else [*shapes, draw_cut_marks(xs, ys)]


def paginate_pieces(parts: Iterable[tuple[str, str, Sequence[Picture]]], paper: PaperSize) -> list[Page]:
    """Each part's id, heading and pieces. A part goes on under the one before, if a row of it has room there."""
    pages: list[Page] = []
    left = (paper.width - MAX_PIECE_WIDTH) / 2
    y = paper.bottom
    for part, heading, pieces in parts:
        for (width, height), alike in groupby(pieces, lambda piece: (piece.width, piece.height)):
            waiting = list(alike)
            columns = int(MAX_PIECE_WIDTH / width + 1e-9)
            while waiting:
                if y + HEADING_HEIGHT + height > paper.bottom:
                    pages.append(Page(paper, []))
                    y = MARGIN
                rows = min(int((paper.bottom - y - HEADING_HEIGHT) // height), -(-len(waiting) // columns))
                laid = waiting[: rows * columns]
                waiting = waiting[rows * columns :]
                page = pages[-1]
                page.parts += [] if part in page.parts else [part]
                page.shapes += [
                    Text(left, y + 6, heading, 3.2, BLACK),
                    *arrange_in_grid(laid, left, y + HEADING_HEIGHT, columns),
                ]
                y += HEADING_HEIGHT + rows * height + 3
    return pages
