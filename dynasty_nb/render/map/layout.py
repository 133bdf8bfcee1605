"""Computes the position of each city on the map.

A manually placed city stays where it was put. Otherwise cities are projected from their coordinates and pushed apart
until each can be tapped, and the waters are warped to match. A map without coordinates is laid out from its routes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations, product
from random import Random
from statistics import StatisticsError, fmean, linear_regression
from typing import NamedTuple

from ...engine import Edition
from ..shapes import Point, Rect

WIDTH = 540
HEIGHT = 390
LEGEND_HEIGHT = 24
MAP_BOUNDS = Rect(4, 4, WIDTH - 4, HEIGHT - LEGEND_HEIGHT)
CITY_SPACING = 60  # enough to tap one city on a phone without hitting the next
MAX_SPARSE_CITIES = 60  # with more, cities snap to a grid and get no badges
MAX_STRETCH = 1.7
_AUTO_BOUNDS = Rect(42, 36, WIDTH - 42, HEIGHT - LEGEND_HEIGHT - 32)
_MANUAL_BOUNDS = Rect(22, 22, WIDTH - 22, HEIGHT - LEGEND_HEIGHT - 20)  # for a manually placed city
_GOLDEN_ANGLE = 2.4
_OUTLIER_DISTANCE = 50  # a city placed farther than this from its coordinates does not distort the waters
Projection = Callable[[float, float], Point]
Neighbours = Mapping[str, set[str]]


class MapLayout(NamedTuple):
    """The cities' positions in pixels, and the factor by which a crowded map shrinks its tokens.

    `projection` maps a longitude and latitude to pixels. It is None if the layout does not follow real geography.
    """

    positions: dict[str, Point]
    scale: float
    projection: Projection | None


class _LayoutInput(NamedTuple):
    """The cache key: all that a layout depends on, so that editing a name or a prize does not recompute it."""

    capital: str
    cities: tuple[str, ...]
    routes: tuple[tuple[str, str], ...]
    coordinates: tuple[tuple[str, Point], ...]
    manual_positions: tuple[tuple[str, Point], ...]


def percent_to_pixels(percent: Point) -> Point:
    """Converts a position in per cent of the map's size to pixels, keeping it on the map."""
    return clamp_point(_MANUAL_BOUNDS, percent[0] * WIDTH / 100, percent[1] * HEIGHT / 100)


def pixels_to_percent(point: Point) -> Point:
    """Converts a position in pixels to per cent of the map's size, keeping it on the map."""
    x, y = clamp_point(_MANUAL_BOUNDS, *point)
    return round(100 * x / WIDTH, 2), round(100 * y / HEIGHT, 2)


@lru_cache(maxsize=16)
def get_map_layout(edition: Edition) -> MapLayout:
    """The cached layout. It also accepts the editor's drafts, which may lack cities, a capital or routes."""
    cities = edition.cities
    known = tuple((id, (c.lon, c.lat)) for id, c in cities.items() if c.lat is not None and c.lon is not None)
    return _compute_layout(
        _LayoutInput(edition.capital, tuple(cities), edition.routes, known, tuple(edition.places.items()))
    )


@lru_cache(maxsize=16)
def _compute_layout(spec: _LayoutInput) -> MapLayout:
    scale = min(1.0, math.sqrt(22 / max(1, len(spec.cities))))
    if spec.manual_positions or len(spec.cities) < 2:
        return _manual_layout(spec, scale)
    known = dict(spec.coordinates)
    has_coordinates = len(set(known.values())) > 1
    if has_coordinates:
        lon_scale = max(0.1, math.cos(math.radians(fmean(lat for _, lat in known.values()))))
        raw = _fill_missing_positions(spec, {id: (lon * lon_scale, -lat) for id, (lon, lat) in known.items()})
    else:
        raw = _stress_layout(spec)
    fit = _fit_to_bounds(raw.values())
    exact = [fit(*raw[id]) for id in spec.cities]
    positions = _push_apart(exact, CITY_SPACING * scale) if len(exact) <= MAX_SPARSE_CITIES else _snap_to_grid(exact)
    warp = _make_warp(exact, positions) if len(exact) <= MAX_SPARSE_CITIES else lambda x, y: (x, y)

    def project(lon: float, lat: float) -> Point:
        return warp(*fit(lon * lon_scale, -lat))

    return MapLayout(dict(zip(spec.cities, positions, strict=True)), scale, project if has_coordinates else None)


def _manual_layout(spec: _LayoutInput, scale: float) -> MapLayout:
    """Manually placed cities keep their positions, and the others take the nearest free ones."""
    positions = {id: percent_to_pixels(percent) for id, percent in spec.manual_positions}
    known = dict(spec.coordinates)
    project = _fit_projection([(known[id], point) for id, point in positions.items() if id in known])
    if len(positions) < len(spec.cities):
        neighbours = _connected_neighbours(spec)
        gap = 0.7 * CITY_SPACING * scale
        free_cells = _FreeCells(gap, positions.values())
        for city in _distances_from(neighbours, positions or spec.cities):
            if city not in positions:
                near = [positions[other] for other in sorted(neighbours[city]) if other in positions]
                wanted = (
                    project(*known[city]) if project and city in known else _centroid(near or [_AUTO_BOUNDS.centre])
                )
                positions[city] = free_cells.take_nearest(wanted)
    return MapLayout({id: positions[id] for id in spec.cities}, scale, project)


class _FreeCells:
    """A grid over the map, which tracks the cells that are at least `gap` away from every city."""

    def __init__(self, gap: float, taken: Iterable[Point]) -> None:
        self._gap = gap
        self._step = gap / 2
        columns = int(_AUTO_BOUNDS.width / self._step)
        rows = int(_AUTO_BOUNDS.height / self._step)
        self._free = set(product(range(columns + 1), range(rows + 1)))
        for point in taken:
            self._take(point)

    def _cell(self, point: Point) -> Point:
        return (point[0] - _AUTO_BOUNDS.left) / self._step, (point[1] - _AUTO_BOUNDS.top) / self._step

    def _take(self, point: Point) -> None:
        x, y = self._cell(point)
        around = product(range(round(x) - 2, round(x) + 3), range(round(y) - 2, round(y) + 3))
        self._free -= {cell for cell in around if math.dist(cell, (x, y)) * self._step < self._gap - 0.01}

    def take_nearest(self, wanted: Point) -> Point:
        """Occupies and returns the free position nearest to `wanted`, or returns `wanted` if the map is full."""
        if not self._free:
            return clamp_point(_AUTO_BOUNDS, *wanted)
        column, row = min(self._free, key=partial(math.dist, self._cell(wanted)))
        self._take(point := (_AUTO_BOUNDS.left + column * self._step, _AUTO_BOUNDS.top + row * self._step))
        return point


def _centroid(points: Sequence[Point]) -> Point:
    return fmean(x for x, _ in points), fmean(y for _, y in points)


def _fit_projection(pairs: Sequence[tuple[Point, Point]]) -> Projection | None:
    """Fits a projection to pairs of (coordinates, pixels). None if the positions do not resemble real geography."""

    def fitted(pairs: Sequence[tuple[Point, Point]]) -> Projection:
        x_scale, y_scale = (
            linear_regression([c[axis] for c, _ in pairs], [s[axis] for _, s in pairs]) for axis in (0, 1)
        )
        if x_scale.slope <= 0 or y_scale.slope >= 0:
            raise StatisticsError("north is not up")
        return lambda lon, lat: (x_scale.intercept + x_scale.slope * lon, y_scale.intercept + y_scale.slope * lat)

    try:
        rough = fitted(pairs)
        inliers = [(known, point) for known, point in pairs if math.dist(rough(*known), point) < _OUTLIER_DISTANCE]
        fit = fitted(inliers)
    except StatisticsError:
        return None
    if len(inliers) < max(3, len(pairs) / 2):
        return None
    if len(inliers) > MAX_SPARSE_CITIES:
        return fit
    warp = _make_warp([fit(*known) for known, _ in inliers], [point for _, point in inliers])
    return lambda lon, lat: warp(*fit(lon, lat))


def _connected_neighbours(spec: _LayoutInput) -> Neighbours:
    """Each city's neighbours, with links added between disconnected parts so that every city can be positioned."""
    neighbours: dict[str, set[str]] = {city: set() for city in spec.cities}
    for start, end in spec.routes:
        neighbours[start].add(end)
        neighbours[end].add(start)
    reached: set[str] = set()
    roots: list[str] = []
    for city in spec.cities:
        if city not in reached:
            reached.update(_distances_from(neighbours, [city]))
            roots.append(city)
    for index, city in enumerate(roots[1:]):
        neighbours[city].add(roots[index // 3])
        neighbours[roots[index // 3]].add(city)
    return neighbours


def _distances_from(neighbours: Neighbours, starts: Iterable[str]) -> dict[str, int]:
    """Each reachable city's distance in routes from the nearest of `starts`, in breadth-first order."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for city in queue:
        for near in sorted(other for other in neighbours[city] if other not in steps):
            steps[near] = steps[city] + 1
            queue.append(near)
    return steps


def _fill_missing_positions(spec: _LayoutInput, known: dict[str, Point]) -> dict[str, Point]:
    positions = dict(known)
    neighbours = _connected_neighbours(spec)
    for city in _distances_from(neighbours, known):
        if city not in positions:
            positions[city] = _centroid([positions[near] for near in neighbours[city] if near in positions])
    return positions


def _stress_layout(spec: _LayoutInput, iterations: int = 20) -> dict[str, Point]:
    """Positions whose distances approximate the distances in routes: stress minimised by stochastic gradient descent.

    networkx's layouts would need numpy and SciPy, which the players' panels must not import.
    """
    neighbours = _connected_neighbours(spec)
    first = spec.capital or spec.cities[0]
    from_landmarks = {first: _distances_from(neighbours, [first])}
    while len(from_landmarks) < (len(spec.cities) if len(spec.cities) <= MAX_SPARSE_CITIES else 6):
        farthest = max(spec.cities, key=lambda city: min(steps[city] for steps in from_landmarks.values()))
        from_landmarks[farthest] = _distances_from(neighbours, [farthest])
    constraints = [
        (landmark, city, distance)
        for landmark, steps in from_landmarks.items()
        for city, distance in steps.items()
        if distance
    ]
    constraints += [(start, end, 1) for start, end in spec.routes]
    if len(spec.cities) > MAX_SPARSE_CITIES:  # otherwise a city's neighbours could coincide
        constraints += [(*pair, 2) for near in neighbours.values() for pair in combinations(sorted(near)[:5], 2)]
    random = Random(0)
    widest = max(distance for _, _, distance in constraints)
    positions = {city: complex(random.random(), random.random()) for city in spec.cities}
    constraints.sort(key=lambda _: random.random())
    for iteration in range(iterations):
        step_size = widest**2 * (0.05 / widest**2) ** (iteration / (iterations - 1))
        for one, other, distance in constraints:
            gap = positions[one] - positions[other] or 1e-6
            pull = gap * (1 - distance / abs(gap)) / 2 * min(1, step_size / distance**2)
            positions[one] -= pull
            positions[other] += pull
    centre = sum(positions.values()) / len(positions)
    long_axis = (sum((point - centre) ** 2 for point in positions.values()) or 1) ** 0.5
    rotated = {city: (point - centre) / long_axis for city, point in positions.items()}
    return {city: (point.real, point.imag) for city, point in rotated.items()}


def _fit_to_bounds(points: Iterable[Point]) -> Projection:
    xs, ys = zip(*points, strict=True)
    x_scale = _AUTO_BOUNDS.width / max(max(xs) - min(xs), 1e-9)
    y_scale = _AUTO_BOUNDS.height / max(max(ys) - min(ys), 1e-9)
    limit = min(x_scale, y_scale) * MAX_STRETCH
    x_scale = min(x_scale, limit)
    y_scale = min(y_scale, limit)
    middle_x = (max(xs) + min(xs)) / 2
    middle_y = (max(ys) + min(ys)) / 2
    left, top = _AUTO_BOUNDS.centre
    return lambda x, y: (left + (x - middle_x) * x_scale, top + (y - middle_y) * y_scale)


def clamp_point(rect: Rect, x: float, y: float) -> Point:
    """The point of the rectangle that is nearest to (x, y)."""
    return min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom)


def _push_apart(points: Sequence[Point], gap: float) -> list[Point]:
    # A tiny offset separates cities that coincide or are exactly in line.
    positions = [complex(x, y) + 0.1 * math.e ** (1j * _GOLDEN_ANGLE * index) for index, (x, y) in enumerate(points)]
    for _ in range(80):
        crowded = False
        for one, other in combinations(range(len(positions)), 2):
            offset = positions[one] - positions[other] or 1e-6
            if (distance := abs(offset)) < gap - 0.3:
                push = offset * (gap / distance - 1) * 0.4
                crowded = True
                positions[one] += push
                positions[other] -= push
        positions = [complex(*clamp_point(_AUTO_BOUNDS, point.real, point.imag)) for point in positions]
        if not crowded:
            break
    return [(point.real, point.imag) for point in positions]


def _snap_to_grid(points: Sequence[Point]) -> list[Point]:
    """Moves each point to the nearest free cell of a grid."""
    side = math.sqrt(_AUTO_BOUNDS.width * _AUTO_BOUNDS.height / len(points) / 1.8)
    columns = int(_AUTO_BOUNDS.width / side) + 1
    rows = int(_AUTO_BOUNDS.height / side) + 1
    free = set(product(range(columns), range(rows)))
    outwards = sorted(product(range(-columns, columns), range(-rows, rows)), key=lambda step: math.hypot(*step))
    positions = []
    for x, y in points:
        column = round((x - _AUTO_BOUNDS.left) / side)
        row = round((y - _AUTO_BOUNDS.top) / side)
        cell = next(cell for dx, dy in outwards if (cell := (column + dx, row + dy)) in free)
        free.remove(cell)
        positions.append((_AUTO_BOUNDS.left + cell[0] * side, _AUTO_BOUNDS.top + cell[1] * side))
    return positions


def _make_warp(before: Sequence[Point], after: Sequence[Point]) -> Projection:
    """A smooth distortion that takes each `before` point towards its `after`, so that cities stay on their rivers."""
    moves = [(complex(*old), complex(*new) - complex(*old)) for old, new in zip(before, after, strict=True)]

    def warp(x: float, y: float) -> Point:
        point = complex(x, y)
        shift = 0j
        total = CITY_SPACING**-4 / 10
        for start, move in moves:
            weight = (abs(point - start) + 8) ** -4
            shift += weight * move
            total += weight
        return x + shift.real / total, y + shift.imag / total

    return warp
