"""Plots games and editions with matplotlib: the code behind `game.plot`, `game.plot_history` and `edition.plot`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from ..bots.history import compute_history
from ..bots.incremental import run_to_completion
from ..engine import Edition, Game, View, error
from ..engine.errors import check_list, check_type, format_value
from ..engine.hooks.labels import Label
from ..engine.hooks.secrets import SecretValue
from ..text import fill_template, language
from ..text.narrator import Narrator, learner_seat
from .charts import draw_history
from .colours import INK, SAND
from .diagrams import draw_paragraph
from .map.layout import WIDTH
from .map.renderer import MapRenderer, get_map_renderer
from .mpl_painter import paint_on_axes, spell_missing_glyphs
from .scenes import draw_table, vstack
from .shapes import Paint, Picture, Shape, Text, rectangle

_SHADE_START = 0.35  # skips the palest shades, on which the goods' white icons would not show


def plot_picture(picture: Picture, ax: Axes | None) -> Axes:
    """Paints a picture on the user's axes, after checking them, or on a new figure."""
    if ax is not None and not (isinstance(ax, Axes) and ax.name == "rectilinear"):
        raise error("wrong_type", place="ax", value=format_value(ax), example="plt.subplots()[1]")
    return paint_on_axes(picture, ax)


class _PlotNarrator(Narrator):
    """Writes out the emoji in a rule's text, as matplotlib's font would draw each as an empty box."""

    def rule_text(self, label: Label) -> str:
        return spell_missing_glyphs(super().rule_text(label))

    def format_secret(self, value: SecretValue) -> str:
        return spell_missing_glyphs(super().format_secret(value))


def plot_view(view: View, ax: Axes | None, lang: str | None) -> Axes:
    """Plots the table as one viewer sees it."""
    narrator = _PlotNarrator(view.edition, view.rules, view.names, language(lang), learner_seat(view.names))
    return plot_picture(draw_table(view, narrator), ax)


def plot_history(game: Game, ax: Axes | None, lang: str | None) -> Axes:
    """Plots the game's chances, coins and turning points."""
    narrator = _PlotNarrator(game.edition, game.rules, game.names, language(lang), learner_seat(game.names))
    return plot_picture(draw_history(run_to_completion(compute_history(game)), narrator), ax)


def _parse_cities(edition: Edition, given: Iterable[str], place: str) -> list[str]:
    cities = [given] if isinstance(given, str) or not isinstance(given, Iterable) else check_list(given, place)
    if not all(isinstance(city, str) for city in cities):
        raise error("wrong_type", place=place, value=format_value(given), example='["tver", "moscow"]')
    return [edition.find_city(city) for city in cities]


def _parse_values(edition: Edition, values: object) -> dict[str, float]:
    """Numbers by city id, from a dict, a pandas Series, or pairs such as networkx's degrees."""
    pairs = check_list(values.items() if hasattr(values, "items") else values, "values")
    numbers = {}
    for pair in pairs:
        is_pair = isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Real)
        if not (is_pair and abs(pair[1]) < 1e300):  # also refuses NaN
            raise error("wrong_type", place="values", value=format_value(pair), example='{"tver": 2.5}')
        numbers[edition.find_city(pair[0])] = float(pair[1])
    return numbers


def _format_value(value: float, lang: str) -> str:
    """Three significant digits, or a whole number from a thousand up."""
    spec = ".0f" if 999 < abs(value) < 1e7 else ".3g"
    return fill_template([f"{{value:{spec}}}"] * 2, lang, value=value + 0.0).replace("-", "−")


def _shade_colour(share: float) -> str:
    return to_hex(colormaps["YlOrBr"](_SHADE_START + (1 - _SHADE_START) * share))


def _draw_colour_bar(low: str, high: str, steps: int = 10, step_width: int = 18) -> Picture:
    left = (WIDTH - steps * step_width) / 2
    shapes: list[Shape] = [rectangle(0, 0, WIDTH, 22, Paint(SAND), 8)]
    shapes += [
        rectangle(left + step * step_width, 6, step_width, 10, Paint(_shade_colour(step / (steps - 1))))
        for step in range(steps)
    ]
    shapes += [Text(left - 6, 15.5, low, 12, INK, "end"), Text(WIDTH - left + 6, 15.5, high, 12, INK)]
    return Picture(WIDTH, 22, shapes)


def _draw_map(
    edition: Edition,
    annotations: dict[str, str],
    colours: dict[str, str],
    lang: str,
    stops: Sequence[str] = (),
    highlight: Sequence[str] = (),
) -> Picture:
    renderer = MapRenderer(edition, lang, annotations) if annotations else get_map_renderer(edition, lang)
    highlights = renderer.draw_highlights(highlight)
    layers = (renderer.background, renderer.draw_path(stops), renderer.draw_cities({}, colours=colours), highlights)
    return Picture(highlights.width, highlights.height, [layer.to_group(0, 0) for layer in layers])


def plot_cities(edition: Edition, ax: Axes, annotations: dict[str, str], colours: dict[str, str], lang: str) -> Axes:
    """The map with a text and a colour for some of its cities."""
    return plot_picture(_draw_map(edition, annotations, colours, lang), ax)


def plot_edition(
    edition: Edition,
    ax: Axes | None,
    values: Mapping[str, float] | None,
    path: Iterable[str],
    highlight: Iterable[str],
    title: str,
    lang: str | None,
) -> Axes:
    """Plots the map. The arguments are those of `Edition.plot`, and are checked here."""
    lang = language(lang)
    numbers = _parse_values(edition, {} if values is None else values)
    stops = _parse_cities(edition, path, "path")
    for start, end in pairwise(stops):
        if end not in edition.neighbours[start]:
            raise error("no_such_route", place="path", start=edition.cities[start].name, end=edition.cities[end].name)
    low = min(numbers.values(), default=0)
    high = max(numbers.values(), default=0)
    colours = {
        city: _shade_colour((value - low) / (high - low) if high > low else 0.5) for city, value in numbers.items()
    }
    annotations = {city: _format_value(value, lang) for city, value in numbers.items()}
    picture = _draw_map(edition, annotations, colours, lang, stops, _parse_cities(edition, highlight, "highlight"))
    legend = [_draw_colour_bar(_format_value(low, lang), _format_value(high, lang))] if high > low else []
    heading = [draw_paragraph(title, WIDTH, bold=True)] if check_type(title, "title", str, '"Distances"') else []
    return plot_picture(vstack([*heading, picture, *legend]), ax)
