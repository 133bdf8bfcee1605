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
from ..shapes import Point, Rect

WIDTH = 540
HEIGHT = 390
LEGEND_HEIGHT = 24
MAP_BOUNDS = Rect(4, 4, WIDTH - 4, HEIGHT - LEGEND_HEIGHT)
CITY_SPACING = 60  # between cities, so that they are a finger apart on a phone
MAX_SPARSE_CITIES = 60  # more are not moved against one another, but set on a grid
MAX_STRETCH = 1.7
_AUTO_BOUNDS = Rect(42, 36, WIDTH - 42, HEIGHT - LEGEND_HEIGHT - 32)
_MANUAL_BOUNDS = Rect(22, 22, WIDTH - 22, HEIGHT - LEGEND_HEIGHT - 20)  # for a city that is put by hand
_GOLDEN_ANGLE = 2.4
_OUTLIER_DISTANCE = 50  # a city that is put farther than this from its coordinates does not take its river along
Projection = Callable[[float, float], Point]
Neighbours = Mapping[str, set[str]]


class MapLayout(NamedTuple):
    """`scale` is under 1 on a crowded board. `place` gives the spot of a longitude and latitude, if cities have any."""

    positions: dict[str, Point]
    scale: float
    projection: Projection | None


class _LayoutInput(NamedTuple):
    """All that a layout depends on, so that a new name or prize does not have it worked out again."""

    capital: str
    cities: tuple[str, ...]
    routes: tuple[tuple[str, str], ...]
    coordinates: tuple[tuple[str, Point], ...]
    manual_positions: tuple[tuple[str, Point], ...]


def percent_to_pixels(place: Point) -> Point:
    """On the map, for a place in per cent."""
    return clamp_point(_MANUAL_BOUNDS, place[0] * WIDTH / 100, place[1] * HEIGHT / 100)


def pixels_to_percent(spot: Point) -> Point:
    """In per cent, for a spot on the map or near it."""
    x, y = clamp_point(_MANUAL_BOUNDS, *spot)
    return round(100 * x / WIDTH, 2), round(100 * y / HEIGHT, 2)


@lru_cache(maxsize=16)
def get_map_layout(edition: Edition) -> MapLayout:
    """It also serves a box that is being entered, which may have no cities, no capital, or cities with no route."""
    cities = edition.cities
    known = tuple((id, (c.lon, c.lat)) for id, c in cities.items() if c.lat is not None and c.lon is not None)
    return _compute_layout(
        _LayoutInput(edition.capital, tuple(cities), edition.routes, known, tuple(edition.places.items()))
    )


@lru_cache(maxsize=16)
def _compute_layout(board: _LayoutInput) -> MapLayout:
    scale = min(1.0, math.sqrt(22 / max(1, len(board.cities))))
    if board.manual_positions or len(board.cities) < 2:
        return _manual_layout(board, scale)
    known = dict(board.coordinates)
    on_earth = len(set(known.values())) > 1
    if on_earth:
        squeeze = max(0.1, math.cos(math.radians(fmean(lat for _, lat in known.values()))))
        raw = _fill_missing_positions(board, {id: (lon * squeeze, -lat) for id, (lon, lat) in known.items()})
    else:
        raw = _stress_layout(board)
    fit = _fit_to_bounds(raw.values())
    true = [fit(*raw[id]) for id in board.cities]
    positions = _push_apart(true, CITY_SPACING * scale) if len(true) <= MAX_SPARSE_CITIES else _snap_to_grid(true)
    follow = _make_warp(true, positions) if len(true) <= MAX_SPARSE_CITIES else lambda x, y: (x, y)

    def place(lon: float, lat: float) -> Point:
        return follow(*fit(lon * squeeze, -lat))

    return MapLayout(dict(zip(board.cities, positions, strict=True)), scale, place if on_earth else None)


def _manual_layout(board: _LayoutInput, scale: float) -> MapLayout:
    """Cities that have a place stand just there, and the others find room among them."""
    positions = {id: percent_to_pixels(place) for id, place in board.manual_positions}
    known = dict(board.coordinates)
    place = _fit_projection([(known[id], spot) for id, spot in positions.items() if id in known])
    if len(positions) < len(board.cities):
        neighbours = _connected_neighbours(board)
        gap = 0.7 * CITY_SPACING * scale
        room = _FreeCells(gap, positions.values())
        for city in _distances_from(neighbours, positions or board.cities):
            if city not in positions:
                near = [positions[other] for other in sorted(neighbours[city]) if other in positions]
                wanted = place(*known[city]) if place and city in known else _centroid(near or [_AUTO_BOUNDS.centre])
                positions[city] = room.take_nearest(wanted)
    return MapLayout({id: positions[id] for id in board.cities}, scale, place)


class _FreeCells:
    """The map as a grid, whose cells are free where no city is within a `gap`."""

    def __init__(self, gap: float, taken: Iterable[Point]) -> None:
        self._gap = gap
        self._step = gap / 2
        columns, rows = (
            int(side / self._step)
            for side in (_AUTO_BOUNDS.right - _AUTO_BOUNDS.left, _AUTO_BOUNDS.bottom - _AUTO_BOUNDS.top)
        )
        self._free = set(product(range(columns + 1), range(rows + 1)))
        for spot in taken:
            self._take(spot)

    def _cell(self, spot: Point) -> Point:
        return (spot[0] - _AUTO_BOUNDS.left) / self._step, (spot[1] - _AUTO_BOUNDS.top) / self._step

    def _take(self, spot: Point) -> None:
        x, y = self._cell(spot)
        around = product(range(round(x) - 2, round(x) + 3), range(round(y) - 2, round(y) + 3))
        self._free -= {cell for cell in around if math.dist(cell, (x, y)) * self._step < self._gap - 0.01}

    def take_nearest(self, wanted: Point) -> Point:
        """The nearest free spot; on a map that is full, the one wanted."""
        if not self._free:
            return clamp_point(_AUTO_BOUNDS, *wanted)
        column, row = min(self._free, key=partial(math.dist, self._cell(wanted)))
        self._take(spot := (_AUTO_BOUNDS.left + column * self._step, _AUTO_BOUNDS.top + row * self._step))
        return spot


def _centroid(points: Sequence[Point]) -> Point:
    return fmean(x for x, _ in points), fmean(y for _, y in points)


def _fit_projection(pairs: Sequence[tuple[Point, Point]]) -> Projection | None:
    """From coordinates to the spots of the cities that have them. None if the map is too unlike the land."""

    def fitted(pairs: Sequence[tuple[Point, Point]]) -> Projection:
        across, down = (linear_regression([c[axis] for c, _ in pairs], [s[axis] for _, s in pairs]) for axis in (0, 1))
        if across.slope <= 0 or down.slope >= 0:
            raise StatisticsError("north is not up")
        return lambda lon, lat: (across.intercept + across.slope * lon, down.intercept + down.slope * lat)

    try:
        rough = fitted(pairs)
        at_home = [(known, spot) for known, spot in pairs if math.dist(rough(*known), spot) < _OUTLIER_DISTANCE]
        fit = fitted(at_home)
    except StatisticsError:
        return None
    if len(at_home) < max(3, len(pairs) / 2):
        return None
    if len(at_home) > MAX_SPARSE_CITIES:
        return fit
    follow = _make_warp([fit(*known) for known, _ in at_home], [spot for _, spot in at_home])
    return lambda lon, lat: follow(*fit(lon, lat))


def _connected_neighbours(board: _LayoutInput) -> Neighbours:
    """Parts of the map that no route joins are joined here, so that each has somewhere to be."""
    neighbours: dict[str, set[str]] = {city: set() for city in board.cities}
    for start, end in board.routes:
        neighbours[start].add(end)
        neighbours[end].add(start)
    reached: set[str] = set()
    firsts: list[str] = []
    for city in board.cities:
        if city not in reached:
            reached.update(_distances_from(neighbours, [city]))
            firsts.append(city)
    for at, city in enumerate(firsts[1:]):
        neighbours[city].add(firsts[at // 3])
        neighbours[firsts[at // 3]].add(city)
    return neighbours


def _distances_from(neighbours: Neighbours, starts: Iterable[str]) -> dict[str, int]:
    """How many routes lead to each city, the nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for city in queue:
        for near in sorted(other for other in neighbours[city] if other not in steps):
            steps[near] = steps[city] + 1
            queue.append(near)
    return steps


def _fill_missing_positions(board: _LayoutInput, known: dict[str, Point]) -> dict[str, Point]:
    positions = dict(known)
    neighbours = _connected_neighbours(board)
    for city in _distances_from(neighbours, known):
        if city not in positions:
            positions[city] = _centroid([positions[near] for near in neighbours[city] if near in positions])
    return positions


def _stress_layout(board: _LayoutInput, rounds: int = 20) -> dict[str, Point]:
    """Spots whose distances are like the numbers of routes between them (stress, by stochastic descent).

    networkx's layouts would need numpy and SciPy, which the players' panels do without.
    """
    neighbours = _connected_neighbours(board)
    first = board.capital or board.cities[0]
    from_landmarks = {first: _distances_from(neighbours, [first])}
    while len(from_landmarks) < (len(board.cities) if len(board.cities) <= MAX_SPARSE_CITIES else 6):
        farthest = max(board.cities, key=lambda city: min(steps[city] for steps in from_landmarks.values()))
        from_landmarks[farthest] = _distances_from(neighbours, [farthest])
    wishes = [(mark, city, far) for mark, steps in from_landmarks.items() for city, far in steps.items() if far]
    wishes += [(start, end, 1) for start, end in board.routes]
    if len(board.cities) > MAX_SPARSE_CITIES:  # or the cities around one would fall on one spot
        wishes += [(*pair, 2) for near in neighbours.values() for pair in combinations(sorted(near)[:5], 2)]
    chance = Random(0)
    widest = max(far for _, _, far in wishes)
    positions = {city: complex(chance.random(), chance.random()) for city in board.cities}
    wishes.sort(key=lambda _: chance.random())
    for turn in range(rounds):
        eagerness = widest**2 * (0.05 / widest**2) ** (turn / (rounds - 1))
        for one, other, far in wishes:
            gap = positions[one] - positions[other] or 1e-6
            pull = gap * (1 - far / abs(gap)) / 2 * min(1, eagerness / far**2)
            positions[one] -= pull
            positions[other] += pull
    centre = sum(positions.values()) / len(positions)
    long_axis = (sum((spot - centre) ** 2 for spot in positions.values()) or 1) ** 0.5
    turned = {city: (spot - centre) / long_axis for city, spot in positions.items()}
    return {city: (spot.real, spot.imag) for city, spot in turned.items()}


def _fit_to_bounds(points: Iterable[Point]) -> Projection:
    xs, ys = zip(*points, strict=True)
    across = (_AUTO_BOUNDS.right - _AUTO_BOUNDS.left) / max(max(xs) - min(xs), 1e-9)
    down = (_AUTO_BOUNDS.bottom - _AUTO_BOUNDS.top) / max(max(ys) - min(ys), 1e-9)
    across, down = min(across, down * MAX_STRETCH), min(down, across * MAX_STRETCH)
    middle_x = (max(xs) + min(xs)) / 2
    middle_y = (max(ys) + min(ys)) / 2
    (left, top) = _AUTO_BOUNDS.centre
    return lambda x, y: (left + (x - middle_x) * across, top + (y - middle_y) * down)


def clamp_point(rect: Rect, x: float, y: float) -> Point:
    """The nearest point of the box."""
    return min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom)


def _push_apart(points: Sequence[Point], gap: float) -> list[Point]:
    # The nudge parts cities that stand on one spot or in one line.
    positions = [complex(x, y) + 0.1 * math.e ** (1j * _GOLDEN_ANGLE * at) for at, (x, y) in enumerate(points)]
    for _ in range(80):
        crowded = False
        for one, other in combinations(range(len(positions)), 2):
            offset = positions[one] - positions[other] or 1e-6
            if (distance := abs(offset)) < gap - 0.3:
                push = offset * (gap / distance - 1) * 0.4
                crowded = True
                positions[one] += push
                positions[other] -= push
        positions = [complex(*clamp_point(_AUTO_BOUNDS, spot.real, spot.imag)) for spot in positions]
        if not crowded:
            break
    return [(spot.real, spot.imag) for spot in positions]


def _snap_to_grid(points: Sequence[Point]) -> list[Point]:
    """Each point in the nearest free cell."""
    width = _AUTO_BOUNDS.right - _AUTO_BOUNDS.left
    height = _AUTO_BOUNDS.bottom - _AUTO_BOUNDS.top
    side = math.sqrt(width * height / len(points) / 1.8)
    columns = int(width / side) + 1
    rows = int(height / side) + 1
    free = set(product(range(columns), range(rows)))
    outwards = sorted(product(range(-columns, columns), range(-rows, rows)), key=lambda step: math.hypot(*step))
    positions = []
    for x, y in points:
        column = round((x - _AUTO_BOUNDS.left) / side)
        row = round((y - _AUTO_BOUNDS.top) / side)
        cell = next(cell for across, down in outwards if (cell := (column + across, row + down)) in free)
        free.remove(cell)
        positions.append((_AUTO_BOUNDS.left + cell[0] * side, _AUTO_BOUNDS.top + cell[1] * side))
    return positions


def _make_warp(before: Sequence[Point], after: Sequence[Point]) -> Projection:
    """Bends the land with the cities that were moved, so that each stays on its river."""
    moves = [(complex(*old), complex(*new) - complex(*old)) for old, new in zip(before, after, strict=True)]

    def follow(x: float, y: float) -> Point:
        spot = complex(x, y)
        shift = 0j
        total = CITY_SPACING**-4 / 10
        for start, move in moves:
            weight = (abs(spot - start) + 8) ** -4
            shift = shift + weight * move
            total = total + weight
        return x + shift.real / total, y + shift.imag / total

    return follow
