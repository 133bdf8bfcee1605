"""An edition's map in three layers: the `ground`, which never changes, the `realms`, and the `marks` on top."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...engine.edition import Edition
from ...text import say
from ..animation import STILL, Cues
from ..colours import CLOTH, DARK_GOLD, EDGE, GOLD, INK, LOSS, PAPER, PARCHMENT, PLAYERS, ROUTE, SAND, SEPIA
from ..icons import good_sign, good_signs, icon, player_sign
from ..shapes import Box, Group, Motion, Outline, Paint, Picture, Point, Shape, Text, circle, rectangle, short, through
from ..text_layout import fitted, shortened, width_of, wrapped
from .labels import Taken, beside, place_labels
from .layout import FEW_CITIES, HEIGHT, LAND, LEGEND, WIDTH, layout_of
from .waters import waters

RADIUS, CAPITAL_RADIUS = 14, 17
LABEL_SIZE, LEAST_LABEL_SIZE, LABEL_ROOM, BADGE_SIZE = 13, 7.5, 92, 11.5
MOST_LABELLED = 200
_BEND = 0.07
Badge = Sequence[str]  # its lines, of which the first matters most


class _Lettering(NamedTuple):
    size: float
    labels: dict[str, Box]


class Atlas:
    def __init__(self, edition: Edition, lang: str, figures: Mapping[str, str] = {}, magnified: float = 1) -> None:
        """`figures` are written under the names of their cities. A map that is `magnified` for print names them all."""
        self.edition, self._lang, self._figures, self._magnified = edition, lang, figures, magnified
        self.spots, self.scale, self._place = layout_of(edition)
        self._radii = {
            city: (CAPITAL_RADIUS if city == edition.capital else RADIUS) * self.scale for city in self.spots
        }
        sides = {city: 2 * radius + min(2, 8 * self.scale) for city, radius in self._radii.items()}
        self._tokens = {city: Box.around(self.spots[city], side, side) for city, side in sides.items()}
        x, y = self.spots.get(edition.capital, (0, 0))  # a box that is being entered may have none yet
        self._crown = Box.around((x, y - (CAPITAL_RADIUS + 8) * self.scale), 18 * self.scale, 16 * self.scale)

    def _curve(self, start: str, end: str) -> tuple[complex, complex, complex]:
        """A route bends the same way from whichever end it is drawn."""
        one, other = (complex(*spot) for spot in sorted((self.spots[start], self.spots[end])))
        return one, (one + other) / 2 - 1j * _BEND * (other - one), other

    def _roads(self, routes: Collection[tuple[str, str]]) -> str:
        curves = (self._curve(*route) for route in routes)
        return "".join("M{} {}Q{} {} {} {}".format(*(short(n) for p in c for n in (p.real, p.imag))) for c in curves)

    def _lines(self, city: str, size: float) -> list[Text]:
        """A city's label, not yet in its place."""
        entry = self.edition.cities[city]
        name = " ".join(entry.name(self._lang).split()) + (f"\xa0×{entry.steps}" if entry.steps != 1 else "")
        room = LABEL_ROOM * size / LABEL_SIZE * (1 if " " in name else 1.4)
        look = Text(0, 0, "", size, INK, "middle", bold=city == self.edition.capital, serif=True, halo=PARCHMENT)
        lines = [look._replace(words=line) for line in wrapped(name, room, size)]
        if city in self._figures:
            lines.append(look._replace(words=self._figures[city], colour=LOSS, bold=True, serif=False))
        return lines

    @property
    def labels(self) -> dict[str, Box]:
        """The room that each city's label takes. On a crowded board some have none."""
        return self._lettering.labels

    @cached_property
    def _lettering(self) -> _Lettering:
        """The letters shrink until every label has room."""
        is_printed, least = self._magnified > 1, LEAST_LABEL_SIZE / self._magnified
        size = max(least, LABEL_SIZE * (0.7 * self.scale if is_printed else self.scale**0.7))
        while len(labels := self._placed(size)) < len(self.spots) and size > least:
            size = max(least, size - min(1, size / 4))
        for city in self.spots.keys() - labels.keys() if is_printed else ():  # over something, as there is no room
            (x, y), (width, height) = self.spots[city], self._label_size(city, size)
            labels[city] = Box.around((x, y + self._radii[city] + height / 2), width, height)
        return _Lettering(size, labels)

    def _label_size(self, city: str, size: float) -> Point:
        lines, margin = self._lines(city, size), min(1, size / LEAST_LABEL_SIZE)
        width = max(width_of(line.words, size, line.bold) for line in lines)
        return width + 3 * margin, size * 1.1 * len(lines) + margin

    def _placed(self, size: float) -> dict[str, Box]:
        first = [city for city in (self.edition.capital, *self._figures) if city in self.spots]
        names_all = len(self.spots) <= MOST_LABELLED or self._magnified > 1
        cities = dict.fromkeys([*first, *self.spots] if names_all else first[:MOST_LABELLED])
        sizes = {city: self._label_size(city, size) for city in cities}
        roads = Taken()
        for route in self.edition.routes if len(self.spots) <= FEW_CITIES else ():
            one, bend, other = self._curve(*route)
            steps = int(abs(other - one) / 6) + 1
            for t in (step / steps for step in range(steps)):
                spot = one * (1 - t) ** 2 + 2 * bend * t * (1 - t) + other * t**2
                roads.add(Box.around((spot.real, spot.imag), 2, 2))
        reaches = {city: radius + 4.5 * self.scale for city, radius in self._radii.items()}
        return place_labels(self.spots, reaches, sizes, Taken([*self._tokens.values(), self._crown]), roads)

    def _label(self, city: str, box: Box) -> list[Shape]:
        """It hugs its city, as the font may be narrower than its box."""
        size, city_x = self._lettering.size, self.spots[city][0]
        lines = [
            line._replace(x=box.centre[0], y=box.top + size * (0.88 + 1.1 * at))
            for at, line in enumerate(self._lines(city, size))
        ]
        margin = 1.5 * min(1, size / LEAST_LABEL_SIZE)
        if box.left >= city_x:
            return [line._replace(x=box.left + margin, anchor="start") for line in lines]
        if box.right <= city_x:
            return [line._replace(x=box.right - margin, anchor="end") for line in lines]
        return [*lines]

    def _legend(self) -> list[Shape]:
        goods = list(self.edition.goods.items())
        shown, y = goods[:8], HEIGHT - LEGEND / 2 - 1
        room = min(125.0, (WIDTH - 36) / max(1, len(shown)))
        shapes: list[Shape] = [Text(WIDTH - 18, y + 4, "…", 12, INK)] if goods != shown else []
        for at, (id, good) in enumerate(shown):
            x, worth = WIDTH / 2 + (at - len(shown) / 2) * room, f" +{good.value(1) - good.value(0)}"
            name, size = good.name(self._lang), fitted(good.name(self._lang) + worth, room - 24, 12.5, 8)[1]
            words = shortened(name, room - 24 - width_of(worth, size), size) + worth
            sign = good_sign(good_signs(self.edition)[id], x + 10, y, 15)
            shapes.append(Group([sign, Text(x + 21, y + 4.5, words, size, INK, serif=True)], title=name))
        return shapes

    @cached_property
    def ground(self) -> Picture:
        roads, scale = self._roads(self.edition.routes), max(0.35 / self._magnified, self.scale)
        land = rectangle(0, 0, WIDTH, HEIGHT, Paint(SAND), 8)
        glow = [
            rectangle(n, n, WIDTH - 2 * n, HEIGHT - LEGEND - 2 * n, Paint(CLOTH, opacity=0.13), 2 * n)
            for n in range(10, 70, 10)
        ]
        shapes = [
            land,
            *glow,
            *(waters(self._place) if self._place else ()),
            rectangle(3, 3, WIDTH - 6, LAND.bottom - 2, Paint(stroke=SAND, width=4)),
            rectangle(5, 5, WIDTH - 10, LAND.bottom - 6, Paint(stroke=ROUTE), 2),
            Outline(roads, Paint(stroke=PAPER, width=4.5 * scale, opacity=0.8)),
            Outline(
                roads,
                Paint(
                    stroke=ROUTE,
                    width=1.7 * scale,
                    dashes=(3.5, 3.5) if scale > 0.5 else (),
                    opacity=max(0.5, self.scale),
                ),
            ),
            *self._legend(),
            *(line for city, box in self.labels.items() for line in self._label(city, box)),
        ]
        return Picture(WIDTH, HEIGHT, shapes)

    def token(self, city: str, owner: int | None, colour: str = PAPER) -> Group:
        """A city as its owner's token, or else as a disc of a colour. It shows its good where there is room."""
        radius, sign = self._radii[city], good_signs(self.edition)[self.edition.cities[city].good]
        if owner is None:
            shapes: list[Shape] = [circle(0, 0, radius - 1 * self.scale, Paint(colour, SEPIA, 1.4 * self.scale))]
        else:
            shapes, colour = [player_sign(owner, 0, 0, 2 * radius, rim=1.5)], PLAYERS[owner].colour
        shapes += [good_sign(sign, 0, 0, radius * 1.15, colour)] if radius * self._magnified > 4 else []
        return Group(shapes, *self.spots[city])

    def _tint(self, seat: int, cities: Collection[str]) -> Outline:
        dots = "".join(through([self.spots[city]]) + "h.1" for city in cities)
        inner = [route for route in self.edition.routes if route[0] in cities and route[1] in cities]
        paint = Paint(stroke=PLAYERS[seat].colour, width=52 * self.scale, opacity=0.17)
        return Outline(dots + self._roads(inner), paint)

    def realms(self, owners: Mapping[str, int], cues: Cues = STILL, colours: Mapping[str, str] = {}) -> Picture:
        """The cities in their owners' colours, or in the `colours` given."""
        changes = {}  # each city's beat, and who held it before
        for beat, event in reversed(list(cues.new("capture", "release"))):
            changes[event.detail] = beat, event.other if event.kind == "capture" else event.seat
        shapes: list[Shape] = []
        for seat in sorted(set(owners.values())):
            shapes.append(self._tint(seat, {city: None for city in self.spots if owners.get(city) == seat}))
        for city in self.spots:
            token = self.token(city, owners.get(city), colours.get(city, PAPER))
            if city in changes:
                beat, earlier = changes[city]
                shapes.append(self.token(city, earlier)._replace(motion=Motion("vanish", beat)))
                token = token._replace(motion=Motion("appear", beat))
            shapes.append(token)
        if self.edition.capital:
            shapes.append(icon("crown", *self._crown.centre, 18 * self.scale, DARK_GOLD))
        return Picture(WIDTH, HEIGHT, shapes)

    def badge_boxes(self, badges: Mapping[str, Badge]) -> dict[str, tuple[Box, Badge]]:
        """Where each badge goes, and those of its lines for which there is room. The last resort is its own city."""
        taken = Taken([*self._tokens.values(), self._crown, *self.labels.values()])
        placed: dict[str, tuple[Box, Badge]] = {}
        choices = {
            city: self._badge_choices(city, badge, taken)
            for city, badge in badges.items()
            if len(self.spots) <= FEW_CITIES
        }
        for city in sorted(choices, key=lambda city: len(choices[city])):
            own_token = {self._tokens[city]}
            if found := next((each for each in choices[city] if set(taken.under(each[0])) <= own_token), None):
                placed[city] = found
                taken.add(found[0])
        return placed

    def _badge_choices(self, city: str, badge: Badge, taken: Taken) -> list[tuple[Box, Badge]]:
        sizes = {lines: _badge_size(lines) for lines in (tuple(badge), tuple(badge[:1])) if lines}
        reach, spot = self._radii[city] + 1, self.spots[city]
        near = [(box, lines) for lines, size in sizes.items() for box in beside(spot, reach, size)]
        free = [each for each in near if taken.has_room_for(each[0]) and self._is_nearest(city, each[0].centre)]
        return [*free, *((Box.around(spot, *size), lines) for lines, size in sizes.items())]

    def _is_nearest(self, city: str, point: Point) -> bool:
        """Or a badge could be taken for another city's."""
        distances = {other: abs(complex(*spot) - complex(*point)) for other, spot in self.spots.items()}
        own = distances.pop(city)
        return own * 1.15 < min(distances.values())

    def journey(self, stops: Sequence[str]) -> Picture:
        """The routes from each city to the next, to go under the cities."""
        paint = Paint(stroke=LOSS, width=4.5 * max(0.4, self.scale))
        return Picture(WIDTH, HEIGHT, [Outline(self._roads([route]), paint) for route in pairwise(stops)])

    def marks(
        self, lit: Collection[str] = (), badges: Mapping[str, Badge] = {}, ringed: Collection[str] = ()
    ) -> Picture:
        """Cities that are `lit` can be picked, and `ringed` ones are pointed out."""
        shapes: list[Shape] = []
        for at, city in enumerate(self.spots):
            radius, (x, y) = self._radii[city] + 2 * self.scale, self.spots[city]
            if city in lit:
                rims = [
                    circle(x, y, radius, Paint(stroke=c, width=w * self.scale))
                    for c, w in ((DARK_GOLD, 5), (GOLD, 3.4))
                ]
                shapes.append(Group(rims, name=f"dy-lit dy-lit-{at}"))
            if city in ringed:
                halo = circle(x, y, radius + 6, Paint(stroke=GOLD, width=12, opacity=0.45))
                rim = circle(x, y, radius + 2 * (city in lit), Paint(stroke=INK, width=max(1.5, 3 * self.scale)))
                shapes.append(Group([halo, rim], name="dy-ringed"))
        shapes += [_badge(box, lines) for box, lines in self.badge_boxes(badges).values()]
        return Picture(WIDTH, HEIGHT, shapes)

    def faults(self, cities: Collection[str]) -> Picture:
        """A red ring and an exclamation mark for each of these cities."""
        shapes: list[Shape] = []
        for city in cities:
            radius = self._radii[city] + 2
            mark: list[Shape] = [circle(0, 0, radius, Paint(stroke=LOSS, width=max(1.5, 3 * self.scale)))]
            if len(self.spots) <= MOST_LABELLED:
                corner = 0.8 * radius
                mark.append(circle(corner, -corner, 7, Paint(LOSS, PAPER)))
                mark.append(Text(corner, 4 - corner, "!", 11, PAPER, "middle", bold=True))
            shapes.append(Group(mark, *self.spots[city], name="dy-faulty"))
        return Picture(WIDTH, HEIGHT, shapes)

    def description(self, owners: Mapping[str, int], names: Sequence[str]) -> str:
        cities = self.edition.cities
        held = [f"{cities[city].name(self._lang)}: {names[seat]}" for city, seat in owners.items() if names]
        return "; ".join([say("ui.map", self._lang), *held])

    def picture(self, owners: Mapping[str, int], names: Sequence[str] = (), ringed: Collection[str] = ()) -> Picture:
        """All the layers together."""
        shapes = [*self.ground.shapes, *self.realms(owners).shapes, *self.marks(ringed=ringed).shapes]
        return Picture(WIDTH, HEIGHT, shapes, self.description(owners, names))


def _badge_size(lines: Badge) -> Point:
    return max(width_of(line, BADGE_SIZE, bold=not at) for at, line in enumerate(lines)) + 6, 12.5 * len(lines) + 4


def _badge(box: Box, lines: Badge) -> Group:
    plate = rectangle(box.left, box.top, box.right - box.left, box.bottom - box.top, Paint(INK, EDGE, 0.5), 5)
    words = (
        Text(box.centre[0], box.top + 12.5 * (at + 1), line, BADGE_SIZE, PAPER if at else GOLD, "middle", bold=not at)
        for at, line in enumerate(lines)
    )
    return Group([plate, *words])


@lru_cache(maxsize=16)
def atlas_of(edition: Edition, lang: str) -> Atlas:
    return Atlas(edition, lang)
