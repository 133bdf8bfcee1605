"""Draws real games over the distribution of the bots' games."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..lab.measures import measure_label
from ..lab.plots import ACCENT, INK, MUTED, WIDE_INCHES, format_measure_axis
from ..render.mpl_painter import Plot
from ..text import say

PLOTTED_MEASURES = ("tricks", "lead_changes", "margin", "idle", "tax_end")
BINS = 14
ROW_INCHES = 2.1
_BACKING = {"facecolor": "white", "linewidth": 0, "alpha": 0.85}


class PlotRow(NamedTuple):
    """The `real` games of one group, and the bots' games under the same conditions."""

    title: str
    real: pd.DataFrame
    simulated: pd.DataFrame


def _bin_edges(values: pd.Series) -> np.ndarray:
    """Values that come in steps, as counts and tax rates do, get bins of a whole number of steps, to leave no gaps."""
    distinct = np.unique(values.round(6))
    span = distinct[-1] - distinct[0]
    step = np.diff(distinct).min() if span else distinct[0] / BINS or 0.01
    width = step * max(1, np.ceil((span / step + 1) / BINS - 1e-3))
    return np.asarray(distinct[0] - step / 2 + width * np.arange((span + step / 2) // width + 2))


def _plot_measure(axes: Axes, name: str, row: PlotRow, lang: str | None) -> None:
    real = row.real[name].astype(float).dropna()
    simulated = row.simulated[name].astype(float).dropna()
    if len(simulated):
        counts, edges = np.histogram(simulated, _bin_edges(simulated))
        axes.stairs(counts / counts.max(), edges, fill=True, color=MUTED, alpha=0.55)
    if len(real):  # dots that would cover each other are stacked
        both = pd.concat([real, simulated])
        columns = ((real - both.min()) / ((both.max() - both.min()) or 1) * BINS).round()
        levels = real.groupby(columns).cumcount()
        heights = 0.07 + levels * min(0.12, 0.9 / max(1, levels.max()))
        axes.plot(real, heights, "o", color=ACCENT, markeredgecolor="white", markersize=7, clip_on=False)
    else:
        axes.text(
            0.5, 0.5, say("playtests.not_known", lang), ha="center", color=INK, bbox=_BACKING, transform=axes.transAxes
        )
    axes.set(ylim=(0, 1.05), yticks=[])
    axes.set_xlabel(textwrap.fill(measure_label(name, lang), 18), fontsize=9)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(labelsize=8)
    axes.locator_params("x", nbins=3, integer=name != "idle", min_n_ticks=1)
    format_measure_axis(name, axes.xaxis, lang)


def plot_playtests(rows: Sequence[PlotRow], lang: str | None) -> Plot:
    """A row of subplots for each group: a histogram of the bots' games, and a dot for each real game."""
    plot = Plot(figsize=(WIDE_INCHES, ROW_INCHES * len(rows) + 0.35), dpi=90)
    plot.set_layout_engine("constrained", wspace=0.08)
    grid = plot.add_gridspec(len(rows) + 1, 1, height_ratios=[*[ROW_INCHES] * len(rows), 0.35])
    *parts, foot = (plot.add_subfigure(grid[at]) for at in range(len(rows) + 1))
    for part, row in zip(parts, rows, strict=True):
        title = textwrap.fill(row.title, 100, max_lines=2, placeholder="…")
        part.suptitle(title, x=0.01, ha="left", fontsize=10, parse_math=False)
        for axes, name in zip(part.subplots(1, len(PLOTTED_MEASURES)), PLOTTED_MEASURES, strict=True):
            _plot_measure(axes, name, row, lang)
    handles = [
        Line2D([], [], marker="o", linestyle="", color=ACCENT, label=say("playtests.real_game", lang)),
        Patch(color=MUTED, alpha=0.55, linewidth=0, label=say("playtests.bots_games", lang)),
    ]
    foot.legend(handles=handles, loc="center", ncols=2, frameon=False, fontsize=9)
    return plot
