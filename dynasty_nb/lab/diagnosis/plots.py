"""The plots of a diagnosis."""

from __future__ import annotations

import math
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
MAX_BINS = 20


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


def _plot_spread(axes: Axes, diagnosis: DiagnosisFrames, lang: str) -> None:
    spread = diagnosis.spread.loc[diagnosis.players]
    step = math.ceil((spread["longest"] - spread["shortest"] + 1) / MAX_BINS)  # a bin holds whole numbers of tricks
    edges = [start - 0.5 for start in range(spread["shortest"], spread["longest"] + step + 1, step)]
    axes.axvspan(spread["p10"] - 0.5, spread["p90"] + 0.5, color=MUTED, alpha=0.25, linewidth=0)
    axes.hist(diagnosis.tricks, bins=edges, color=ACCENT, alpha=0.6)
    axes.set(xlabel=say("lab.tricks", lang), ylabel=say("lab.games_axis", lang))
    axes.locator_params(integer=True)


def plot_diagnosis(diagnosis: DiagnosisFrames, name_of: Callable[[str, str], str], lang: str, is_narrow: bool) -> Plot:
    """One figure: a map of wins by start city, above charts of the leader's wins, lengths, money and styles."""
    plot = Plot(figsize=(NARROW_INCHES, 15.4) if is_narrow else (WIDE_INCHES, 13), dpi=90, layout="constrained")
    fair = 1 / diagnosis.players
    halves = plot.add_gridspec(2, height_ratios=(1, 3) if is_narrow else (2, 3))
    board, charts = map(plot.add_subfigure, (halves[0], halves[1]))
    cities = diagnosis.cities.dropna()
    written = {city: f"{100 * wins:.0f}" for city, wins in cities["wins"].items()}
    plot_cities(diagnosis.edition, board.add_subplot(), written, city_colours(cities, fair), lang)
    board.suptitle(say("diagnosis.cities_plot", lang, fair=fair), fontsize=10, wrap=True)
    narrow = [["leader"], ["spread"], ["length"], ["money"], ["styles"]]
    wide = [["leader", "leader"], ["spread", "length"], ["money", "styles"]]
    subplots = charts.subplot_mosaic(narrow if is_narrow else wide)  # type: ignore[arg-type]
    for name, axes in subplots.items():
        axes.set_title(say(f"diagnosis.{name}_plot", lang), fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    plot_curve(leader := subplots["leader"], diagnosis.leader, "wins", dot_size=4)
    leader.axhline(diagnosis.fair_team_share, color=MUTED, linestyle="--")
    leader.set(xlabel=say("diagnosis.game_gone", lang), ylim=(0, 1.03))
    for axis in (leader.xaxis, leader.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    _plot_spread(subplots["spread"], diagnosis, lang)
    plot_curve(subplots["length"], diagnosis.length, "tricks", dot_size=4)
    top = 1.1 * diagnosis.length.max(axis=None)
    subplots["length"].set(xlabel=say("lab.players", lang), xticks=diagnosis.length.index, ylim=(0, top))
    money = diagnosis.money[:10]
    styles = diagnosis.styles
    _plot_bars(subplots["money"], money, "share", [name_of("one_source", id) for id in money.index])
    _plot_bars(subplots["styles"], styles, "wins", [name_of("style", id) for id in styles.index])
    subplots["styles"].axvline(fair, color=MUTED, linestyle="--")
    return plot
