"""Where cities and their labels go, in pixels of a 480 by 360 map with the origin at its top left."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ..engine.edition import Edition

WIDTH, HEIGHT, LEGEND = 480, 360, 20
_LOW, _HIGH = np.array([44.0, 30.0]), np.array([WIDTH - 44.0, HEIGHT - LEGEND - 30.0])
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Array = NDArray[np.float64]


def scale(edition: Edition) -> float:
    """How large markers and text are: a crowded board draws them smaller."""
    return min(1.0, math.sqrt(20 / len(edition.cities)))


def _fitted(points: Array) -> Array:
    span = np.ptp(points, axis=0)
    share = np.where(span > 1e-9, (points - points.min(axis=0)) / np.maximum(span, 1e-9), 0.5)
    return np.asarray(_LOW + share * (_HIGH - _LOW))


@lru_cache(maxsize=16)
def city_spots(edition: Edition) -> dict[str, Point]:
    """By their coordinates where they have them, then pushed apart until each can be clicked."""
    known = {id: (c.lon, -c.lat) for id, c in edition.cities.items() if c.lat is not None and c.lon is not None}
    board = edition.board
    if len(known) < 2:
        lay_out = nx.kamada_kawai_layout if len(edition.cities) <= 200 else nx.spectral_layout
        raw = lay_out(board)
    else:
        raw = {id: np.array(spot) for id, spot in known.items()}
        for ring in list(nx.bfs_layers(board, list(known)))[1:]:
            for id in ring:
                raw[id] = np.mean([raw[near] for near in board[id] if near in raw], axis=0)
    turn = np.arange(len(edition.cities)) * 2.4  # parts cities that stand on one spot
    points = _fitted(np.array([raw[id] for id in edition.cities])) + 0.1 * np.column_stack([np.cos(turn), np.sin(turn)])
    apart = 62 * scale(edition)
    for _ in range(60 if len(points) <= 200 else 10):
        offsets = points[:, None] - points[None]
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-6)
        push = np.clip(apart - distances, 0, None) / distances
        points = np.clip(points + 0.25 * (offsets * push[..., None]).sum(axis=1), _LOW, _HIGH)
    return {id: (float(x), float(y)) for id, (x, y) in zip(edition.cities, points, strict=True)}


def _overlap(boxes: Array, others: Array) -> Array:
    """For each of `boxes`, the area that it shares with `others`."""
    sides = np.minimum(boxes[:, None, 2:], others[None, :, 2:]) - np.maximum(boxes[:, None, :2], others[None, :, :2])
    return np.asarray(np.clip(sides, 0, None).prod(axis=2).sum(axis=1))


def label_boxes(edition: Edition, sizes: Mapping[str, Point], radius: float) -> dict[str, Box]:
    """A box beside each city, clear of cities and other labels. A label for which there is no room is left out."""
    spots = city_spots(edition)
    centres = np.array(list(spots.values()))
    markers = np.hstack([centres - radius * 0.9, centres + radius * 0.9])
    dots = np.concatenate([np.linspace(spots[start], spots[end], 24) for start, end in edition.routes])
    roads, page = np.hstack([dots - 1, dots + 1]), np.array([[2.0, 2.0, WIDTH - 2, HEIGHT - LEGEND]])
    ways = np.array(
        [
            (0, 1),
            (1, 0),
            (-1, 0),
            (0, -1),
            *((x * a, y * b) for x in (1, -1) for y in (1, -1) for a, b in ((1, 0.5), (0.5, 1), (0.88, 0.88))),
        ]
    )
    options, blocked, costs = [], [], []
    for id, centre in zip(spots, centres, strict=True):
        half = np.array(sizes[id]) / 2
        middles = (
            centre
            + ways * (half + radius + 1)
            + np.sign(ways) * (np.abs(ways) == 0.88) * np.clip(0.12 * half - 1, 0, None)
        )
        boxes = np.hstack([middles - half, middles + half])
        options.append(boxes)
        blocked.append(_overlap(boxes, markers) + 4 * half.prod() - _overlap(boxes, page))
        near = roads[(np.abs(dots - centre) < 2 * half + 2 * radius).all(axis=1)]
        costs.append(100 * blocked[-1] + _overlap(boxes, near) + np.arange(len(ways)) * 0.3)
    chosen = np.zeros((len(spots), 4))
    picks = [0] * len(spots)
    for _ in range(4):
        for at, boxes in enumerate(options):
            chosen[at] = 0
            picks[at] = int(np.argmin(costs[at] + 100 * _overlap(boxes, chosen)))
            chosen[at] = boxes[picks[at]]
    placed: dict[str, Box] = {}
    for at, id in sorted(enumerate(spots), key=lambda pair: pair[1] != edition.capital):
        taken = np.array(list(placed.values())).reshape(-1, 4)
        if blocked[at][picks[at]] < 30 and not _overlap(chosen[at : at + 1], taken)[0]:
            placed[id] = tuple(chosen[at])
    return placed


def badge_spots(edition: Edition, labels: Iterable[Box], sizes: Mapping[str, Point], radius: float) -> dict[str, Point]:
    """A place on the rim of each city for its badge, where it covers least."""
    spots, placed = city_spots(edition), {}
    centres = np.array(list(spots.values()))
    taken = np.vstack([np.hstack([centres - radius * 0.7, centres + radius * 0.7]), *labels])
    ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), *((x, y) for y in (1, -1) for x in (0.5, -0.5))])
    for city, size in sizes.items():
        half = np.array(size) / 2
        middles = np.clip(spots[city] + ways * (half + radius * 0.7), half, (WIDTH, HEIGHT - LEGEND) - half)
        boxes = np.hstack([middles - half, middles + half])
        best = int(np.argmin(_overlap(boxes, taken).round()))
        placed[city], taken = tuple(middles[best]), np.vstack([taken, boxes[best]])
    return placed
