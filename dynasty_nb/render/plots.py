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
from ..engine.errors import check_list, check_type, error, format_value
from ..engine.view import View
from ..text import fill_template, language
from ..text.narrator import Narrator
from .colours import INK, SAND
from .diagrams import draw_paragraph
from .map.layout import WIDTH
from .map.renderer import MapRenderer, get_map_renderer
from .mpl_painter import paint_on_axes
from .scenes import draw_table, vstack
from .shapes import Paint, Picture, Shape, Text, rectangle

_SHADE_START = 0.35  # of the colour scale: the goods' signs are white


def _checked_axes(ax: Axes | None) -> Axes | None:
    if ax is not None and not (isinstance(ax, Axes) and ax.name == "rectilinear"):
        raise error("wrong_type", place="ax", value=format_value(ax), example="plt.subplots()[1]")
    return ax


def plot_picture(picture: Picture, ax: Axes | None) -> Axes:
    return paint_on_axes(picture, _checked_axes(ax))


def plot_view(view: View, ax: Axes | None, lang: str | None) -> Axes:
    return plot_picture(draw_table(view, Narrator.from_game(view, language(lang))), ax)


def _parse_cities(edition: Edition, given: Iterable[str], place: str) -> list[str]:
    cities = [given] if isinstance(given, str) or not isinstance(given, Iterable) else check_list(given, place)
    if not all(isinstance(city, str) for city in cities):
        raise error("wrong_type", place=place, value=format_value(given), example='["tver", "moscow"]')
    return [edition.find_city(city) for city in cities]


def _parse_values(edition: Edition, values: Any) -> dict[str, float]:
    """From a dict, a pandas Series, or pairs such as networkx's degrees."""
    pairs = check_list(values.items() if hasattr(values, "items") else values, "values")
    figures = {}
    for pair in pairs:
        is_pair = isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Real)
        if not (is_pair and abs(pair[1]) < 1e300):  # nor is it NaN
            raise error("wrong_type", place="values", value=format_value(pair), example='{"tver": 2.5}')
        figures[edition.find_city(pair[0])] = float(pair[1])
    return figures


def _format_value(figure: float, lang: str) -> str:
    """To three digits, or as a whole number."""
    spec = ".0f" if 999 < abs(figure) < 1e7 else ".3g"
    return fill_template([f"{{figure:{spec}}}"] * 2, lang, figure=figure + 0.0).replace("-", "−")


def _shade_colour(share: float) -> str:
    return to_hex(colormaps["YlOrBr"](_SHADE_START + (1 - _SHADE_START) * share))


def _draw_colour_bar(low: str, high: str, steps: int = 10, step_width: int = 18) -> Picture:
    left = (WIDTH - steps * step_width) / 2
    shapes: list[Shape] = [rectangle(0, 0, WIDTH, 22, Paint(SAND), 8)]
    shapes += [
        rectangle(left + at * step_width, 6, step_width, 10, Paint(_shade_colour(at / (steps - 1))))
        for at in range(steps)
    ]
    shapes += [Text(left - 6, 15.5, low, 12, INK, "end"), Text(WIDTH - left + 6, 15.5, high, 12, INK)]
    return Picture(WIDTH, 22, shapes)


def _draw_map(
    edition: Edition,
    written: dict[str, str],
    colours: dict[str, str],
    lang: str,
    stops: Sequence[str] = (),
    highlight: Sequence[str] = (),
) -> Picture:
    renderer = MapRenderer(edition, lang, written) if written else get_map_renderer(edition, lang)
    marks = renderer.draw_highlights(highlight)
    layers = (renderer.background, renderer.draw_path(stops), renderer.draw_cities({}, colours=colours), marks)
    return Picture(marks.width, marks.height, [layer.to_group(0, 0) for layer in layers])


def plot_cities(edition: Edition, ax: Axes, written: dict[str, str], colours: dict[str, str], lang: str) -> Axes:
    """The map with a text and a colour for some of its cities."""
    return plot_picture(_draw_map(edition, written, colours, lang), ax)


def plot_edition(
    edition: Edition,
    ax: Axes | None,
    values: Mapping[str, float] | None,
    path: Iterable[str],
    highlight: Iterable[str],
    title: str,
    lang: str | None,
) -> Axes:
    lang = language(lang)
    figures = _parse_values(edition, {} if values is None else values)
    stops = _parse_cities(edition, path, "path")
    for start, end in pairwise(stops):
        if end not in edition.neighbours[start]:
            raise error("no_such_route", place="path", start=edition.cities[start].name, end=edition.cities[end].name)
    low = min(figures.values(), default=0)
    high = max(figures.values(), default=0)
    colours = {
        city: _shade_colour((figure - low) / (high - low) if high > low else 0.5) for city, figure in figures.items()
    }
    written = {city: _format_value(figure, lang) for city, figure in figures.items()}
    picture = _draw_map(edition, written, colours, lang, stops, _parse_cities(edition, highlight, "highlight"))
    key = [_draw_colour_bar(_format_value(low, lang), _format_value(high, lang))] if high > low else []
    heading = [draw_paragraph(title, WIDTH, bold=True)] if check_type(title, "title", str, '"Distances"') else []
    return plot_picture(vstack([*heading, picture, *key]), ax)
