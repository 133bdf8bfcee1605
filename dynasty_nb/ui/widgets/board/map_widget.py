"""The map in its layers, with a transparent button over each city."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import ipywidgets as w

from ....engine import Edition
from ....render.animation import NO_ANIMATION, AnimationSchedule
from ....render.html import Html, tag
from ....render.map.layout import CITY_SPACING, HEIGHT, WIDTH
from ....render.map.marks import describe_mark, draw_marks, place_marks
from ....render.map.renderer import Badge, MapRenderer, get_map_renderer
from ....render.svg import render_svg
from ..buttons import ButtonGroup, ButtonSpec
from ..tools import ASSET, HIDDEN, PanelTools, set_visible

MAX_CITY_BUTTONS = 200  # more cities are too small to hit, and are picked from a list


class MapWidget:
    """The map. Its background, owners and highlights are a widget each, so a click sends only what changes."""

    def __init__(
        self, tools: PanelTools, on_city: Callable[[str], object] | None = None, listed_elsewhere: bool = False
    ) -> None:
        """`listed_elsewhere` means that the owner lists the cities too, so the map needs no Tab stops or dropdown."""
        self._tools = tools
        self._on_city = on_city
        self._listed_elsewhere = listed_elsewhere
        self._map_renderer: MapRenderer | None = None
        self._base_layer = tools.html("", "dy-ground")
        self._owners_layer = tools.html("", "dy-realms")
        self._highlight_layer = tools.html("", "dy-marks")
        self._mark_layer = tools.html("", "dy-city-marks")
        self._mark_list = tools.html("", "dy-mark-list", HIDDEN)
        self._marks: Mapping[str, str] = {}
        self._badges: Mapping[str, Badge] = {}
        self._city_buttons = ButtonGroup(tools, "dy-spots", once=False, tabbable=not listed_elsewhere)
        self._position_style = tools.html("", ASSET)
        dropdown = tools.make(w.Dropdown, tooltip=tools.say("table.pick_from_list"))
        self._dropdown = tools.on_value_change(dropdown, self._on_dropdown_change, "dy-city-list", HIDDEN)
        layers = [self._base_layer, self._owners_layer, self._highlight_layer, self._mark_layer]
        controls = [self._city_buttons.widget, self._position_style, self._dropdown, self._mark_list]
        self.widget = tools.box([*layers, *controls], "dy-map")

    def show(
        self,
        edition: Edition,
        owners: Mapping[str, int],
        names: Sequence[str] = (),
        schedule: AnimationSchedule = NO_ANIMATION,
        marks: Mapping[str, str] = {},
    ) -> None:
        """Draws the cities in their owners' colours, with their `marks`. The highlights stay as they are."""
        renderer = get_map_renderer(edition, self._tools.lang)
        if renderer is not self._map_renderer:
            self._map_renderer = renderer
            self._base_layer.value = render_svg(renderer.background)
            if self._on_city:
                self._build_city_controls(renderer, self._on_city)
        cities = renderer.draw_cities(owners, schedule)
        self._owners_layer.value = render_svg(cities._replace(description=renderer.describe(owners, names)))
        self._marks = marks
        self._show_marks()

    def _show_marks(self) -> None:
        """Draws the marks clear of the badges. If one is cut short, a button in the corner lists them in full."""
        renderer = self._map_renderer
        is_cut = False
        if renderer and self._marks:
            badges = {city: badge for city, badge in self._badges.items() if city in renderer.positions}
            placed = place_marks(renderer, self._marks, [rect for rect, _ in renderer.place_badges(badges).values()])
            self._mark_layer.value = render_svg(draw_marks(renderer, placed))
            is_cut = not all(mark.is_whole for mark in placed)
            lines = (tag("p", describe_mark(renderer, city, text)) for city, text in self._marks.items())
            title = self._tools.say("table.marks_in_full")
            button = tag("summary", "● …", title=title, aria_label=title)
            self._mark_list.value = tag("details", button, tag("div", lines, tabindex=0))
        else:
            self._mark_layer.value = ""
            self._mark_list.value = ""
        set_visible(self._mark_list, is_cut)

    def highlight(
        self, lit: Collection[str] = (), badges: Mapping[str, Badge] = {}, ringed: Collection[str] = ()
    ) -> None:
        """Marks the `lit` cities as selectable, with their `badges`, and draws a ring around the `ringed` ones."""
        renderer = self._map_renderer if lit or ringed else None
        self._highlight_layer.value = render_svg(renderer.draw_highlights(lit, badges, ringed)) if renderer else ""
        if badges != self._badges:
            self._badges = badges
            self._show_marks()

    def _build_city_controls(self, renderer: MapRenderer, on_city: Callable[[str], object]) -> None:
        tools = self._tools
        edition = renderer.edition
        names = {id: city.name(tools.lang) for id, city in edition.cities.items()}
        has_buttons = len(names) <= MAX_CITY_BUTTONS
        specs = []
        for at, (id, name) in enumerate(names.items() if has_buttons else ()):
            tip = f"{name} ({edition.goods[edition.cities[id].good].name(tools.lang)})"
            specs.append(ButtonSpec(name, partial(on_city, id), f"dy-city dy-city-{at}", tip))
        self._city_buttons.show(specs)
        if specs:
            self._position_buttons(renderer)
        has_list = not has_buttons and not self._listed_elsewhere
        listed = sorted((name, id) for id, name in names.items()) if has_list else []
        tools.set_options(self._dropdown, [(tools.say("table.pick_from_list"), None), *listed], None)
        set_visible(self._dropdown, has_list)

    def _position_buttons(self, renderer: MapRenderer) -> None:
        """Places the buttons with one stylesheet. A layout widget for each button would be too slow."""
        size = f"{0.75 * CITY_SPACING * renderer.scale / WIDTH:.2%}"
        rules = [f".dy-city{{--size:{f'max({size},40px)' if renderer.scale == 1 else size}}}"]
        rules += [
            f".dy-city-{at}{{left:{x / WIDTH:.2%};top:{y / HEIGHT:.2%}}}"
            for at, (x, y) in enumerate(renderer.positions.values())
        ]
        scope = f"dy-spots-{zlib.crc32(''.join(rules).encode()):x}"
        self._city_buttons.widget._dom_classes = ("dy-buttons", "dy-spots", scope)
        self._position_style.value = tag("style", Html("".join(f".{scope} {rule}" for rule in rules)))

    def _on_dropdown_change(self) -> None:
        city = self._dropdown.value
        with self._tools.muted():
            self._dropdown.index = 0
        if city is not None and self._on_city:
            self._on_city(city)
