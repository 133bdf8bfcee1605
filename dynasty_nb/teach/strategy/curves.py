"""The result of a study: a few curves with their intervals, shown as a plot and a table."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ...lab.result import LabResult, TextGrid
from ...lab.statistics import Estimate
from ...text import fill_template, say

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

MIN_GAMES_FOR_POINT = 30  # a point that was seen in fewer games is left out
# Okabe and Ito's colours. Each curve has a marker of its own too.
CURVE_STYLES = (
    ("#0072b2", "o"),
    ("#d55e00", "s"),
    ("#009e73", "^"),
    ("#cc79a7", "D"),
    ("#e69f00", "v"),
    ("#555555", "P"),
)


class Layout(NamedTuple):
    """What a study shows. Its `name`, its `x_axis` and each of its `curves` is a key in strategy.toml."""

    name: str
    x_axis: str
    curves: Sequence[str]
    ticks: Sequence[str | float]
    is_share: bool = False
    reference: float | None = None  # where to draw a dashed horizontal line


class Curves(LabResult):
    """`frame` has a row for each curve and tick: the `mean`, and the `low` and `high` ends of its 95% interval."""

    def __init__(self, layout: Layout, points: Mapping[tuple[str, str | float], Estimate], games: int) -> None:
        index = pd.MultiIndex.from_product([layout.curves, layout.ticks], names=["curve", "tick"])
        rows = [points.get(key, (math.nan,) * 3) for key in index]
        self.frame = pd.DataFrame(rows, index, ["mean", "low", "high"])
        self._layout = layout
        self._games = games

    def _tick_labels(self, lang: str | None) -> list[str]:
        ticks = self._layout.ticks
        return [each if isinstance(each, str) else fill_template(["{n:g}"] * 2, lang, n=each) for each in ticks]

    def _points(self, curve: str) -> pd.DataFrame:
        return self.frame[self.frame.index.get_level_values("curve") == curve]

    def plot(self, lang: str | None = None) -> Plot:
        """Each curve in the band of its interval."""
        from ...lab.plots import MUTED, WIDE_INCHES, format_measure_axis, new_figure

        layout = self._layout
        plot, (axes,) = new_figure(WIDE_INCHES, 3.1)
        places = range(len(layout.ticks))
        for curve, (colour, marker) in zip(layout.curves, CURVE_STYLES, strict=False):
            points = self._points(curve)
            axes.plot(places, points["mean"], marker=marker, color=colour, label=say(f"strategy.curve_{curve}", lang))
            axes.fill_between(places, points["low"], points["high"], color=colour, alpha=0.15, linewidth=0)
        if layout.reference is not None:
            axes.axhline(layout.reference, color=MUTED, linestyle="--")
        axes.set_xticks(places, self._tick_labels(lang))
        axes.set(xlabel=say(f"strategy.{layout.x_axis}", lang), ylim=(0, None))
        axes.set_ylabel(say(f"strategy.y_{layout.name}", lang))
        format_measure_axis("skill" if layout.is_share else "", axes.yaxis, lang)
        if len(layout.curves) > 1:
            plot.legend(loc="outside right center", frameon=False, fontsize=9)
        return plot

    def _paragraphs(self, lang: str | None) -> list[str]:
        if not self._games:
            return [say("lab.no_games", lang)]
        return [say(f"strategy.about_{self._layout.name}", lang, games=self._games)]

    def _grid(self, lang: str | None) -> TextGrid:
        def cell(mean: float) -> str:
            return "—" if math.isnan(mean) else format(mean, ".0%" if self._layout.is_share else ".0f")

        rows = [
            [say(f"strategy.curve_{curve}", lang).replace("\n", " "), *map(cell, self._points(curve)["mean"])]
            for curve in self._layout.curves
        ]
        note = say("strategy.too_few", lang, games=MIN_GAMES_FOR_POINT) if self.frame["mean"].isna().any() else ""
        return TextGrid([say(f"strategy.{self._layout.x_axis}", lang), *self._tick_labels(lang)], rows, note)
