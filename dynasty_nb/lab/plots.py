"""The lab's plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from ..draw.canvas import Plot
from ..text import say
from .measures import MEASURES, TAX_POINTS, label
from .statistics import mean_interval

INK, ACCENT, MUTED = "#33302b", "#7b3fa0", "#a09a90"
VERDICT_STYLES = {"up": (ACCENT, "^"), "down": ("#c2570c", "v"), "negligible": (INK, "o"), "inconclusive": (MUTED, "s")}


def _canvas(height: float, columns: int = 1) -> tuple[Plot, Any]:
    plot = Plot(figsize=(8, height), dpi=90, layout="constrained")
    axes = plot.subplots(1, columns)
    for one in plot.axes:
        one.spines[["top", "right"]].set_visible(False)
    return plot, axes


def _rows(axes: Any, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [text[:48] for text in labels], parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def runs_plot(frame: pd.DataFrame, lang: str | None) -> Plot:
    plot, (length, tax) = _canvas(2.6, 2)
    length.hist(frame["tricks"], bins=20, color=ACCENT)
    length.set(xlabel=label("tricks", lang), ylabel=say("lab.games_axis", lang))
    if len(frame):
        curves = pd.DataFrame(frame["tax_over_time"].tolist())
        mean, low, high = np.array([mean_interval(curves[part]) for part in curves]).T
        parts = np.linspace(0, 100, TAX_POINTS + 1)
        tax.plot(parts, mean, color=ACCENT)
        tax.fill_between(parts, low, high, color=ACCENT, alpha=0.2, linewidth=0)
    tax.set(xlabel=say("lab.game_gone", lang), ylabel=say("lab.mean_tax", lang), ylim=(0, None))
    return plot


def differences_plot(frame: pd.DataFrame, labels: Sequence[str], lang: str | None) -> Plot:
    """Each difference with its interval, in units of the largest difference that is negligible."""
    plot, axes = _canvas(0.9 + 0.27 * len(frame))
    axes.axvspan(-1, 1, color=MUTED, alpha=0.18, linewidth=0)
    axes.axvline(0, color=INK, linewidth=0.6)
    for at, row in enumerate(frame.itertuples()):
        colour, marker = VERDICT_STYLES[row.verdict]
        unit = row.negligible or 1
        axes.plot([row.low / unit, row.high / unit], [at, at], color=colour, linewidth=2)
        axes.plot(row.diff / unit, at, marker, color=colour)
    _rows(axes, labels)
    axes.set_xlabel(say("lab.difference_axis", lang))
    return plot


def sweep_plot(frame: pd.DataFrame, number: str, measure: str, lang: str | None) -> Plot:
    plot, axes = _canvas(3)
    axes.plot(frame.index, frame["mean"], "o-", color=ACCENT)
    axes.fill_between(frame.index, frame["low"], frame["high"], color=ACCENT, alpha=0.2, linewidth=0)
    axes.set_xlabel(say(f"setting.{number}", lang))
    axes.set_title(label(measure, lang), parse_math=False, fontsize=11)
    if measure in MEASURES and MEASURES[measure].is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return plot


def standings_plot(frame: pd.DataFrame, fair: float, lang: str | None) -> Plot:
    plot, axes = _canvas(0.9 + 0.26 * len(frame))
    axes.hlines(range(len(frame)), frame["low"], frame["high"], color=ACCENT, linewidth=2)
    axes.plot(frame["share"], range(len(frame)), "o", color=ACCENT)
    axes.axvline(fair, color=MUTED, linestyle="--")
    _rows(axes, [name + (" ✗" if forfeit else "") for name, forfeit in frame["forfeit"].items()])
    axes.set(xlabel=say("lab.share_axis", lang), xlim=(-0.02, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return plot
