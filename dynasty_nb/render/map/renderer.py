"""Draws an edition's map in layers, so that a panel sends only the layer that changed.

From the bottom up: `background`, which never changes, then `draw_cities`, then `draw_highlights`, then
the rules' `marks`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...engine import Edition
from ...text import say
from ..animation import NO_ANIMATION, AnimationSchedule
from ..colours import CLOTH, DARK_GOLD, EDGE, GOLD, INK, LOSS, PAPER, PARCHMENT, PLAYER_STYLES, ROUTE, SAND, SEPIA
from ..icons import assign_good_icons, draw_good_icon, draw_icon, draw_player_icon
from ..shapes import (
    Group,
    Motion,
    Paint,
    PathShape,
    Picture,
    Point,
    Rect,
    Shape,
    Text,
    circle,
    format_length,
    polyline_path,
    rectangle,
)
from ..text_layout import fit_text, text_width, truncate_text, wrap_two_lines
from .labels import RectIndex, place_labels, rects_around
from .layout import HEIGHT, LEGEND_HEIGHT, MAP_BOUNDS, MAX_SPARSE_CITIES, WIDTH, get_map_layout
from .waters import draw_waters

RADIUS = 14
CAPITAL_RADIUS = 17
LABEL_SIZE = 13
MIN_LABEL_SIZE = 7.5
MAX_LABEL_WIDTH = 92
BADGE_SIZE = 11.5
MAX_LABELLED_CITIES = 200
_ROUTE_CURVATURE = 0.07
_ODDS_IN_WORDS = re.compile(r"^(\d+) \w+ (\d+)$")
# The lines of a note beside a city. If space is short, "10 in 31" becomes "10/31", or only the first line is drawn.
Badge = Sequence[str]


class _LabelLayout(NamedTuple):
    size: float
    labels: dict[str, Rect]


class MapRenderer:
    """Draws one edition's map in one language. `get_map_renderer` returns a cached one."""

    def __init__(
        self, edition: Edition, lang: str, annotations: Mapping[str, str] = {}, magnification: float = 1
    ) -> None:
        """`annotations` go under the cities' names. A `magnification` over 1 is for print, and labels every city."""
        self.edition = edition
        self.lang = lang
        self._annotations = annotations
        self._magnification = magnification
        self._known_free_rects: dict[tuple[str, Point], list[Rect]] = {}
        self.positions, self.scale, self._projection = get_map_layout(edition)
        self.radii = {
            city: (CAPITAL_RADIUS if city == edition.capital else RADIUS) * self.scale for city in self.positions
        }
        sides = {city: 2 * radius + min(2, 8 * self.scale) for city, radius in self.radii.items()}
        self._token_rects = {city: Rect.from_centre(self.positions[city], side, side) for city, side in sides.items()}
        x, y = self.positions.get(edition.capital, (0, 0))  # the editor's draft may have no capital yet
        self._crown_rect = Rect.from_centre(
            (x, y - (CAPITAL_RADIUS + 8) * self.scale), 18 * self.scale, 16 * self.scale
        )

    def _route_curve(self, start: str, end: str) -> tuple[complex, complex, complex]:
        """The start, control point and end of a route's Bézier curve, which is the same in both directions."""
        one, other = (complex(*point) for point in sorted((self.positions[start], self.positions[end])))
        return one, (one + other) / 2 - 1j * _ROUTE_CURVATURE * (other - one), other

    def _routes_path(self, routes: Collection[tuple[str, str]]) -> str:
        curves = (self._route_curve(*route) for route in routes)
        return "".join(
            "M{} {}Q{} {} {} {}".format(*(format_length(n) for p in c for n in (p.real, p.imag))) for c in curves
        )

    def _label_lines(self, city: str, size: float) -> list[Text]:
        """The lines of a city's label, not yet positioned."""
        entry = self.edition.cities[city]
        name = " ".join(entry.name(self.lang).split()) + (f"\xa0×{entry.steps}" if entry.steps != 1 else "")
        max_width = MAX_LABEL_WIDTH * size / LABEL_SIZE * (1 if " " in name else 1.4)
        template = Text(0, 0, "", size, INK, "middle", bold=city == self.edition.capital, serif=True, halo=PARCHMENT)
        lines = [template._replace(text=line) for line in wrap_two_lines(name, max_width, size)]
        if city in self._annotations:
            lines.append(template._replace(text=self._annotations[city], colour=LOSS, bold=True, serif=False))
        return lines

    @property
    def label_rects(self) -> dict[str, Rect]:
        """The rectangle of each city's label. On a crowded map, some cities have no label."""
        return self._label_layout.labels

    @property
    def fixed_rects(self) -> list[Rect]:
        """The tokens, the crown and the labels, which nothing should cover."""
        return [*self._token_rects.values(), self._crown_rect, *self.label_rects.values()]

    @cached_property
    def _label_layout(self) -> _LabelLayout:
        """The font shrinks until every label fits, or until its minimum size."""
        is_printed = self._magnification > 1
        min_size = MIN_LABEL_SIZE / self._magnification
        size = max(min_size, LABEL_SIZE * (0.7 * self.scale if is_printed else self.scale**0.7))
        while len(labels := self._place_labels(size)) < len(self.positions) and size > min_size:
            size = max(min_size, size - min(1, size / 4))
        for city in self.positions.keys() - labels.keys() if is_printed else ():  # in print, overlap rather than omit
            x, y = self.positions[city]
            width, height = self._label_size(city, size)
            labels[city] = Rect.from_centre((x, y + self.radii[city] + height / 2), width, height)
        return _LabelLayout(size, labels)

    def _label_size(self, city: str, size: float) -> Point:
        lines = self._label_lines(city, size)
        margin = min(1, size / MIN_LABEL_SIZE)
        width = max(text_width(line.text, size, line.bold) for line in lines)
        return width + 3 * margin, size * 1.1 * len(lines) + margin

    def _place_labels(self, size: float) -> dict[str, Rect]:
        first = [city for city in (self.edition.capital, *self._annotations) if city in self.positions]
        labels_all = len(self.positions) <= MAX_LABELLED_CITIES or self._magnification > 1
        cities = dict.fromkeys([*first, *self.positions] if labels_all else first[:MAX_LABELLED_CITIES])
        sizes = {city: self._label_size(city, size) for city in cities}
        routes = RectIndex()
        for route in self.edition.routes if len(self.positions) <= MAX_SPARSE_CITIES else ():
            one, control, other = self._route_curve(*route)
            steps = int(abs(other - one) / 6) + 1
            for t in (step / steps for step in range(steps)):
                point = one * (1 - t) ** 2 + 2 * control * t * (1 - t) + other * t**2
                routes.add(Rect.from_centre((point.real, point.imag), 2, 2))
        clearances = {city: radius + 4.5 * self.scale for city, radius in self.radii.items()}
        return place_labels(
            self.positions, clearances, sizes, RectIndex([*self._token_rects.values(), self._crown_rect]), routes
        )

    def _draw_label(self, city: str, rect: Rect) -> list[Shape]:
        """The text is aligned towards its city, because the real font may be narrower than the rectangle."""
        size = self._label_layout.size
        city_x = self.positions[city][0]
        lines = [
            line._replace(x=rect.centre[0], y=rect.top + size * (0.88 + 1.1 * index))
            for index, line in enumerate(self._label_lines(city, size))
        ]
        margin = 1.5 * min(1, size / MIN_LABEL_SIZE)
        if rect.left >= city_x:
            return [line._replace(x=rect.left + margin, anchor="start") for line in lines]
        if rect.right <= city_x:
            return [line._replace(x=rect.right - margin, anchor="end") for line in lines]
        return [*lines]

    def _draw_legend(self) -> list[Shape]:
        goods = list(self.edition.goods.items())
        shown = goods[:8]
        y = HEIGHT - LEGEND_HEIGHT / 2 - 1
        max_width = min(125.0, (WIDTH - 36) / max(1, len(shown)))
        shapes: list[Shape] = [Text(WIDTH - 18, y + 4, "…", 12, INK)] if goods != shown else []
        for index, (id, good) in enumerate(shown):
            x = WIDTH / 2 + (index - len(shown) / 2) * max_width
            worth = f" +{good.value(1) - good.value(0)}"
            name = good.name(self.lang)
            size = fit_text(name + worth, max_width - 24, 12.5, 8)[1]
            text = truncate_text(name, max_width - 24 - text_width(worth, size), size) + worth
            icon = draw_good_icon(assign_good_icons(self.edition)[id], x + 10, y, 15)
            shapes.append(Group([icon, Text(x + 21, y + 4.5, text, size, INK, serif=True)], title=name))
        return shapes

    @cached_property
    def background(self) -> Picture:
        """The land, waters, routes, legend and city names."""
        routes = self._routes_path(self.edition.routes)
        scale = max(0.35 / self._magnification, self.scale)
        dashes = (3.5, 3.5) if scale > 0.5 else ()
        land = rectangle(0, 0, WIDTH, HEIGHT, Paint(SAND), 8)
        glow = [
            rectangle(n, n, WIDTH - 2 * n, HEIGHT - LEGEND_HEIGHT - 2 * n, Paint(CLOTH, opacity=0.13), 2 * n)
            for n in range(10, 70, 10)
        ]
        shapes = [
            land,
            *glow,
            *(draw_waters(self._projection) if self._projection else ()),
            rectangle(3, 3, WIDTH - 6, MAP_BOUNDS.bottom - 2, Paint(stroke=SAND, width=4)),
            rectangle(5, 5, WIDTH - 10, MAP_BOUNDS.bottom - 6, Paint(stroke=ROUTE), 2),
            PathShape(routes, Paint(stroke=PAPER, width=4.5 * scale, opacity=0.8)),
            PathShape(routes, Paint(stroke=ROUTE, width=1.7 * scale, dashes=dashes, opacity=max(0.5, self.scale))),
            *self._draw_legend(),
            *(line for city, rect in self.label_rects.items() for line in self._draw_label(city, rect)),
        ]
        return Picture(WIDTH, HEIGHT, shapes)

    def draw_city(self, city: str, owner: int | None, colour: str = PAPER) -> Group:
        """A city as its owner's token, or as a disc of `colour`. It shows its good's icon if it is large enough."""
        radius = self.radii[city]
        icon = assign_good_icons(self.edition)[self.edition.cities[city].good]
        if owner is None:
            shapes: list[Shape] = [circle(0, 0, radius - self.scale, Paint(colour, SEPIA, 1.4 * self.scale))]
        else:
            shapes = [draw_player_icon(owner, 0, 0, 2 * radius, outline=1.5)]
            colour = PLAYER_STYLES[owner].colour
        shapes += [draw_good_icon(icon, 0, 0, radius * 1.15, colour)] if radius * self._magnification > 4 else []
        return Group(shapes, *self.positions[city])

    def _draw_territory(self, seat: int, cities: Collection[str]) -> PathShape:
        dots = "".join(polyline_path([self.positions[city]]) + "h.1" for city in cities)
        inner = [route for route in self.edition.routes if route[0] in cities and route[1] in cities]
        paint = Paint(stroke=PLAYER_STYLES[seat].colour, width=52 * self.scale, opacity=0.17)
        return PathShape(dots + self._routes_path(inner), paint)

    def draw_cities(
        self, owners: Mapping[str, int], schedule: AnimationSchedule = NO_ANIMATION, colours: Mapping[str, str] = {}
    ) -> Picture:
        """The layer of cities and their owners' territories. A city with no owner takes its colour from `colours`."""
        changes = {}  # for each city that changed hands: the beat, and the previous owner
        for beat, event in reversed(list(schedule.new_events("capture", "release"))):
            changes[event.detail] = beat, event.other if event.kind == "capture" else event.seat
        shapes: list[Shape] = []
        for seat in sorted(set(owners.values())):
            shapes.append(
                self._draw_territory(seat, {city: None for city in self.positions if owners.get(city) == seat})
            )
        for city in self.positions:
            token = self.draw_city(city, owners.get(city), colours.get(city, PAPER))
            if city in changes:
                beat, previous_owner = changes[city]
                shapes.append(self.draw_city(city, previous_owner)._replace(motion=Motion("vanish", beat)))
                token = token._replace(motion=Motion("appear", beat))
            shapes.append(token)
        if self.edition.capital:
            shapes.append(draw_icon("crown", *self._crown_rect.centre, 18 * self.scale, DARK_GOLD))
        return Picture(WIDTH, HEIGHT, shapes)

    def place_badges(self, badges: Mapping[str, Badge]) -> dict[str, tuple[Rect, Badge]]:
        """Each badge's rectangle and the lines that fit. If there is no room beside its city, a badge covers it."""
        taken = RectIndex(self.fixed_rects)
        placed: dict[str, tuple[Rect, Badge]] = {}
        choices = {
            city: self._badge_candidates(city, badge, taken)
            for city, badge in badges.items()
            if len(self.positions) <= MAX_SPARSE_CITIES
        }
        for city in sorted(choices, key=lambda city: len(choices[city])):
            own_token = {self._token_rects[city]}
            for rect, lines in choices[city]:
                if set(taken.overlapping(rect)) <= own_token:
                    placed[city] = rect, lines
                    taken.add(rect)
                    break
        return placed

    def _badge_candidates(self, city: str, badge: Badge, fixed: RectIndex) -> list[tuple[Rect, Badge]]:
        compact = tuple(_ODDS_IN_WORDS.sub(r"\1/\2", line) for line in badge)
        sizes = {lines: _badge_size(lines) for lines in (tuple(badge), compact, tuple(badge[:1])) if lines}
        free = [(rect, lines) for lines, size in sizes.items() for rect in self._free_rects(city, size, fixed)]
        return [*free, *((Rect.from_centre(self.positions[city], *size), lines) for lines, size in sizes.items())]

    def _free_rects(self, city: str, size: Point, fixed: RectIndex) -> list[Rect]:
        """Where a badge of this size fits beside the city. Each choice of a target asks about the same few sizes."""
        if (city, size) not in self._known_free_rects:
            clearance = self.radii[city] + 1
            near = (rect for gap in (0, 5, 10) for rect in rects_around(self.positions[city], clearance + gap, size))
            free = [rect for rect in near if fixed.has_room_for(rect) and self.is_nearest(city, rect.centre)]
            self._known_free_rects[city, size] = free
        return self._known_free_rects[city, size]

    def is_nearest(self, city: str, point: Point) -> bool:
        """Whether this city is clearly the nearest to the point, so that a badge there is not read as another's."""
        distances = {other: abs(complex(*position) - complex(*point)) for other, position in self.positions.items()}
        own = distances.pop(city)
        return own * 1.15 < min(distances.values())

    def draw_path(self, stops: Sequence[str]) -> Picture:
        """A layer that highlights the routes between consecutive `stops`. It goes under the cities."""
        paint = Paint(stroke=LOSS, width=4.5 * max(0.4, self.scale))
        return Picture(WIDTH, HEIGHT, [PathShape(self._routes_path([route]), paint) for route in pairwise(stops)])

    def draw_highlights(
        self, selectable: Collection[str] = (), badges: Mapping[str, Badge] = {}, ringed: Collection[str] = ()
    ) -> Picture:
        """The top layer: gold rings on `selectable` cities, dark rings on `ringed` ones, and the badges."""
        shapes: list[Shape] = []
        for index, city in enumerate(self.positions):
            radius = self.radii[city] + 2 * self.scale
            x, y = self.positions[city]
            if city in selectable:
                rings = [
                    circle(x, y, radius, Paint(stroke=c, width=w * self.scale))
                    for c, w in ((DARK_GOLD, 5), (GOLD, 3.4))
                ]
                shapes.append(Group(rings, css_class=f"dy-lit dy-lit-{index}"))
            if city in ringed:
                halo = circle(x, y, radius + 6, Paint(stroke=GOLD, width=12, opacity=0.45))
                ring_radius = radius + 2 if city in selectable else radius
                ring = circle(x, y, ring_radius, Paint(stroke=INK, width=max(1.5, 3 * self.scale)))
                shapes.append(Group([halo, ring], css_class="dy-ringed"))
        shapes += [_draw_badge(rect, lines) for rect, lines in self.place_badges(badges).values()]
        return Picture(WIDTH, HEIGHT, shapes)

    def draw_errors(self, cities: Collection[str]) -> Picture:
        """A red ring and an exclamation mark for each of these cities."""
        shapes: list[Shape] = []
        for city in cities:
            radius = self.radii[city] + 2
            mark: list[Shape] = [circle(0, 0, radius, Paint(stroke=LOSS, width=max(1.5, 3 * self.scale)))]
            if len(self.positions) <= MAX_LABELLED_CITIES:
                corner = 0.8 * radius
                mark.append(circle(corner, -corner, 7, Paint(LOSS, PAPER)))
                mark.append(Text(corner, 4 - corner, "!", 11, PAPER, "middle", bold=True))
            shapes.append(Group(mark, *self.positions[city], css_class="dy-faulty"))
        return Picture(WIDTH, HEIGHT, shapes)

    def describe(self, owners: Mapping[str, int], names: Sequence[str]) -> str:
        """The map as text for screen readers: who owns which city."""
        cities = self.edition.cities
        held = [f"{cities[city].name(self.lang)}: {names[seat]}" for city, seat in owners.items() if names]
        return "; ".join([say("ui.map", self.lang), *held])

    def draw(self, owners: Mapping[str, int], names: Sequence[str] = (), ringed: Collection[str] = ()) -> Picture:
        """All the layers in one picture."""
        shapes = [
            *self.background.shapes,
            *self.draw_cities(owners).shapes,
            *self.draw_highlights(ringed=ringed).shapes,
        ]
        return Picture(WIDTH, HEIGHT, shapes, self.describe(owners, names))


def _badge_size(lines: Badge) -> Point:
    width = max(text_width(line, BADGE_SIZE, bold=row == 0) for row, line in enumerate(lines))
    return width + 6, 12.5 * len(lines) + 4


def _draw_badge(rect: Rect, lines: Badge) -> Group:
    plate = rectangle(rect.left, rect.top, rect.width, rect.height, Paint(INK, EDGE, 0.5), 5)
    x = rect.centre[0]
    text = (
        Text(x, rect.top + 12.5 * (row + 1), line, BADGE_SIZE, GOLD if row == 0 else PAPER, "middle", bold=row == 0)
        for row, line in enumerate(lines)
    )
    return Group([plate, *text])


@lru_cache(maxsize=16)
def get_map_renderer(edition: Edition, lang: str) -> MapRenderer:
    """A cached renderer, so that labels are placed and the background is drawn once for an edition and language."""
    return MapRenderer(edition, lang)
