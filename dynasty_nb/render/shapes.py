"""What every picture is made of. Lengths are in pixels at the picture's natural size, from its top left."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
MotionName = Literal["appear", "lay", "roll", "slide", "vanish", "fly"]


class Paint(NamedTuple):
    """An empty colour is not painted."""

    fill: str = ""
    stroke: str = ""
    width: float = 1
    dashes: tuple[float, ...] = ()
    opacity: float = 1


class PathShape(NamedTuple):
    """A `path` in SVG's notation. A closed part inside another is a hole."""

    path: str
    paint: Paint


class Text(NamedTuple):
    """One line, with its baseline at `y`. A `halo` is a rim of colour that keeps it legible over other things."""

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
    """How a group comes to look as it does, `beat` beats after it is shown. It may travel from `offset`.

    What will "vanish" or "fly" is not part of the finished picture, and a painter that has no motion leaves it out.
    """

    name: MotionName
    beat: float
    offset: Point = (0, 0)

    @property
    def is_transient(self) -> bool:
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
    """The `description` is for those who cannot see it."""

    width: float
    height: float
    shapes: Sequence[Shape]
    description: str = ""

    def to_group(self, x: float, y: float, scale: float = 1) -> Group:
        """As a part of another picture."""
        return Group(self.shapes, x, y, scale)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def from_centre(centre: Point, width: float, height: float) -> Rect:
        x, y = centre
        return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlaps(self, other: Rect) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def contains(self, other: Rect) -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


def format_length(number: float) -> str:
    """A length to a tenth of a pixel."""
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
    return PathShape(circle_path(x, y, radius), paint)


def rectangle(x: float, y: float, width: float, height: float, paint: Paint, rounding: float = 0) -> PathShape:
    if not rounding:
        return PathShape(
            (
                f"M{format_length(x)} {format_length(y)}"
                f"h{format_length(width)}v{format_length(height)}h{format_length(-width)}z"
            ),
            paint,
        )
    r = format_length(rounding)
    across = width - 2 * rounding
    down = height - 2 * rounding
    arc = f"a{r} {r} 0 0 1 "
    return PathShape(
        f"M{format_length(x + rounding)} {format_length(y)}"
        f"h{format_length(across)}{arc}{r} {r}v{format_length(down)}{arc}-{r} {r}"
        f"h{format_length(-across)}{arc}-{r} -{r}v{format_length(-down)}{arc}{r} -{r}z",
        paint,
    )
