"""Seas, lakes and rivers, from Natural Earth (public domain). They cover 20 to 58° E and 46 to 66° N."""

from __future__ import annotations

import json
from functools import cache

from ..colours import SHORE, WATER
from ..icons import DATA_DIR
from ..shapes import Paint, PathShape, Point, Shape, polyline_path
from .layout import MAP_BOUNDS, Projection, clamp_point


@cache
def _load_waters() -> dict[str, list[list[list[float]]]]:
    """Lines of [longitude, latitude], under "rivers", "seas" and "lakes"."""
    return dict(json.loads((DATA_DIR / "waters.json").read_text(encoding="utf-8")))


def _clip_line(line: list[list[float]], project: Projection) -> list[Point]:
    """Projects a line onto the map. Points outside it move to its edge, where the frame hides them."""
    positions = [project(lon, lat) for lon, lat in line]
    clamped = [clamp_point(MAP_BOUNDS, *position) for position in positions]
    if not any(before == after for before, after in zip(positions, clamped, strict=True)):
        return []
    points = [(round(x), round(y)) for x, y in clamped]
    kept: list[Point] = [points[0]]
    for point, following in zip(points[1:], [*points[2:], None], strict=True):
        is_collinear = following and any(kept[-1][axis] == point[axis] == following[axis] for axis in (0, 1))
        if point != kept[-1] and not is_collinear:
            kept.append(point)
    return kept if len(kept) > 1 else []


def draw_waters(project: Projection) -> list[Shape]:
    """The waters that fall within the map, given the function from longitude and latitude to pixels."""

    def path(kind: str, ending: str) -> str:
        return "".join(
            polyline_path(points) + ending for line in _load_waters()[kind] if (points := _clip_line(line, project))
        )

    layers = (
        PathShape(path("rivers", ""), Paint(stroke=SHORE, width=1.4)),
        PathShape(path("seas", "z") + path("lakes", "z"), Paint(WATER, SHORE, 0.8)),
    )
    return [layer for layer in layers if layer.path]
