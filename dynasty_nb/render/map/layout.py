"""Where the cities stand: where they were put, or else by coordinates or routes, far enough apart to be clicked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations, product
from random import Random
from statistics import StatisticsError, fmean, linear_regression
from typing import NamedTuple

from ...engine.edition import Edition
from ..shapes import Box, Point

WIDTH, HEIGHT, LEGEND = 540, 390, 24
LAND = Box(4, 4, WIDTH - 4, HEIGHT - LEGEND)
ROOMY_GAP = 60  # between cities, so that they are a finger apart on a phone
FEW_CITIES = 60  # more are not moved against one another, but set on a grid
MOST_STRETCH = 1.7
_FIELD = Box(42, 36, WIDTH - 42, HEIGHT - LEGEND - 32)
_WITHIN_FRAME = Box(22, 22, WIDTH - 22, HEIGHT - LEGEND - 20)  # for a city that is put by hand
_GOLDEN_ANGLE = 2.4
_FAR_FROM_HOME = 50  # a city that is put farther than this from its coordinates does not take its river along
Projection = Callable[[float, float], Point]
Neighbours = Mapping[str, set[str]]


class Layout(NamedTuple):
    """`scale` is under 1 on a crowded board. `place` gives the spot of a longitude and latitude, if cities have any."""

    spots: dict[str, Point]
    scale: float
    place: Projection | None


class _Board(NamedTuple):
    """All that a layout depends on, so that a new name or prize does not have it worked out again."""

    capital: str
    cities: tuple[str, ...]
    routes: tuple[tuple[str, str], ...]
    coordinates: tuple[tuple[str, Point], ...]
    places: tuple[tuple[str, Point], ...]


def spot_of(place: Point) -> Point:
    """On the map, for a place in per cent."""
    return within(_WITHIN_FRAME, place[0] * WIDTH / 100, place[1] * HEIGHT / 100)


def place_of(spot: Point) -> Point:
    """In per cent, for a spot on the map or near it."""
    x, y = within(_WITHIN_FRAME, *spot)
    return round(100 * x / WIDTH, 2), round(100 * y / HEIGHT, 2)


@lru_cache(maxsize=16)
def layout_of(edition: Edition) -> Layout:
    """It also serves a box that is being entered, which may have no cities, no capital, or cities with no route."""
    cities = edition.cities
    known = tuple((id, (c.lon, c.lat)) for id, c in cities.items() if c.lat is not None and c.lon is not None)
    return _layout(_Board(edition.capital, tuple(cities), edition.routes, known, tuple(edition.places.items())))


@lru_cache(maxsize=16)
def _layout(board: _Board) -> Layout:
    scale = min(1.0, math.sqrt(22 / max(1, len(board.cities))))
    if board.places or len(board.cities) < 2:
        return _as_placed(board, scale)
    known = dict(board.coordinates)
    on_earth = len(set(known.values())) > 1
    if on_earth:
        squeeze = max(0.1, math.cos(math.radians(fmean(lat for _, lat in known.values()))))
        raw = _beside_neighbours(board, {id: (lon * squeeze, -lat) for id, (lon, lat) in known.items()})
    else:
        raw = _by_routes(board)
    fit = _fitting(raw.values())
    true = [fit(*raw[id]) for id in board.cities]
    spots = _pushed_apart(true, ROOMY_GAP * scale) if len(true) <= FEW_CITIES else _on_grid(true)
    follow = _following(true, spots) if len(true) <= FEW_CITIES else lambda x, y: (x, y)

    def place(lon: float, lat: float) -> Point:
        return follow(*fit(lon * squeeze, -lat))

    return Layout(dict(zip(board.cities, spots, strict=True)), scale, place if on_earth else None)


def _as_placed(board: _Board, scale: float) -> Layout:
    """Cities that have a place stand just there, and the others find room among them."""
    spots, known = {id: spot_of(place) for id, place in board.places}, dict(board.coordinates)
    place = _projection([(known[id], spot) for id, spot in spots.items() if id in known])
    if len(spots) < len(board.cities):
        neighbours, gap = _neighbours(board), 0.7 * ROOMY_GAP * scale
        room = _Room(gap, spots.values())
        for city in _steps_from(neighbours, spots or board.cities):
            if city not in spots:
                near = [spots[other] for other in sorted(neighbours[city]) if other in spots]
                wanted = place(*known[city]) if place and city in known else _middle(near or [_FIELD.centre])
                spots[city] = room.take_near(wanted)
    return Layout({id: spots[id] for id in board.cities}, scale, place)


class _Room:
    """The map as a grid, whose cells are free where no city is within a `gap`."""

    def __init__(self, gap: float, taken: Iterable[Point]) -> None:
        self._gap, self._step = gap, gap / 2
        columns, rows = (int(side / self._step) for side in (_FIELD.right - _FIELD.left, _FIELD.bottom - _FIELD.top))
        self._free = set(product(range(columns + 1), range(rows + 1)))
        for spot in taken:
            self._take(spot)

    def _cell(self, spot: Point) -> Point:
        return (spot[0] - _FIELD.left) / self._step, (spot[1] - _FIELD.top) / self._step

    def _take(self, spot: Point) -> None:
        x, y = self._cell(spot)
        around = product(range(round(x) - 2, round(x) + 3), range(round(y) - 2, round(y) + 3))
        self._free -= {cell for cell in around if math.dist(cell, (x, y)) * self._step < self._gap - 0.01}

    def take_near(self, wanted: Point) -> Point:
        """The nearest free spot; on a map that is full, the one wanted."""
        if not self._free:
            return within(_FIELD, *wanted)
        column, row = min(self._free, key=partial(math.dist, self._cell(wanted)))
        self._take(spot := (_FIELD.left + column * self._step, _FIELD.top + row * self._step))
        return spot


def _middle(points: Sequence[Point]) -> Point:
    return fmean(x for x, _ in points), fmean(y for _, y in points)


def _projection(pairs: Sequence[tuple[Point, Point]]) -> Projection | None:
    """From coordinates to the spots of the cities that have them. None if the map is too unlike the land."""

    def fitted(pairs: Sequence[tuple[Point, Point]]) -> Projection:
        across, down = (linear_regression([c[axis] for c, _ in pairs], [s[axis] for _, s in pairs]) for axis in (0, 1))
        if across.slope <= 0 or down.slope >= 0:
            raise StatisticsError("north is not up")
        return lambda lon, lat: (across.intercept + across.slope * lon, down.intercept + down.slope * lat)

    try:
        rough = fitted(pairs)
        at_home = [(known, spot) for known, spot in pairs if math.dist(rough(*known), spot) < _FAR_FROM_HOME]
        fit = fitted(at_home)
    except StatisticsError:
        return None
    if len(at_home) < max(3, len(pairs) / 2):
        return None
    if len(at_home) > FEW_CITIES:
        return fit
    follow = _following([fit(*known) for known, _ in at_home], [spot for _, spot in at_home])
    return lambda lon, lat: follow(*fit(lon, lat))


def _neighbours(board: _Board) -> Neighbours:
    """Parts of the map that no route joins are joined here, so that each has somewhere to be."""
    neighbours: dict[str, set[str]] = {city: set() for city in board.cities}
    for start, end in board.routes:
        neighbours[start].add(end)
        neighbours[end].add(start)
    reached: set[str] = set()
    firsts: list[str] = []
    for city in board.cities:
        if city not in reached:
            reached.update(_steps_from(neighbours, [city]))
            firsts.append(city)
    for at, city in enumerate(firsts[1:]):
        neighbours[city].add(firsts[at // 3])
        neighbours[firsts[at // 3]].add(city)
    return neighbours


def _steps_from(neighbours: Neighbours, starts: Iterable[str]) -> dict[str, int]:
    """How many routes lead to each city, the nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for city in queue:
        for near in sorted(other for other in neighbours[city] if other not in steps):
            steps[near] = steps[city] + 1
            queue.append(near)
    return steps


def _beside_neighbours(board: _Board, known: dict[str, Point]) -> dict[str, Point]:
    spots, neighbours = dict(known), _neighbours(board)
    for city in _steps_from(neighbours, known):
        if city not in spots:
            spots[city] = _middle([spots[near] for near in neighbours[city] if near in spots])
    return spots


def _by_routes(board: _Board, rounds: int = 20) -> dict[str, Point]:
    """Spots whose distances are like the numbers of routes between them (stress, by stochastic descent).

    networkx's layouts would need numpy and SciPy, which the players' panels do without.
    """
    neighbours, first = _neighbours(board), board.capital or board.cities[0]
    from_landmarks = {first: _steps_from(neighbours, [first])}
    while len(from_landmarks) < (len(board.cities) if len(board.cities) <= FEW_CITIES else 6):
        farthest = max(board.cities, key=lambda city: min(steps[city] for steps in from_landmarks.values()))
        from_landmarks[farthest] = _steps_from(neighbours, [farthest])
    wishes = [(mark, city, far) for mark, steps in from_landmarks.items() for city, far in steps.items() if far]
    wishes += [(start, end, 1) for start, end in board.routes]
    if len(board.cities) > FEW_CITIES:  # or the cities around one would fall on one spot
        wishes += [(*pair, 2) for near in neighbours.values() for pair in combinations(sorted(near)[:5], 2)]
    chance, widest = Random(0), max(far for _, _, far in wishes)
    spots = {city: complex(chance.random(), chance.random()) for city in board.cities}
    wishes.sort(key=lambda _: chance.random())
    for turn in range(rounds):
        eagerness = widest**2 * (0.05 / widest**2) ** (turn / (rounds - 1))
        for one, other, far in wishes:
            gap = spots[one] - spots[other] or 1e-6
            pull = gap * (1 - far / abs(gap)) / 2 * min(1, eagerness / far**2)
            spots[one] -= pull
            spots[other] += pull
    centre = sum(spots.values()) / len(spots)
    long_axis = (sum((spot - centre) ** 2 for spot in spots.values()) or 1) ** 0.5
    turned = {city: (spot - centre) / long_axis for city, spot in spots.items()}
    return {city: (spot.real, spot.imag) for city, spot in turned.items()}


def _fitting(points: Iterable[Point]) -> Projection:
    xs, ys = zip(*points, strict=True)
    across = (_FIELD.right - _FIELD.left) / max(max(xs) - min(xs), 1e-9)
    down = (_FIELD.bottom - _FIELD.top) / max(max(ys) - min(ys), 1e-9)
    across, down = min(across, down * MOST_STRETCH), min(down, across * MOST_STRETCH)
    middle_x, middle_y, (left, top) = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2, _FIELD.centre
    return lambda x, y: (left + (x - middle_x) * across, top + (y - middle_y) * down)


def within(box: Box, x: float, y: float) -> Point:
    """The nearest point of the box."""
    return min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)


def _pushed_apart(points: Sequence[Point], gap: float) -> list[Point]:
    # The nudge parts cities that stand on one spot or in one line.
    spots = [complex(x, y) + 0.1 * math.e ** (1j * _GOLDEN_ANGLE * at) for at, (x, y) in enumerate(points)]
    for _ in range(80):
        crowded = False
        for one, other in combinations(range(len(spots)), 2):
            offset = spots[one] - spots[other] or 1e-6
            if (distance := abs(offset)) < gap - 0.3:
                push, crowded = offset * (gap / distance - 1) * 0.4, True
                spots[one] += push
                spots[other] -= push
        spots = [complex(*within(_FIELD, spot.real, spot.imag)) for spot in spots]
        if not crowded:
            break
    return [(spot.real, spot.imag) for spot in spots]


def _on_grid(points: Sequence[Point]) -> list[Point]:
    """Each point in the nearest free cell."""
    width, height = _FIELD.right - _FIELD.left, _FIELD.bottom - _FIELD.top
    side = math.sqrt(width * height / len(points) / 1.8)
    columns, rows = int(width / side) + 1, int(height / side) + 1
    free = set(product(range(columns), range(rows)))
    outwards = sorted(product(range(-columns, columns), range(-rows, rows)), key=lambda step: math.hypot(*step))
    spots = []
    for x, y in points:
        column, row = round((x - _FIELD.left) / side), round((y - _FIELD.top) / side)
        cell = next(cell for across, down in outwards if (cell := (column + across, row + down)) in free)
        free.remove(cell)
        spots.append((_FIELD.left + cell[0] * side, _FIELD.top + cell[1] * side))
    return spots


def _following(before: Sequence[Point], after: Sequence[Point]) -> Projection:
    """Bends the land with the cities that were moved, so that each stays on its river."""
    moves = [(complex(*old), complex(*new) - complex(*old)) for old, new in zip(before, after, strict=True)]

    def follow(x: float, y: float) -> Point:
        spot, shift, total = complex(x, y), 0j, ROOMY_GAP**-4 / 10
        for start, move in moves:
            weight = (abs(spot - start) + 8) ** -4
            shift, total = shift + weight * move, total + weight
        return x + shift.real / total, y + shift.imag / total

    return follow
