"""The shapes that every picture is made of. Lengths are in pixels, measured from the picture's top left corner."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
MotionName = Literal["appear", "lay", "roll", "slide", "vanish", "fly"]


class Paint(NamedTuple):
    """The fill and outline of a path. An empty colour is not painted; `width` is the outline's."""

    fill: str = ""
    stroke: str = ""
    width: float = 1
    dashes: tuple[float, ...] = ()
    opacity: float = 1


class PathShape(NamedTuple):
    """A `path` in SVG notation. A closed subpath inside another makes a hole."""

    path: str
    paint: Paint


class Text(NamedTuple):
    """One line of text with its baseline at `y`. `halo` is the colour of an outline that keeps it legible."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Anchor = "start"
    bold: bool = False
    serif: bool = False
    halo: str = ""


class Motion(NamedTuple):
    """An animation that moves a group in from `offset`. `beat` is its delay, in units that scale with the pace."""

    name: MotionName
    beat: float
    offset: Point = (0, 0)

    @property
    def is_transient(self) -> bool:
        """Whether the group is visible only while it is animated. Still pictures leave it out."""
        return self.name in ("vanish", "fly")


class Group(NamedTuple):
    """Shapes that are scaled and then moved together. `title` is their tooltip."""

    shapes: Sequence[Shape]
    x: float = 0
    y: float = 0
    scale: float = 1
    opacity: float = 1
    motion: Motion | None = None
    title: str = ""
    css_class: str = ""


Shape = PathShape | Text | Group


class Picture(NamedTuple):
    """Shapes on a canvas of a given size. `description` is the text for screen readers."""

    width: float
    height: float
    shapes: Sequence[Shape]
    description: str = ""

    def to_group(self, x: float, y: float, scale: float = 1) -> Group:
        """The picture as a shape, to be placed in another picture with its top left corner at (x, y)."""
        return Group(self.shapes, x, y, scale)


class Rect(NamedTuple):
    """An axis-aligned rectangle, for layout. To draw one, use `rectangle`."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def from_centre(centre: Point, width: float, height: float) -> Rect:
        x, y = centre
        return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlaps(self, other: Rect) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def contains(self, other: Rect) -> bool:
        fits_width = self.left <= other.left and other.right <= self.right
        return fits_width and self.top <= other.top and other.bottom <= self.bottom


def format_length(number: float) -> str:
    """A length as text, rounded to a tenth of a pixel."""
    return f"{round(number, 1) + 0:g}"


def polyline_path(points: Iterable[Point]) -> str:
    """The path of straight lines through some points."""
    return "M" + " ".join(f"{format_length(x)} {format_length(y)}" for x, y in points)


def circle_path(x: float, y: float, radius: float) -> str:
    """The path of a circle."""
    radius = round(radius, 1)
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{format_length(x - radius)} {format_length(y)}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"


def circle(x: float, y: float, radius: float, paint: Paint) -> PathShape:
    """A circle centred on (x, y), as a path."""
    return PathShape(circle_path(x, y, radius), paint)


def rectangle(x: float, y: float, width: float, height: float, paint: Paint, corner_radius: float = 0) -> PathShape:
    """A rectangle with its top left corner at (x, y), as a path. A `corner_radius` rounds its corners."""
    if not corner_radius:
        sides = f"h{format_length(width)}v{format_length(height)}h{format_length(-width)}z"
        return PathShape(polyline_path([(x, y)]) + sides, paint)
    r = format_length(corner_radius)
    inner_width = width - 2 * corner_radius
    inner_height = height - 2 * corner_radius
    arc = f"a{r} {r} 0 0 1 "
    return PathShape(
        f"M{format_length(x + corner_radius)} {format_length(y)}"
        f"h{format_length(inner_width)}{arc}{r} {r}v{format_length(inner_height)}{arc}-{r} {r}"
        f"h{format_length(-inner_width)}{arc}-{r} -{r}v{format_length(-inner_height)}{arc}{r} -{r}z",
        paint,
    )
