"""Positions city names and badges beside their cities, never over a city or over one another."""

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
    """A spatial index of rectangles on a grid, for fast overlap tests on a large map."""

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
        """The stored rectangles that overlap `rect`. One may be yielded more than once."""
        return (other for cell in self._cells_under(rect) for other in cell if other.overlaps(rect))

    def has_room_for(self, rect: Rect) -> bool:
        """Whether `rect` lies within the map and overlaps nothing."""
        return MAP_BOUNDS.contains(rect) and next(self.overlapping(rect), None) is None


def rects_around(point: Point, clearance: float, size: Point) -> Iterator[Rect]:
    """Candidate rectangles of `size` on all sides of a point, `clearance` away from it, the most readable first."""
    x, y = point
    width, height = size
    for angle in _DIRECTIONS:
        dx = math.cos(angle)
        dy = math.sin(angle)
        longer = max(abs(dx), abs(dy))
        centre = x + dx / longer * (clearance + width / 2 + 0.01), y + dy / longer * (clearance + height / 2 + 0.01)
        yield Rect.from_centre(centre, width, height)


def _ambiguity(rect: Rect, own: Point, other_cities: Sequence[Point]) -> float:
    """A penalty for a label that is about as close to another city as to its own."""

    def distance(point: Point) -> float:
        return math.dist(point, clamp_point(rect, *point)) + math.dist(point, rect.centre) / 3

    return sum(max(0, distance(own) + 8 - distance(point)) for point in other_cities)


def place_labels(
    positions: Mapping[str, Point],
    clearances: Mapping[str, float],
    sizes: Mapping[str, Point],
    obstacles: RectIndex,
    routes: RectIndex,
) -> dict[str, Rect]:
    """A rectangle for each city's label, clear of `obstacles` and, if possible, of `routes`.

    The cities in `sizes` are in order of priority: where space runs out, later ones get no label.
    """
    choices: dict[str, Sequence[Rect]] = {}
    for city, size in sizes.items():
        free = [rect for rect in rects_around(positions[city], clearances[city], size) if obstacles.has_room_for(rect)]
        other_cities = [
            point
            for other, point in positions.items()
            if other != city and math.dist(point, positions[city]) < 2 * size[0]
        ]
        costs = {
            rect: len(set(routes.overlapping(rect)))
            + min(rank, 6) / 3
            + _ambiguity(rect, positions[city], other_cities)
            for rank, rect in enumerate(free)
        }
        if free:
            choices[city] = sorted(free, key=costs.__getitem__)
    picks = {city: rects[0] for city, rects in choices.items()}
    for _ in range(6):
        picked = RectIndex(picks.values())
        clashing = [
            city for city, rect in picks.items() if any(other is not rect for other in picked.overlapping(rect))
        ]
        for city in sorted(clashing, key=lambda city: -len(choices[city])):
            others = [rect for other, rect in picks.items() if other != city]
            picks[city] = min(choices[city], key=lambda rect: sum(map(rect.overlaps, others)))
    placed = {}
    taken = RectIndex()
    for city, pick in picks.items():
        if rect := next(filter(taken.has_room_for, (pick, *choices[city])), None):
            placed[city] = rect
            taken.add(rect)
    return placed
