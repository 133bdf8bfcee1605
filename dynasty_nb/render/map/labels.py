"""Where names and badges go: beside their cities, and never over a city or one another."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from ..shapes import Point, Rect
from .layout import MAP_BOUNDS, clamp_point

_CELL_SIZE = 32
# Below, right, left and above come first, as they read best.
_DIRECTIONS = [math.radians(degrees) for degrees in (90, 0, 180, 270, *(d for d in range(0, 360, 15) if d % 90))]


class RectIndex:
    """Boxes on the map, kept by where they are so that a big board is searched quickly."""

    def __init__(self, rects: Iterable[Rect] = ()) -> None:
        self._cells: defaultdict[tuple[int, int], list[Rect]] = defaultdict(list)
        for rect in rects:
            self.add(rect)

    def _cells_under(self, rect: Rect) -> Iterator[list[Rect]]:
        left, top, right, bottom = (int(side // _CELL_SIZE) for side in rect)
        return (self._cells[cell] for cell in product(range(left, right + 1), range(top, bottom + 1)))

    def add(self, rect: Rect) -> None:
        for cell in self._cells_under(rect):
            cell.append(rect)

    def overlapping(self, rect: Rect) -> Iterator[Rect]:
        """Those that it overlaps, perhaps more than once."""
        return (other for cell in self._cells_under(rect) for other in cell if other.overlaps(rect))

    def has_room_for(self, rect: Rect) -> bool:
        return MAP_BOUNDS.contains(rect) and next(self.overlapping(rect), None) is None


def rects_around(point: Point, reach: float, size: Point) -> Iterator[Rect]:
    """Boxes of a size that touch the square which reaches so far from the spot, all round it."""
    (x, y) = point
    (width, height) = size
    for way in _DIRECTIONS:
        across = math.cos(way)
        down = math.sin(way)
        out = max(abs(across), abs(down))
        centre = x + across / out * (reach + width / 2 + 0.01), y + down / out * (reach + height / 2 + 0.01)
        yield Rect.from_centre(centre, width, height)


def _ambiguity(rect: Rect, own: Point, rivals: Sequence[Point]) -> float:
    """How easily a label here is taken for another city's."""

    def distance(point: Point) -> float:
        return math.dist(point, clamp_point(rect, *point)) + math.dist(point, rect.centre) / 3

    return sum(max(0, distance(own) + 8 - distance(point)) for point in rivals)


def place_labels(
    positions: Mapping[str, Point],
    reaches: Mapping[str, float],
    sizes: Mapping[str, Point],
    fixed: RectIndex,
    roads: RectIndex,
) -> dict[str, Rect]:
    """A box for each of `sizes`, off the `roads` if it can be. Where there is no room, later ones are left out."""
    choices: dict[str, Sequence[Rect]] = {}
    for city, size in sizes.items():
        free = [rect for rect in rects_around(positions[city], reaches[city], size) if fixed.has_room_for(rect)]
        rivals = [
            point
            for other, point in positions.items()
            if other != city and math.dist(point, positions[city]) < 2 * size[0]
        ]
        costs = {
            rect: len(set(roads.overlapping(rect))) + min(at, 6) / 3 + _ambiguity(rect, positions[city], rivals)
            for at, rect in enumerate(free)
        }
        if free:
            choices[city] = sorted(free, key=costs.__getitem__)
    picks = {city: rects[0] for city, rects in choices.items()}
    for _ in range(6):
        settled = RectIndex(picks.values())
        clashing = [
            city for city, rect in picks.items() if any(other is not rect for other in settled.overlapping(rect))
        ]
        for city in sorted(clashing, key=lambda city: -len(choices[city])):
            others = [rect for other, rect in picks.items() if other != city]
            picks[city] = min(choices[city], key=lambda rect: sum(map(rect.overlaps, others)))
    placed = {}
    written = RectIndex()
    for city, pick in picks.items():
        if rect := next(filter(written.has_room_for, (pick, *choices[city])), None):
            placed[city] = rect
            written.add(rect)
    return placed
