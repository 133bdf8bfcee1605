"""The lab's plots."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import PercentFormatter

from ..render.mpl_painter import Plot
from ..text import fill_template, say
from .measures import TIME_INTERVALS, get_measure, measure_label
from .plan import Plan
from .statistics import tax_interval

WIDE_INCHES = 8
NARROW_INCHES = 4
INK = "#33302b"
ACCENT = "#7b3fa0"
MUTED = "#a09a90"
VERDICT_STYLES = {
    "up": (ACCENT, "^"),
    "down": ("#c2570c", "v"),
    "negligible": (INK, "o"),
    "inconclusive": (MUTED, "s"),
    "withheld": (MUTED, "X"),
}


def new_figure(width: float, height: float, count: int = 1, columns: int = 1) -> tuple[Plot, list[Axes]]:
    """A figure of this size in inches, and its `count` axes, which fill a grid row by row."""
    plot = Plot(figsize=(width, height), dpi=90, layout="constrained")
    for at in range(count):
        axes = plot.add_subplot(math.ceil(count / columns), columns, at + 1)
        axes.spines[["top", "right"]].set_visible(False)
    return plot, plot.axes


def plot_curve(axes: Axes, table: pd.DataFrame, column: str, style: str = "o-", dot_size: float | None = None) -> None:
    """Draws a column against the index, inside a band from the column "low" to the column "high"."""
    axes.plot(table.index, table[column], style, color=ACCENT, markersize=dot_size)
    axes.fill_between(table.index, table["low"], table["high"], color=ACCENT, alpha=0.2, linewidth=0)


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Puts the labels on the y axis, the first at the top, each cut to 48 characters."""
    axes.set_yticks(range(len(labels)), [text[:48] for text in labels], parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def plot_simulation(frame: pd.DataFrame, plan: Plan, lang: str | None) -> Plot:
    """A histogram of the games' lengths, beside the mean tax over the course of a game."""
    plot, (length, tax) = new_figure(WIDE_INCHES, 2.6, count=2, columns=2)
    length.hist(frame["tricks"], bins=20, color=ACCENT)
    length.set(xlabel=measure_label("tricks", lang), ylabel=say("lab.games_axis", lang))
    if len(frame):
        curves = pd.DataFrame(frame["tax_over_time"].tolist())
        rows = [tax_interval(curves[part], plan) for part in curves]
        percent_played = np.linspace(0, 100, TIME_INTERVALS + 1)
        plot_curve(tax, pd.DataFrame(rows, percent_played, ["mean", "low", "high"]), "mean", "-")
    tax.set(xlabel=say("lab.game_gone", lang), ylabel=say("lab.mean_tax", lang), ylim=(0, None))
    return plot


def make_subplots(count: int, is_narrow: bool, row_height: float) -> tuple[Plot, list[Axes]]:
    """A figure with `count` axes in up to two columns, or in one if it is narrow. `row_height` is in inches."""
    columns = 1 if is_narrow else min(2, count)
    height = 0.3 + row_height * math.ceil(count / columns)
    return new_figure(NARROW_INCHES if is_narrow else WIDE_INCHES, height, count, columns)


def format_measure_axis(measure: str, axis: Axis, lang: str | None, sign: str = "") -> None:
    """Writes the ticks in the language's number format, and in per cent if the measure is a share."""
    is_share = get_measure(measure).is_share

    def tick(value: float, _position: float) -> str:
        rounded = round(float(value) * (100 if is_share else 1), 6) or 0.0
        text = fill_template([f"{{value:{sign if rounded else ''}g}}"] * 2, lang, value=rounded)
        return text.replace("-", "−") + ("%" if is_share else "")

    axis.set_major_formatter(tick)


def plot_differences(frame: pd.DataFrame, titles: Sequence[str], lang: str | None, is_narrow: bool = False) -> Plot:
    """Each row's difference with its interval, on an axis of its own in the units of the row's `measure`."""
    plot, subplots = make_subplots(len(frame), is_narrow, 0.62 + 0.15 * titles[0].count("\n"))
    for axes, row, title in zip(subplots, frame.itertuples(), titles, strict=True):
        colour, marker = VERDICT_STYLES[row.verdict]
        sizes = [abs(size) for size in (row.low, row.high, row.diff, row.negligible) if math.isfinite(size)]
        limit = 1.15 * max(sizes, default=0) or 1
        if row.negligible > 0:
            axes.axvspan(-row.negligible, row.negligible, color=MUTED, alpha=0.18, linewidth=0)
        axes.axvline(0, color=INK, linewidth=0.6)
        axes.plot([row.low, row.high], [0, 0], color=colour, linewidth=2)
        axes.plot(row.diff, 0, marker, color=colour)
        axes.set(xlim=(-limit, limit), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.tick_params(labelsize=8)
        axes.locator_params("x", nbins=6)
        axes.set_title(_truncate_lines(title), loc="left", fontsize=9, pad=3, parse_math=False)
        format_measure_axis(row.measure, axes.xaxis, lang, "+")
    plot.supxlabel(say("lab.difference_axis", lang), fontsize=9)
    return plot


def _truncate_lines(title: str, width: int = 52) -> str:
    return "\n".join(line if len(line) <= width else line[: width - 1] + "…" for line in title.split("\n"))


def plot_sweep(curves: pd.DataFrame, number: str, ticks: Sequence[str], lang: str | None, is_narrow: bool) -> Plot:
    """A subplot for each measure: a curve in a band for numeric values, and otherwise dots with interval bars."""
    names = curves.columns.unique(0)
    plot, subplots = make_subplots(len(names), is_narrow, 2.5)
    is_scale = curves.index.dtype.kind in "iuf"
    for axes, name in zip(subplots, names, strict=True):
        if is_scale:
            plot_curve(axes, curves[name].sort_index(), "mean")
            axes.locator_params("x", integer=curves.index.dtype.kind != "f")
            format_measure_axis("", axes.xaxis, lang)
        else:
            curve = curves[name]
            places = range(len(curves))
            axes.plot(places, curve["mean"], "o", color=ACCENT)
            axes.vlines(places, curve["low"], curve["high"], color=ACCENT)
            axes.set_xticks(places, [_truncate_lines(text, 24) for text in ticks], parse_math=False, fontsize=8)
            axes.margins(x=0.2)
        axes.set_xlabel(_truncate_lines(number), parse_math=False)
        axes.set_title(_truncate_lines(measure_label(name, lang)), parse_math=False, fontsize=10)
        format_measure_axis(name, axes.yaxis, lang)
    return plot


def mark_target(axes: Axes, low: float, high: float, value: float | None) -> None:
    """Shades the wanted range of a measure from `low` to `high`, and draws a dashed vertical line at any `value`."""
    axes.axhspan(low, high, color=MUTED, alpha=0.25, linewidth=0)
    if value is not None:
        axes.axvline(value, color=INK, linewidth=0.8, linestyle="--")


def plot_tournament(frame: pd.DataFrame, fair: float, lang: str | None) -> Plot:
    """Each entrant's share of wins with its interval, against a dashed line at the `fair` share."""
    plot, (axes,) = new_figure(WIDE_INCHES, 1.15 + 0.26 * len(frame))
    axes.hlines(range(len(frame)), frame["low"], frame["high"], color=ACCENT, linewidth=2)
    axes.plot(frame["share"].where(frame["forfeit"] == ""), range(len(frame)), "o", color=ACCENT)
    axes.axvline(fair, color=MUTED, linestyle="--")
    for row in np.flatnonzero(np.diff(frame["place"])):
        axes.axhline(row + 0.5, color=INK, linewidth=0.6)
    label_rows(axes, [name + (" ✗" if forfeit else "") for name, forfeit in frame["forfeit"].items()])
    axes.set(title=say("lab.standings", lang), xlabel=say("lab.share_axis", lang), xlim=(-0.02, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return plot


def plot_stacked_bars(labels: Sequence[str], counts: Mapping[str, Sequence[int]], title: str, counted: str) -> Plot:
    """For each label a bar, made of two `counts`."""
    plot, (axes,) = new_figure(WIDE_INCHES, 1.3 + 0.2 * len(labels))
    left = np.zeros(len(labels))
    for (name, lengths), colour in zip(counts.items(), (ACCENT, MUTED), strict=True):
        axes.barh(range(len(labels)), lengths, left=left, color=colour, label=name)
        left += lengths
    if labels:
        label_rows(axes, labels)
        plot.legend(loc="outside lower center", ncols=2, frameon=False)
    axes.set(title=title, xlabel=counted, xlim=(0, max(1, *left, 0)))
    axes.locator_params("x", integer=True)
    return plot
