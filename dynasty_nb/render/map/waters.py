"""Seas, lakes and rivers, from Natural Earth (public domain). They cover 20 to 58° E and 46 to 66° N."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from ..colours import SHORE, WATER
from ..icons import DATA_DIR
from ..shapes import Paint, PathShape, Point, Shape, polyline_path
from .layout import MAP_BOUNDS, Projection, clamp_point


@cache
def _load_waters() -> Any:
    return json.loads((DATA_DIR / "waters.json").read_text(encoding="utf-8"))


def _clip_line(line: list[list[float]], place: Projection) -> list[Point]:
    """What is off the map is laid along its edge, under the frame."""
    positions = [place(lon, lat) for lon, lat in line]
    cut = [clamp_point(MAP_BOUNDS, *spot) for spot in positions]
    if not any(spot == kept for spot, kept in zip(positions, cut, strict=True)):
        return []
    points = [(round(x), round(y)) for x, y in cut]
    kept: list[Point] = [points[0]]
    for point, following in zip(points[1:], [*points[2:], None], strict=True):
        in_line = following and any(kept[-1][axis] == point[axis] == following[axis] for axis in (0, 1))
        if point != kept[-1] and not in_line:
            kept.append(point)
    return kept if len(kept) > 1 else []


def draw_waters(place: Projection) -> list[Shape]:
    def path(kind: str, ending: str) -> str:
        return "".join(
            polyline_path(points) + ending for line in _load_waters()[kind] if (points := _clip_line(line, place))
        )

    layers = (
        PathShape(path("rivers", ""), Paint(stroke=SHORE, width=1.4)),
        PathShape(path("seas", "z") + path("lakes", "z"), Paint(WATER, SHORE, 0.8)),
    )
    return [layer for layer in layers if layer.path]
