"""Pages, and pieces laid out on them with marks for cutting."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..shapes import Box, Outline, Paint, Picture, Shape, Text, rectangle, through

BLACK, GREY, WHITE = "#000000", "#555555", "#ffffff"
MARGIN, WIDEST_PIECE = 10, 190
HEADING_ROOM = 11
_CUT_LINE, _CUT_MARK = Paint(stroke="#aaaaaa", width=0.1), Paint(stroke=BLACK, width=0.2)


class Paper(NamedTuple):
    width: float
    height: float

    @property
    def turned(self) -> Paper:
        return Paper(self.height, self.width)

    @property
    def bottom(self) -> float:
        """How far down things may go, above the footer."""
        return self.height - 12


PAPERS = {"A4": Paper(210, 297), "Letter": Paper(215.9, 279.4)}
TALLEST_PIECE = min(paper.bottom for paper in PAPERS.values()) - MARGIN - HEADING_ROOM


class Window(NamedTuple):
    """Shows in a `frame` of the page the part of a larger picture that is within `sight`."""

    picture: Picture
    sight: Box
    frame: Box


@dataclass
class Page:
    """It holds some `parts` of the kit. The `shapes` lie over the `window`."""

    paper: Paper
    parts: list[str]
    shapes: list[Shape] = field(default_factory=list)
    window: Window | None = None

    @property
    def picture(self) -> Picture:
        return Picture(*self.paper, self.shapes)


def cut_marks(xs: Sequence[float], ys: Sequence[float], length: float = 2.5) -> Outline:
    """Ticks around a grid, in line with its cuts."""
    near, far = 0.6, 0.6 + length
    ticks = [[(x, y + way * near), (x, y + way * far)] for x in xs for y, way in ((ys[0], -1), (ys[-1], 1))]
    ticks += [[(x + way * near, y), (x + way * far, y)] for y in ys for x, way in ((xs[0], -1), (xs[-1], 1))]
    return Outline("".join(map(through, ticks)), _CUT_MARK)


def grid(pieces: Sequence[Picture], left: float, top: float, columns: int, mirrored: bool = False) -> list[Shape]:
    """Pieces of one size, edge to edge so that one cut serves two. Their backs go `mirrored`, from the right."""
    width, height = pieces[0].width, pieces[0].height
    shapes: list[Shape] = []
    for at, piece in enumerate(pieces):
        row, column = divmod(at, columns)
        x, y = left + (columns - 1 - column if mirrored else column) * width, top + row * height
        shapes += [piece.at(x, y), *([] if mirrored else [rectangle(x, y, width, height, _CUT_LINE)])]
    xs = [left + column * width for column in range(min(columns, len(pieces)) + 1)]
    ys = [top + row * height for row in range(-(-len(pieces) // columns) + 1)]
    return shapes if mirrored else [*shapes, cut_marks(xs, ys)]


def cut_outs(parts: Iterable[tuple[str, str, Sequence[Picture]]], paper: Paper) -> list[Page]:
    """Each part's id, heading and pieces. A part goes on under the one before, if a row of it has room there."""
    pages: list[Page] = []
    left, y = (paper.width - WIDEST_PIECE) / 2, paper.bottom
    for part, heading, pieces in parts:
        for (width, height), alike in groupby(pieces, lambda piece: (piece.width, piece.height)):
            waiting, columns = list(alike), int(WIDEST_PIECE / width + 1e-9)
            while waiting:
                if y + HEADING_ROOM + height > paper.bottom:
                    pages.append(Page(paper, []))
                    y = MARGIN
                rows = min(int((paper.bottom - y - HEADING_ROOM) // height), -(-len(waiting) // columns))
                laid, waiting = waiting[: rows * columns], waiting[rows * columns :]
                page = pages[-1]
                page.parts += [] if part in page.parts else [part]
                page.shapes += [Text(left, y + 6, heading, 3.2, BLACK), *grid(laid, left, y + HEADING_ROOM, columns)]
                y += HEADING_ROOM + rows * height + 3
    return pages
