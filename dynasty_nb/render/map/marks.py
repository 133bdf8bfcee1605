"""The labels that rules have put on cities. They take only the room that names, tokens and badges leave."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ...engine.public_state import PublicState
from ...text.narrator import Narrator
from ..colours import MARK_FILL, MARK_INK
from ..mark_plates import draw_plate
from ..shapes import Group, Paint, PathShape, Picture, Rect, Shape, circle, polyline_path
from ..text_layout import cut_text, text_width, wrap_text
from .labels import RectIndex, rects_around
from .layout import HEIGHT, MAX_SPARSE_CITIES, WIDTH, clamp_point
from .renderer import BADGE_SIZE, MapRenderer

_MAX_WIDTH = 100
_NARROW_WIDTH = 62
_CUT_WIDTHS = (_MAX_WIDTH, 70, 45, 28)
_LINE_HEIGHT = 12.5
_MAX_LINES = 2
_NEAR_GAPS = (4, 12)
_FAR_GAPS = (12, 22, 34, 48)


class PlacedMark(NamedTuple):
    """A city's mark: its `text`, and the `lines` of it that fit in `rect`. With no room at all, it has neither."""

    city: str
    text: str
    rect: Rect | None = None
    lines: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Whether the map shows all of the text."""
        return " ".join(self.lines) == self.text


def city_marks(game: PublicState, narrator: Narrator) -> dict[str, str]:
    """The text on each marked city, in the edition's order."""
    marks = game.marks
    return {city: narrator.rule_text(marks[city]) for city in game.edition.cities if city in marks} if marks else {}


def describe_mark(renderer: MapRenderer, city: str, text: str) -> str:
    """The city's name, and its mark in full."""
    return f"{renderer.edition.cities[city].name(renderer.lang)}: {text}"


def _whole_layouts(text: str) -> list[tuple[str, ...]]:
    layouts = dict.fromkeys(tuple(wrap_text(text, width, BADGE_SIZE)) for width in (_MAX_WIDTH, _NARROW_WIDTH))
    return [
        lines
        for lines in layouts
        if 0 < len(lines) <= _MAX_LINES and all(text_width(line, BADGE_SIZE) <= _MAX_WIDTH for line in lines)
    ]


def _free_rects(renderer: MapRenderer, city: str, lines: Sequence[str], gap: float, taken: RectIndex) -> Iterator[Rect]:
    """Places for a plate, `gap` away from the city, from which a line to the city crosses nothing."""
    point = renderer.positions[city]
    radius = renderer.radii[city]
    size = max(text_width(line, BADGE_SIZE) for line in lines) + 4, _LINE_HEIGHT * len(lines) + 3
    for rect in filter(taken.has_room_for, rects_around(point, radius + gap * renderer.scale, size)):
        line = complex(*clamp_point(rect, *point)) - complex(*point)
        steps = (complex(*point) + line / abs(line) * at for at in range(int(1.6 * radius) + 2, int(abs(line)), 4))
        if all(taken.has_room_for(Rect.from_centre((step.real, step.imag), 1, 1)) for step in steps):
            yield rect


def _find_place(renderer: MapRenderer, city: str, text: str, taken: RectIndex) -> PlacedMark:
    """The whole text beside the city is best, then the whole text further off, and then its start beside the city."""
    whole = _whole_layouts(text)
    starts = dict.fromkeys((cut_text(text, width, BADGE_SIZE),) for width in _CUT_WIDTHS)
    for layouts, gaps in ((whole, _NEAR_GAPS), (whole, _FAR_GAPS), (starts, _NEAR_GAPS)):
        for lines, gap in product(layouts, gaps):
            for rect in _free_rects(renderer, city, lines, gap, taken):
                if gaps is _FAR_GAPS or renderer.is_nearest(city, rect.centre):
                    return PlacedMark(city, text, rect, lines)
    return PlacedMark(city, text)


@lru_cache(maxsize=32)
def _place(renderer: MapRenderer, marks: tuple[tuple[str, str], ...], badges: tuple[Rect, ...]) -> list[PlacedMark]:
    if len(renderer.positions) > MAX_SPARSE_CITIES:
        return [PlacedMark(city, text) for city, text in marks]
    taken = RectIndex([*renderer.fixed_rects, *badges])
    placed = []
    for city, text in marks:
        placed.append(mark := _find_place(renderer, city, text, taken))
        if mark.rect:
            taken.add(mark.rect)
    return placed


def place_marks(renderer: MapRenderer, marks: Mapping[str, str], badges: Collection[Rect] = ()) -> list[PlacedMark]:
    """Finds room beside each city for as much of its mark as fits, clear of the `badges`."""
    return _place(renderer, tuple(marks.items()), tuple(badges)) if marks else []


def _draw_mark(renderer: MapRenderer, mark: PlacedMark) -> Group:
    """A dot on the city's rim, on the side of the plate, so that it is clear whose plate it is."""
    x, y = renderer.positions[mark.city]
    end = clamp_point(mark.rect, x, y) if mark.rect else (x + 1, y - 1)
    towards = complex(*end) - complex(x, y)
    dot = complex(x, y) + towards / abs(towards) * (renderer.radii[mark.city] + renderer.scale)
    shapes: list[Shape] = []
    if mark.rect:
        shapes.append(PathShape(polyline_path([(dot.real, dot.imag), end]), Paint(stroke=MARK_INK, width=1.3)))
        shapes += draw_plate(mark.rect, mark.lines, BADGE_SIZE, _LINE_HEIGHT, "middle")
    shapes.append(circle(dot.real, dot.imag, max(2, 3.5 * renderer.scale), Paint(MARK_INK, MARK_FILL)))
    return Group(shapes, title=mark.text, css_class="dy-city-mark")


def draw_marks(renderer: MapRenderer, marks: Collection[PlacedMark]) -> Picture:
    """The layer of marks. Its description has their whole text."""
    description = "; ".join(describe_mark(renderer, mark.city, mark.text) for mark in marks)
    return Picture(WIDTH, HEIGHT, [_draw_mark(renderer, mark) for mark in marks], description)
