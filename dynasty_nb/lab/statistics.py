"""Intervals and verdicts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from .measures import MEASURES, USERS_MEASURE, Measure

ALPHA = 0.05
EARLY_ALPHA = 0.005  # the part of it that pays for stopping as soon as all is settled
POWER = 0.8  # the chance that `games_needed` games settle a measure
MIXTURE_GAMES = 50  # the bound for stopping early is tightest at some twenty times this many games
MOST_GAMES_NEEDED = 1_000_000


class Difference(NamedTuple):
    base: float
    variant: float
    diff: float
    low: float
    high: float
    verdict: str
    games_needed: float  # in all, for an inconclusive verdict
    negligible: float


def mean_interval(values: pd.Series, alpha: float = ALPHA) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% interval."""
    known = values.dropna().astype(float)
    half = stats.t.ppf(1 - alpha / 2, len(known) - 1) * known.sem() if len(known) > 1 else math.nan
    return known.mean(), known.mean() - half, known.mean() + half


def wilson(wins: float, games: int, alpha: float = ALPHA) -> tuple[float, float]:
    """The 95% interval of a share. Shared wins are fractions, so SciPy's binomial test does not fit."""
    if not games:
        return 0.0, 1.0
    z = float(stats.norm.ppf(1 - alpha / 2))
    centre = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return max(0.0, centre - half), min(1.0, centre + half)


def _games_needed(diff: float, deviation: float, games: int, negligible: float, critical: float) -> float:
    """The fewest games in all, to two figures, that give a verdict with the chance `POWER`.

    The true difference is not known, so this takes the hardest to settle of those that are likely.
    """
    totals = np.array([first * 10**power for power in range(-1, 6) for first in range(10, 100)]).astype(int)
    totals = totals[(totals > games) & (totals <= MOST_GAMES_NEEDED)]
    error, doubt = deviation / np.sqrt(totals), special.ndtri(POWER) * deviation / math.sqrt(games)
    half = critical * error
    truths = np.linspace(diff - doubt, diff + doubt, 41)[:, np.newaxis]

    def within(bound: Any) -> Any:
        return special.ndtr((bound - truths) / error) - special.ndtr((-bound - truths) / error)

    unsettled = (within(half) - within(np.maximum(0, negligible - half))).max(axis=0)
    enough = totals[unsettled <= 1 - POWER]
    return float(enough[0]) if len(enough) else math.nan


class _Pairs:
    """One measure in the games that have it on both sides."""

    def __init__(self, base: Any, variant: Any, measure: Measure, same: bool) -> None:
        pairs = np.array([base, variant], dtype=float)
        first, second = pairs[:, np.isfinite(pairs).all(axis=0)]
        self.played, self.games = pairs.shape[1], len(first)
        self.means = (float(np.mean(first)), float(np.mean(second))) if self.games else (math.nan, math.nan)
        self.diff, self.negligible, self.deviation = self.means[1] - self.means[0], math.nan, math.nan
        if self.games > 1:
            self.diff, spread = float(np.mean(second - first)), float(np.std(first))
            self.negligible = measure.negligible_beside(max(abs(self.means[0]), spread))
            # Two imagined pairs that differ: a rule that has not come into play in a few games may do so in the next.
            unseen = 0.0 if same else 2 * max(spread, self.negligible, 0.5 * measure.is_share) ** 2 / self.games
            self.deviation = math.sqrt(float(np.var(second - first, ddof=1)) + unseen)

    def half_width(self, tail: float) -> float:
        if self.games < 2:
            return math.nan
        return -float(special.stdtrit(self.games - 1, tail)) * self.deviation / math.sqrt(self.games)

    def verdict(self, tail: float) -> str:
        half = self.half_width(tail)
        if abs(self.diff) + half <= self.negligible:
            return "negligible"
        return "up" if self.diff > half else "down" if self.diff < -half else "inconclusive"


def _tail(comparisons: int) -> float:
    return (ALPHA - EARLY_ALPHA) / 2 / comparisons


def difference(base: Any, variant: Any, measure: Measure, comparisons: int = 1, same: bool = False) -> Difference:
    """Compares paired games by a t interval, Bonferroni-corrected. `same` says that the two sides are one."""
    pairs, tail, needed = _Pairs(base, variant, measure, same), _tail(comparisons), math.nan
    half, verdict, diff = pairs.half_width(tail), pairs.verdict(tail), pairs.diff
    if verdict == "inconclusive" and half > 0:
        critical = half * math.sqrt(pairs.games) / pairs.deviation
        needed = _games_needed(diff, pairs.deviation, pairs.games, pairs.negligible, critical)
        needed = float(np.ceil(needed * pairs.played / pairs.games))
    return Difference(*pairs.means, diff, diff - half, diff + half, verdict, needed, pairs.negligible)


def is_settled(base: Any, variant: Any, measure: Measure, comparisons: int = 1, same: bool = False) -> bool:
    """Whether the verdict stands even by a bound that holds however often one looks: Robbins's normal mixture."""
    pairs = _Pairs(base, variant, measure, same)
    if pairs.games < 2:
        return False
    growth = 1 + pairs.games / MIXTURE_GAMES
    bound = math.sqrt(growth / (growth - 1) * (math.log(growth) - 2 * math.log(EARLY_ALPHA / comparisons)))
    return pairs.verdict(float(special.ndtr(-bound))) == pairs.verdict(_tail(comparisons)) != "inconclusive"


def differences(
    base: pd.DataFrame, variant: pd.DataFrame, names: Sequence[str], comparisons: int = 1, same: bool = False
) -> pd.DataFrame:
    """A row for each measure. The intervals hold together, over all measures of `comparisons` such tables."""
    rows = [
        difference(base[name], variant[name], MEASURES.get(name, USERS_MEASURE), len(names) * comparisons, same)
        for name in names
    ]
    return pd.DataFrame(rows, index=pd.Index(names, name="measure"))
