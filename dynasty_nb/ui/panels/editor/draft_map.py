"""The map of a draft. It marks invalid cities, and handles clicks and drags."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import TypedDict

from ....editor.validation import preview_edition
from ....files.sheets import Sheets
from ....render.map.layout import HEIGHT, WIDTH, get_map_layout, pixels_to_percent
from ....render.map.renderer import CAPITAL_RADIUS, get_map_renderer
from ....render.shapes import Point
from ....render.svg import render_svg
from ...widgets import ASSET, PanelTools
from ...widgets.board.map_widget import MapWidget
from ...widgets.browser_script import BrowserScript

MIN_CLICK_RADIUS = 6  # for a map so crowded that its cities are dots


class _Gesture(TypedDict):
    """From panel.js: where the pointer went down and, for a drag, where it came up, as fractions of the map."""

    path: list[Point]
    is_on_city: bool


class DraftMap:
    """Its callbacks get positions in per cent of the map's width and height."""

    def __init__(
        self,
        tools: PanelTools,
        sheets: Sheets,
        on_city: Callable[[str], None],
        on_land: Callable[[Point], None],
        on_drag: Callable[[str, Point, str | None], None],
    ) -> None:
        """`on_drag` gets a city, where it was dragged to, and any other city that is there."""
        self._tools = tools
        self._on_city = on_city
        self._on_land = on_land
        self._on_drag = on_drag
        self._sheets = sheets
        self.preview_edition = preview_edition(sheets)
        self._map_widget = MapWidget(tools, on_city)
        self._error_layer = tools.html("", "dy-faults")
        pointer = tools.make(BrowserScript, "dy-pointer", ASSET, job="pointer")
        pointer.on_msg(lambda _, gesture, __: tools.handle_click(partial(self._on_gesture, gesture), once=False))
        self.widget = self._map_widget.widget
        ground, realms, *rest = self.widget.children
        self.widget.children = (ground, realms, self._error_layer, *rest, pointer)
        self.widget.add_class("dy-draft-map")

    @property
    def automatic_positions(self) -> dict[str, Point]:
        """The positions of the cities that the user has not placed."""
        edition = self.preview_edition
        spots = get_map_layout(edition).positions
        return {city: pixels_to_percent(spot) for city, spot in spots.items() if city not in edition.places}

    @property
    def depends_on_routes(self) -> bool:
        """Whether a change of the routes or the capital can move the cities, as some city has no coordinates."""
        return any(city.lat is None or city.lon is None for city in self.preview_edition.cities.values())

    def _city_at(self, spot: Point, reach: float, least_reach: float = MIN_CLICK_RADIUS) -> str | None:
        layout = get_map_layout(self.preview_edition)
        nearest = min(layout.positions, key=lambda city: math.dist(layout.positions[city], spot), default=None)
        reach = max(least_reach, reach * layout.scale)
        return nearest if nearest and math.dist(layout.positions[nearest], spot) <= reach else None

    def _on_gesture(self, gesture: _Gesture) -> None:
        start, *end = ((x * WIDTH, y * HEIGHT) for x, y in gesture["path"])
        city = self._city_at(start, math.inf if gesture["is_on_city"] else CAPITAL_RADIUS + 4)
        if city and end:
            x, y = get_map_layout(self.preview_edition).positions[city]
            to_x, to_y = end[0]
            spot = x + to_x - start[0], y + to_y - start[1]
            there = self._city_at(end[0], CAPITAL_RADIUS + 4, 0) or self._city_at(spot, CAPITAL_RADIUS + 4, 0)
            self._on_drag(city, pixels_to_percent(spot), None if there == city else there)
        elif city:
            self._on_city(city)
        elif not end:
            self._on_land(pixels_to_percent(start))

    def show(self, sheets: Sheets, faulty: Collection[str], selected: Collection[str]) -> None:
        """Draws the draft, with rings around the `selected` cities and marks on the `faulty` ones."""
        if sheets is not self._sheets:
            self._sheets = sheets
            self.preview_edition = preview_edition(sheets)
        edition = self.preview_edition
        self._map_widget.show(edition, {})
        self._map_widget.highlight(ringed=[city for city in selected if city in edition.cities])
        marked = [city for city in edition.cities if city in faulty]
        renderer = get_map_renderer(edition, self._tools.lang)
        self._error_layer.value = render_svg(renderer.draw_errors(marked)) if marked else ""
