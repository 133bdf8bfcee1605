"""Where names and badges go: beside their cities, and never over a city or one another."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from ..shapes import Box, Point
from .layout import LAND, within

_CELL = 32
# Below, right, left and above come first, as they read best.
_WAYS = [math.radians(degrees) for degrees in (90, 0, 180, 270, *(d for d in range(0, 360, 15) if d % 90))]


class Taken:
    """Boxes on the map, kept by where they are so that a big board is searched quickly."""

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        self._cells: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in boxes:
            self.add(box)

    def _cells_under(self, box: Box) -> Iterator[list[Box]]:
        left, top, right, bottom = (int(side // _CELL) for side in box)
        return (self._cells[cell] for cell in product(range(left, right + 1), range(top, bottom + 1)))

    def add(self, box: Box) -> None:
        for cell in self._cells_under(box):
            cell.append(box)

    def under(self, box: Box) -> Iterator[Box]:
        """Those that it overlaps, perhaps more than once."""
        return (other for cell in self._cells_under(box) for other in cell if other.overlaps(box))

    def has_room_for(self, box: Box) -> bool:
        return LAND.holds(box) and next(self.under(box), None) is None


def beside(spot: Point, reach: float, size: Point) -> Iterator[Box]:
    """Boxes of a size that touch the square which reaches so far from the spot, all round it."""
    (x, y), (width, height) = spot, size
    for way in _WAYS:
        across, down = math.cos(way), math.sin(way)
        out = max(abs(across), abs(down))
        centre = x + across / out * (reach + width / 2 + 0.01), y + down / out * (reach + height / 2 + 0.01)
        yield Box.around(centre, width, height)


def _doubt(box: Box, own: Point, rivals: Sequence[Point]) -> float:
    """How easily a label here is taken for another city's."""

    def distance(spot: Point) -> float:
        return math.dist(spot, within(box, *spot)) + math.dist(spot, box.centre) / 3

    return sum(max(0, distance(own) + 8 - distance(spot)) for spot in rivals)


def place_labels(
    spots: Mapping[str, Point], reaches: Mapping[str, float], sizes: Mapping[str, Point], fixed: Taken, roads: Taken
) -> dict[str, Box]:
    """A box for each of `sizes`, off the `roads` if it can be. Where there is no room, later ones are left out."""
    choices: dict[str, Sequence[Box]] = {}
    for city, size in sizes.items():
        free = [box for box in beside(spots[city], reaches[city], size) if fixed.has_room_for(box)]
        rivals = [spot for other, spot in spots.items() if other != city and math.dist(spot, spots[city]) < 2 * size[0]]
        costs = {
            box: len(set(roads.under(box))) + min(at, 6) / 3 + _doubt(box, spots[city], rivals)
            for at, box in enumerate(free)
        }
        if free:
            choices[city] = sorted(free, key=costs.__getitem__)
    picks = {city: boxes[0] for city, boxes in choices.items()}
    for _ in range(6):
        settled = Taken(picks.values())
        clashing = [city for city, box in picks.items() if any(other is not box for other in settled.under(box))]
        for city in sorted(clashing, key=lambda city: -len(choices[city])):
            others = [box for other, box in picks.items() if other != city]
            picks[city] = min(choices[city], key=lambda box: sum(map(box.overlaps, others)))
    placed, written = {}, Taken()
    for city, pick in picks.items():
        if box := next(filter(written.has_room_for, (pick, *choices[city])), None):
            placed[city] = box
            written.add(box)
    return placed
