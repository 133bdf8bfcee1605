"""A map small enough for a list of saved games: who owns what, with no names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ...engine import Edition
from ..colours import DARK_GOLD, GOLD, PAPER, PLAYER_STYLES, ROUTE, SAND
from ..icons import draw_player_icon
from ..shapes import Paint, PathShape, Picture, Shape, circle, polyline_path, rectangle
from .layout import HEIGHT, LEGEND_HEIGHT, WIDTH, get_map_layout

MAX_CITIES_WITH_SIGNS = 30  # with more, a sign would be too small to tell, and a city is a dot
MAX_ROUTES_DRAWN = 120


def draw_thumbnail(edition: Edition, owners: Mapping[str, int]) -> Picture:
    """The cities in their owners' colours. As SVG it takes a few kilobytes."""
    layout = get_map_layout(edition)
    positions = {city: (round(x), round(y)) for city, (x, y) in layout.positions.items()}
    size = 30 * layout.scale
    height = HEIGHT - LEGEND_HEIGHT

    def dots(cities: Iterable[str], colour: str, width: float, opacity: float = 1) -> PathShape:
        path = "".join(polyline_path([positions[city]]) + "h.1" for city in cities)
        return PathShape(path, Paint(stroke=colour, width=width, opacity=opacity))

    realms = {seat: [city for city in owners if owners[city] == seat] for seat in sorted(set(owners.values()))}
    routes = edition.routes if len(edition.routes) <= MAX_ROUTES_DRAWN else ()
    routes_path = "".join(polyline_path(positions[city] for city in route) for route in routes)
    shapes: list[Shape] = [
        rectangle(0, 0, WIDTH, height, Paint(SAND), 24),
        PathShape(routes_path, Paint(stroke=ROUTE, width=4 * layout.scale, opacity=0.6)),
        circle(*positions[edition.capital], size, Paint(GOLD, DARK_GOLD, 4)),
    ]
    free = [city for city in positions if city not in owners]
    if len(positions) <= MAX_CITIES_WITH_SIGNS:
        shapes += [dots(cities, PLAYER_STYLES[seat].colour, 2.7 * size, 0.25) for seat, cities in realms.items()]
        shapes += [dots(free, ROUTE, 0.8 * size), dots(free, PAPER, 0.6 * size)]
        shapes += [draw_player_icon(seat, *positions[city], 1.4 * size) for city, seat in owners.items()]
    else:
        shapes.append(dots(free, ROUTE, size, 0.4))
        shapes += [dots(cities, PLAYER_STYLES[seat].colour, 2 * size) for seat, cities in realms.items()]
    return Picture(WIDTH, height, shapes)
