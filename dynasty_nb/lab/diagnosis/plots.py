"""The plots of a diagnosis."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ...render.mpl_painter import Plot
from ...render.plots import plot_cities
from ...text import say
from ..plots import ACCENT, INK, MUTED, NARROW_INCHES, WIDE_INCHES, label_rows, plot_curve
from .frames import DiagnosisFrames

ABOVE_FAIR_COLOUR = "#c2570c"
BELOW_FAIR_COLOUR = "#1f66a8"
UNCLEAR_COLOUR = "#8a857c"


def city_colours(cities: pd.DataFrame, fair: float) -> dict[str, str]:
    """Each start city's colour. It is neutral unless the interval of its win share excludes the `fair` share."""
    return {
        city: ABOVE_FAIR_COLOUR if low > fair else BELOW_FAIR_COLOUR if high < fair else UNCLEAR_COLOUR
        for city, low, high in cities[["low", "high"]].itertuples()
    }


def _plot_bars(axes: Axes, table: pd.DataFrame, column: str, names: Sequence[str]) -> None:
    axes.barh(range(len(table)), table[column], color=ACCENT, alpha=0.6)
    axes.hlines(range(len(table)), table["low"], table["high"], color=INK, linewidth=1)
    if len(table):
        label_rows(axes, [name[:28] for name in names])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def plot_diagnosis(diagnosis: DiagnosisFrames, name_of: Callable[[str, str], str], lang: str, is_narrow: bool) -> Plot:
    """One figure: a map of wins by start city, above charts of the leader's wins, length, money and styles."""
    plot = Plot(figsize=(NARROW_INCHES, 13.5) if is_narrow else (WIDE_INCHES, 10.5), dpi=90, layout="constrained")
    fair = 1 / diagnosis.players
    halves = plot.add_gridspec(2, height_ratios=(2, 5) if is_narrow else None)
    board, charts = map(plot.add_subfigure, (halves[0], halves[1]))
    cities = diagnosis.cities.dropna()
    written = {city: f"{100 * wins:.0f}" for city, wins in cities["wins"].items()}
    plot_cities(diagnosis.edition, board.add_subplot(), written, city_colours(cities, fair), lang)
    board.suptitle(say("diagnosis.cities_plot", lang, fair=fair), fontsize=10, wrap=True)
    grid = charts.subplots(4, 1) if is_narrow else charts.subplots(2, 2)
    subplots = dict(zip(("leader", "length", "money", "styles"), grid.flat, strict=True))
    for name, axes in subplots.items():
        axes.set_title(say(f"diagnosis.{name}_plot", lang), fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    plot_curve(leader := subplots["leader"], diagnosis.leader, "wins", dot_size=4)
    leader.axhline(diagnosis.fair_team_share, color=MUTED, linestyle="--")
    leader.set(xlabel=say("diagnosis.game_gone", lang), ylim=(0, 1.03))
    for axis in (leader.xaxis, leader.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    plot_curve(subplots["length"], diagnosis.length, "tricks", dot_size=4)
    top = 1.1 * diagnosis.length.max(axis=None)
    subplots["length"].set(xlabel=say("lab.players", lang), xticks=diagnosis.length.index, ylim=(0, top))
    money = diagnosis.money[:10]
    styles = diagnosis.styles
    _plot_bars(subplots["money"], money, "share", [name_of("one_source", id) for id in money.index])
    _plot_bars(subplots["styles"], styles, "wins", [name_of("style", id) for id in styles.index])
    subplots["styles"].axvline(fair, color=MUTED, linestyle="--")
    return plot
