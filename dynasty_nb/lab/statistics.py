"""Intervals and verdicts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from .measures import MEASURES, USERS_MEASURE, Measure

ALPHA = 0.05


class Difference(NamedTuple):
    base: float
    variant: float
    diff: float
    low: float
    high: float
    verdict: str
    games_needed: float  # in all, for an inconclusive verdict
    negligible: float


def mean_interval(values: pd.Series) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% interval."""
    known = values.dropna().astype(float)
    half = stats.t.ppf(1 - ALPHA / 2, len(known) - 1) * known.sem() if len(known) > 1 else math.nan
    return known.mean(), known.mean() - half, known.mean() + half


def wilson(wins: float, games: int) -> tuple[float, float]:
    """The 95% interval of a share. Shared wins are fractions, so SciPy's binomial test does not fit."""
    if not games:
        return 0.0, 1.0
    z = float(stats.norm.ppf(1 - ALPHA / 2))
    centre = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return max(0.0, centre - half), min(1.0, centre + half)


def difference(base: Any, variant: Any, measure: Measure, comparisons: int = 1, same: bool = False) -> Difference:
    """Compares paired games by a t interval, Bonferroni-corrected. `same` says that the two sides are one."""
    pairs = np.array([base, variant], dtype=float)
    first, second = pairs[:, np.isfinite(pairs).all(axis=0)]
    games = len(first)
    if games < 2:
        means = (float(first[0]), float(second[0])) if games else (math.nan, math.nan)
        return Difference(*means, means[1] - means[0], math.nan, math.nan, "inconclusive", math.nan, math.nan)
    diff, spread = float(np.mean(second - first)), float(np.std(first))
    negligible = measure.negligible * (max(abs(float(np.mean(first))), spread) if measure.relative else 1)
    # Two imagined pairs that differ: a rule that has not come into play in a few games may do so in the next.
    unseen = 0.0 if same else 2 * max(spread, negligible, 0.5 * measure.is_share) ** 2 / games
    variance = float(np.var(second - first, ddof=1)) + unseen
    half = float(stats.t.ppf(1 - ALPHA / 2 / comparisons, games - 1)) * math.sqrt(variance / games)
    low, high, needed = diff - half, diff + half, math.nan
    if -negligible <= low and high <= negligible:
        verdict = "negligible"
    elif low > 0 or high < 0:
        verdict = "up" if low > 0 else "down"
    else:
        verdict, room = "inconclusive", max(abs(diff), negligible - abs(diff))
        needed = float(f"{1.1 * pairs.shape[1] * (half / room) ** 2:.2g}") if room else math.nan
    return Difference(float(np.mean(first)), float(np.mean(second)), diff, low, high, verdict, needed, negligible)


def differences(
    base: pd.DataFrame, variant: pd.DataFrame, names: Sequence[str], comparisons: int = 1, same: bool = False
) -> pd.DataFrame:
    """A row for each measure. The intervals hold together, over all measures of `comparisons` such tables."""
    rows = [
        difference(base[name], variant[name], MEASURES.get(name, USERS_MEASURE), len(names) * comparisons, same)
        for name in names
    ]
    return pd.DataFrame(rows, index=pd.Index(names, name="measure"))
