"""Pages, and the layout of pieces on them with cut marks."""

from __future__ import annotations

import math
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
    """A sheet's width and height in millimetres."""

    width: float
    height: float

    @property
    def landscape(self) -> PaperSize:
        return PaperSize(self.height, self.width)

    @property
    def bottom(self) -> float:
        """The lowest y that content may reach, above the footer."""
        return self.height - 12


PAPER_SIZES = {"A4": PaperSize(210, 297), "Letter": PaperSize(215.9, 279.4)}
MAX_PIECE_HEIGHT = min(paper.bottom for paper in PAPER_SIZES.values()) - MARGIN - HEADING_HEIGHT


class Viewport(NamedTuple):
    """Shows the `source` rectangle of a large picture in the `target` rectangle of a page."""

    picture: Picture
    source: Rect
    target: Rect


@dataclass
class Page:
    """One printed page. `parts` names the parts of the kit on it; `shapes` are drawn over the `viewport`."""

    paper: PaperSize
    parts: list[str]
    shapes: list[Shape] = field(default_factory=list)
    viewport: Viewport | None = None

    @property
    def picture(self) -> Picture:
        return Picture(*self.paper, self.shapes)


def draw_cut_marks(xs: Sequence[float], ys: Sequence[float], length: float = 2.5) -> PathShape:
    """Short marks around a grid, in line with its vertical cuts at `xs` and its horizontal cuts at `ys`."""
    near = 0.6
    far = 0.6 + length
    ticks = [
        [(x, y + direction * near), (x, y + direction * far)] for x in xs for y, direction in ((ys[0], -1), (ys[-1], 1))
    ]
    ticks += [
        [(x + direction * near, y), (x + direction * far, y)] for y in ys for x, direction in ((xs[0], -1), (xs[-1], 1))
    ]
    return PathShape("".join(map(polyline_path, ticks)), _CUT_MARK)


def arrange_in_grid(
    pieces: Sequence[Picture], left: float, top: float, columns: int, mirrored: bool = False
) -> list[Shape]:
    """Pieces of one size, edge to edge so that neighbours share a cut.

    `mirrored` is for the reverse side of a sheet: rows run from the right, and there are no cut marks.
    """
    width = pieces[0].width
    height = pieces[0].height
    shapes: list[Shape] = []
    for index, piece in enumerate(pieces):
        row, column = divmod(index, columns)
        x = left + (columns - 1 - column if mirrored else column) * width
        y = top + row * height
        shapes.append(piece.to_group(x, y))
        if not mirrored:
            shapes.append(rectangle(x, y, width, height, _CUT_LINE))
    xs = [left + column * width for column in range(min(columns, len(pieces)) + 1)]
    ys = [top + row * height for row in range(math.ceil(len(pieces) / columns) + 1)]
    return shapes if mirrored else [*shapes, draw_cut_marks(xs, ys)]


def paginate_pieces(parts: Iterable[tuple[str, str, Sequence[Picture]]], paper: PaperSize) -> list[Page]:
    """Lays out parts given as (id, heading, pieces). A part shares a page with the previous one if a row fits."""
    pages: list[Page] = []
    left = (paper.width - MAX_PIECE_WIDTH) / 2
    y = paper.bottom
    for part, heading, pieces in parts:
        for (width, height), same_size in groupby(pieces, lambda piece: (piece.width, piece.height)):
            remaining = list(same_size)
            columns = int(MAX_PIECE_WIDTH / width + 1e-9)
            while remaining:
                if y + HEADING_HEIGHT + height > paper.bottom:
                    pages.append(Page(paper, []))
                    y = MARGIN
                rows = min(int((paper.bottom - y - HEADING_HEIGHT) // height), math.ceil(len(remaining) / columns))
                batch = remaining[: rows * columns]
                remaining = remaining[rows * columns :]
                page = pages[-1]
                if part not in page.parts:
                    page.parts.append(part)
                page.shapes += [
                    Text(left, y + 6, heading, 3.2, BLACK),
                    *arrange_in_grid(batch, left, y + HEADING_HEIGHT, columns),
                ]
                y += HEADING_HEIGHT + rows * height + 3
    return pages
