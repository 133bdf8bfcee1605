"""Where the cities stand: by their coordinates where they have them, and far enough apart to be clicked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, product
from random import Random
from statistics import fmean
from typing import NamedTuple

from ...engine.edition import Edition
from ..shapes import Box, Point

WIDTH, HEIGHT, LEGEND = 540, 390, 24
LAND = Box(4, 4, WIDTH - 4, HEIGHT - LEGEND)
ROOMY_GAP = 60  # between cities, so that they are a finger apart on a phone
FEW_CITIES = 60  # more are not moved against one another, but set on a grid
MOST_STRETCH = 1.7
_FIELD = Box(42, 36, WIDTH - 42, HEIGHT - LEGEND - 32)
_GOLDEN_ANGLE = 2.4
Projection = Callable[[float, float], Point]


class Layout(NamedTuple):
    """`scale` is under 1 on a crowded board. `place` gives the spot of a longitude and latitude, if cities have any."""

    spots: dict[str, Point]
    scale: float
    place: Projection | None


@lru_cache(maxsize=16)
def layout_of(edition: Edition) -> Layout:
    cities = edition.cities
    scale = min(1.0, math.sqrt(22 / len(cities)))
    known = {id: (city.lon, city.lat) for id, city in cities.items() if city.lat is not None and city.lon is not None}
    on_earth = len(set(known.values())) > 1
    if on_earth:
        squeeze = max(0.1, math.cos(math.radians(fmean(lat for _, lat in known.values()))))
        raw = _beside_neighbours(edition, {id: (lon * squeeze, -lat) for id, (lon, lat) in known.items()})
    else:
        raw = _by_routes(edition)
    fit = _fitting(raw.values())
    true = [fit(*raw[id]) for id in cities]
    spots = _pushed_apart(true, ROOMY_GAP * scale) if len(true) <= FEW_CITIES else _on_grid(true)
    follow = _following(true, spots) if len(true) <= FEW_CITIES else lambda x, y: (x, y)

    def place(lon: float, lat: float) -> Point:
        return follow(*fit(lon * squeeze, -lat))

    return Layout(dict(zip(cities, spots, strict=True)), scale, place if on_earth else None)


def _steps_from(edition: Edition, starts: Iterable[str]) -> dict[str, int]:
    """How many routes lead to each city, the nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for city in queue:
        for near in sorted(other for other in edition.neighbours[city] if other not in steps):
            steps[near] = steps[city] + 1
            queue.append(near)
    return steps


def _beside_neighbours(edition: Edition, known: dict[str, Point]) -> dict[str, Point]:
    spots = dict(known)
    for city in _steps_from(edition, known):
        if city not in spots:
            xs, ys = zip(*(spots[near] for near in edition.neighbours[city] if near in spots), strict=True)
            spots[city] = (fmean(xs), fmean(ys))
    return spots


def _by_routes(edition: Edition, rounds: int = 20) -> dict[str, Point]:
    """Spots whose distances are like the numbers of routes between them (stress, by stochastic descent).

    networkx's layouts would need numpy and SciPy, which the players' panels do without.
    """
    from_landmarks = {edition.capital: _steps_from(edition, [edition.capital])}
    while len(from_landmarks) < (len(edition.cities) if len(edition.cities) <= FEW_CITIES else 6):
        farthest = max(edition.cities, key=lambda city: min(steps[city] for steps in from_landmarks.values()))
        from_landmarks[farthest] = _steps_from(edition, [farthest])
    wishes = [(mark, city, far) for mark, steps in from_landmarks.items() for city, far in steps.items() if far]
    wishes += [(start, end, 1) for start, end in edition.routes]
    if len(edition.cities) > FEW_CITIES:  # or the cities around one would fall on one spot
        wishes += [(*pair, 2) for near in edition.neighbours.values() for pair in combinations(sorted(near)[:5], 2)]
    chance, widest = Random(0), max(far for _, _, far in wishes)
    spots = {city: complex(chance.random(), chance.random()) for city in edition.cities}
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
