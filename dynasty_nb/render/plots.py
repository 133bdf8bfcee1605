"""`game.plot` and `edition.plot`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from ..engine.edition import Edition
from ..engine.errors import brief, checked_list, checked_type, error
from ..engine.view import View
from ..text import fill, language
from ..text.narrator import Narrator
from .colours import INK, SAND
from .diagrams import paragraph
from .map.layout import WIDTH
from .map.renderer import Atlas, atlas_of
from .mpl_painter import paint
from .scenes import stacked, table_picture
from .shapes import Paint, Picture, Shape, Text, rectangle

_PALEST = 0.35  # of the colour scale: the goods' signs are white


def _checked_axes(ax: Axes | None) -> Axes | None:
    if ax is not None and not (isinstance(ax, Axes) and ax.name == "rectilinear"):
        raise error("wrong_type", place="ax", value=brief(ax), example="plt.subplots()[1]")
    return ax


def plot_picture(picture: Picture, ax: Axes | None) -> Axes:
    return paint(picture, _checked_axes(ax))


def plot_view(view: View, ax: Axes | None, lang: str | None) -> Axes:
    return plot_picture(table_picture(view, Narrator.of(view, language(lang))), ax)


def _cities(edition: Edition, given: Iterable[str], place: str) -> list[str]:
    cities = [given] if isinstance(given, str) or not isinstance(given, Iterable) else checked_list(given, place)
    if not all(isinstance(city, str) for city in cities):
        raise error("wrong_type", place=place, value=brief(given), example='["tver", "moscow"]')
    return [edition.find_city(city) for city in cities]


def _figures(edition: Edition, values: Any) -> dict[str, float]:
    """From a dict, a pandas Series, or pairs such as networkx's degrees."""
    pairs = checked_list(values.items() if hasattr(values, "items") else values, "values")
    figures = {}
    for pair in pairs:
        is_pair = isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Real)
        if not (is_pair and abs(pair[1]) < 1e300):  # nor is it NaN
            raise error("wrong_type", place="values", value=brief(pair), example='{"tver": 2.5}')
        figures[edition.find_city(pair[0])] = float(pair[1])
    return figures


def _written(figure: float, lang: str) -> str:
    """To three digits, or as a whole number."""
    spec = ".0f" if 999 < abs(figure) < 1e7 else ".3g"
    return fill([f"{{figure:{spec}}}"] * 2, lang, figure=figure + 0.0).replace("-", "−")


def _shade(share: float) -> str:
    return to_hex(colormaps["YlOrBr"](_PALEST + (1 - _PALEST) * share))


def _key(low: str, high: str, steps: int = 10, step_width: int = 18) -> Picture:
    left = (WIDTH - steps * step_width) / 2
    shapes: list[Shape] = [rectangle(0, 0, WIDTH, 22, Paint(SAND), 8)]
    shapes += [
        rectangle(left + at * step_width, 6, step_width, 10, Paint(_shade(at / (steps - 1)))) for at in range(steps)
    ]
    shapes += [Text(left - 6, 15.5, low, 12, INK, "end"), Text(WIDTH - left + 6, 15.5, high, 12, INK)]
    return Picture(WIDTH, 22, shapes)


def _map(
    edition: Edition,
    written: dict[str, str],
    colours: dict[str, str],
    lang: str,
    stops: Sequence[str] = (),
    highlight: Sequence[str] = (),
) -> Picture:
    atlas = Atlas(edition, lang, written) if written else atlas_of(edition, lang)
    marks = atlas.marks(highlight)
    layers = (atlas.ground, atlas.journey(stops), atlas.realms({}, colours=colours), marks)
    return Picture(marks.width, marks.height, [layer.at(0, 0) for layer in layers])


def plot_cities(edition: Edition, ax: Axes, written: dict[str, str], colours: dict[str, str], lang: str) -> Axes:
    """The map with a text and a colour for some of its cities."""
    return plot_picture(_map(edition, written, colours, lang), ax)


def plot_edition(
    edition: Edition,
    ax: Axes | None,
    values: Mapping[str, float] | None,
    path: Iterable[str],
    highlight: Iterable[str],
    title: str,
    lang: str | None,
) -> Axes:
    lang, figures = language(lang), _figures(edition, {} if values is None else values)
    stops = _cities(edition, path, "path")
    for start, end in pairwise(stops):
        if end not in edition.neighbours[start]:
            raise error("no_such_route", place="path", start=edition.cities[start].name, end=edition.cities[end].name)
    low, high = min(figures.values(), default=0), max(figures.values(), default=0)
    colours = {city: _shade((figure - low) / (high - low) if high > low else 0.5) for city, figure in figures.items()}
    written = {city: _written(figure, lang) for city, figure in figures.items()}
    picture = _map(edition, written, colours, lang, stops, _cities(edition, highlight, "highlight"))
    key = [_key(_written(low, lang), _written(high, lang))] if high > low else []
    heading = [paragraph(title, WIDTH, bold=True)] if checked_type(title, "title", str, '"Distances"') else []
    return plot_picture(stacked([*heading, picture, *key]), ax)
