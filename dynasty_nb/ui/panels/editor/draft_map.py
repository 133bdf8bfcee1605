"""The draft's map: it shows whatever has been entered, marks what is wrong, and takes clicks and drags."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ....editor.validation import sketch
from ....files.sheets import Sheets
from ....render.map.layout import HEIGHT, WIDTH, layout_of, place_of
from ....render.map.renderer import CAPITAL_RADIUS, atlas_of
from ....render.shapes import Point
from ....render.svg import svg
from ...widgets.board.map_widget import MapView
from ...widgets.browser_script import Script
from ...widgets.tools import HIDDEN, Kit

LEAST_REACH = 6  # of a click, on a map so crowded that its cities are dots


class DraftMap:
    """A place is in per cent of the map's width and height."""

    def __init__(
        self,
        kit: Kit,
        sheets: Sheets,
        on_city: Callable[[str], None],
        on_land: Callable[[Point], None],
        on_drag: Callable[[str, Point, str | None], None],
    ) -> None:
        """`on_drag` gets a city, where it was dragged to, and any other city that is there."""
        self._kit, self._on_city, self._on_land, self._on_drag = kit, on_city, on_land, on_drag
        self._sheets, self.sketch = sheets, sketch(sheets)
        self._view, self._faults = MapView(kit, on_city), kit.html("", "dy-faults")
        pointer = Script(job="pointer", layout=kit.layout, _dom_classes=("dy-pointer", HIDDEN))
        pointer.on_msg(lambda _, gesture, __: kit.clicked(partial(self._pointed, gesture), once=False))
        self.widget = self._view.widget
        ground, realms, *rest = self.widget.children
        self.widget.children = (ground, realms, self._faults, *rest, pointer)
        self.widget.add_class("dy-draft-map")

    @property
    def places(self) -> dict[str, Point]:
        """Where the cities that have no place of their own are drawn."""
        spots = layout_of(self.sketch).spots
        return {city: place_of(spot) for city, spot in spots.items() if city not in self.sketch.places}

    @property
    def follows_coordinates(self) -> bool:
        """Whether its routes and its capital have no say in where the cities stand."""
        return all(city.lat is not None and city.lon is not None for city in self.sketch.cities.values())

    def _city_at(self, spot: Point, reach: float, least_reach: float = LEAST_REACH) -> str | None:
        layout = layout_of(self.sketch)
        nearest = min(layout.spots, key=lambda city: math.dist(layout.spots[city], spot), default=None)
        reach = max(least_reach, reach * layout.scale)
        return nearest if nearest and math.dist(layout.spots[nearest], spot) <= reach else None

    def _pointed(self, gesture: dict[str, Any]) -> None:
        """The browser tells where the pointer went down, and for a drag where it came up, in shares of the map."""
        start, *end = ((x * WIDTH, y * HEIGHT) for x, y in gesture["path"])
        city = self._city_at(start, math.inf if gesture["is_on_city"] else CAPITAL_RADIUS + 4)
        if city and end:
            (x, y), (to_x, to_y) = layout_of(self.sketch).spots[city], end[0]
            spot = x + to_x - start[0], y + to_y - start[1]
            there = self._city_at(end[0], CAPITAL_RADIUS + 4, 0) or self._city_at(spot, CAPITAL_RADIUS + 4, 0)
            self._on_drag(city, place_of(spot), None if there == city else there)
        elif city:
            self._on_city(city)
        elif not end:
            self._on_land(place_of(start))

    def show(self, sheets: Sheets, faulty: Collection[str], selected: Collection[str]) -> None:
        if sheets is not self._sheets:
            self._sheets, self.sketch = sheets, sketch(sheets)
        self._view.show(self.sketch, {})
        self._view.mark(ringed=[city for city in selected if city in self.sketch.cities])
        marked = [city for city in self.sketch.cities if city in faulty]
        self._faults.value = svg(atlas_of(self.sketch, self._kit.lang).faults(marked)) if marked else ""
