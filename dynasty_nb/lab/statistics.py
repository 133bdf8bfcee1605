"""Confidence intervals of measures, and verdicts on the differences between two sides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special  # scipy.stats takes seconds to import, in every worker

from .measures import CUSTOM_MEASURE, MEASURES, Measure, get_measure, win_share
from .plan import Plan

ALPHA = 0.05
EARLY_ALPHA = 0.005  # the part of ALPHA that is spent on stopping early
POWER = 0.8  # the chance that `games_needed` games settle a measure
MIXTURE_GAMES = 50  # the bound for stopping early is tightest at some twenty times this many games
MAX_GAMES_NEEDED = 1_000_000
PRIOR_GAMES = 2  # imaginary differing games added to each variance, as a few equal values prove little
FloatArray = NDArray[np.float64]
Estimate = tuple[float, float, float]  # a value, and the ends of its interval


class Difference(NamedTuple):
    """One measure's mean on each side, their difference with its interval, and what that amounts to."""

    base: float
    variant: float
    diff: float
    low: float
    high: float
    verdict: str
    games_needed: float  # in all, for an inconclusive verdict
    negligible: float


def wilson_interval(wins: float, games: float, alpha: float = ALPHA) -> tuple[float, float]:
    """The 95% interval of a share. Shared wins are fractions, so SciPy's binomial test does not fit."""
    if not games:
        return 0.0, 1.0
    z = float(special.ndtri(1 - alpha / 2))
    centre = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return max(0.0, centre - half), min(1.0, centre + half)


def _min_spread(values: FloatArray | pd.Series, measure: Measure) -> float:
    """How much the PRIOR_GAMES are taken to differ, however alike the real games are."""
    is_coarse = measure.is_share or bool(np.all(values == np.round(values)))
    return max(measure.negligible_at(abs(float(np.mean(values)))), 0.5 * is_coarse)


def bounded_interval(values: pd.Series, lowest: float, highest: float, alpha: float = ALPHA) -> Estimate:
    """Wilson's interval for values between two bounds. The less they vary, the larger the effective sample is."""
    known = values.dropna().astype(float)
    if known.empty or lowest == highest:
        return known.mean(), known.mean(), known.mean()
    shares = ((known - lowest) / (highest - lowest)).clip(0, 1)
    share = float(shares.mean())
    dispersion = shares.var(ddof=0) / (share * (1 - share)) if 0 < share < 1 else 1
    games = len(known) * (len(known) + PRIOR_GAMES) / (len(known) * dispersion + PRIOR_GAMES)
    low, high = (lowest + end * (highest - lowest) for end in wilson_interval(share * games, games, alpha))
    return known.mean(), min(low, known.mean()), max(high, known.mean())  # rounding may leave the mean outside


def mean_interval(values: pd.Series, measure: Measure, alpha: float = ALPHA, highest: float = math.inf) -> Estimate:
    """A t interval. It stops at zero if no value is negative."""
    known = values.dropna().astype(float)
    mean = known.mean()
    games = len(known)
    if games < 2:
        return mean, math.nan, math.nan
    variance = known.var() + PRIOR_GAMES * _min_spread(known, measure) ** 2 / games
    half = special.stdtrit(games - 1, 1 - alpha / 2) * math.sqrt(variance / games)
    return mean, max(mean - half, 0.0 if known.min() >= 0 else -math.inf), min(mean + half, highest)


def tax_interval(values: pd.Series, plan: Plan, alpha: float = ALPHA) -> Estimate:
    """The mean tax rate, with an interval that stays within the edition's lowest and highest rates."""
    return bounded_interval(values, min(plan.edition.tax), max(plan.edition.tax), alpha)


def measure_interval(name: str, games: pd.DataFrame, plan: Plan, alpha: float = ALPHA) -> Estimate:
    """A measure's mean in the games of a plan, and its interval within the values that the measure can take."""
    values = games[name].astype(float)
    if name in ("tax_mid", "tax_end"):
        return tax_interval(values, plan, alpha)
    if name == "seat_advantage":
        fair = (games["winners"].map(lambda winners: win_share(winners, 0)) - values).mean()  # it depends on teams
        return bounded_interval(values, -fair, 1 - fair, alpha)
    if name == "skill":
        fair = 1 / len(plan.bots)
        return bounded_interval(values, -fair, 1 - fair, alpha)
    if MEASURES[name].is_share if name in MEASURES else values.dropna().between(0, 1).all():
        return bounded_interval(values, 0, 1, alpha)
    highest = plan.max_tricks if name == "tricks" else math.inf
    return mean_interval(values, get_measure(name), alpha, highest)


def _games_needed(diff: float, deviation: float, games: int, negligible: float, critical: float) -> float:
    """The fewest games in all, to two figures, that give a verdict with the chance `POWER`.

    The true difference is not known, so this takes the hardest to settle of those that are likely.
    """
    totals = np.array([first * 10**power for power in range(-1, 6) for first in range(10, 100)]).astype(int)
    totals = totals[(totals > games) & (totals <= MAX_GAMES_NEEDED)]
    error = deviation / np.sqrt(totals)
    uncertainty = special.ndtri(POWER) * deviation / math.sqrt(games)
    half = critical * error
    truths = np.linspace(diff - uncertainty, diff + uncertainty, 41)[:, np.newaxis]

    def within(bound: FloatArray) -> FloatArray:
        return np.asarray(special.ndtr((bound - truths) / error) - special.ndtr((-bound - truths) / error))

    unsettled = (within(half) - within(np.maximum(0, negligible - half))).max(axis=0)
    enough = totals[unsettled <= 1 - POWER]
    return float(enough[0]) if len(enough) else math.nan


class _PairedSample:
    """One measure in the games that have it on both sides."""

    def __init__(self, base: ArrayLike, variant: ArrayLike, measure: Measure, same: bool) -> None:
        pairs = np.array([base, variant], dtype=float)
        first, second = pairs[:, np.isfinite(pairs).all(axis=0)]
        self.played = pairs.shape[1]
        self.games = len(first)
        self.means = (float(np.mean(first)), float(np.mean(second))) if self.games else (math.nan, math.nan)
        is_users_share = measure is CUSTOM_MEASURE and bool(np.all(abs(np.array([first, second]) - 0.5) <= 0.5))
        self.max_difference = 1.0 if measure.is_share or is_users_share else measure.max_difference
        self.diff = self.means[1] - self.means[0]
        self.negligible = math.nan
        self.deviation = math.nan
        if self.games > 1:
            self.diff = float(np.mean(second - first))
            spread = float(np.std(first))
            self.negligible = measure.negligible_at(max(abs(self.means[0]), spread) or float(not second.any()))
            # A rule that has not come into play in a few games may do so in the next.
            least = max(spread, self.negligible, _min_spread(second, measure))
            unseen = 0.0 if same else PRIOR_GAMES * least**2 / self.games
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


def _tail_probability(comparisons: int) -> float:
    return (ALPHA - EARLY_ALPHA) / 2 / comparisons


def estimate_difference(
    base: ArrayLike, variant: ArrayLike, measure: Measure, comparisons: int = 1, same: bool = False
) -> Difference:
    """Compares paired games by a Bonferroni-corrected t interval. `same` means that the two sides are identical."""
    pairs = _PairedSample(base, variant, measure, same)
    tail = _tail_probability(comparisons)
    needed = math.nan
    half = pairs.half_width(tail)
    verdict = pairs.verdict(tail)
    diff = pairs.diff
    if verdict == "inconclusive" and half > 0:
        critical = half * math.sqrt(pairs.games) / pairs.deviation
        needed = _games_needed(diff, pairs.deviation, pairs.games, pairs.negligible, critical)
        needed = float(np.ceil(needed * pairs.played / pairs.games))
    widest = max(pairs.max_difference, abs(diff))  # edges over different fair shares can be more than 1 apart
    low, high = np.clip([diff - half, diff + half], -widest, widest).tolist()
    return Difference(*pairs.means, diff, low, high, verdict, needed, pairs.negligible)


def is_settled(base: ArrayLike, variant: ArrayLike, measure: Measure, comparisons: int = 1, same: bool = False) -> bool:
    """Whether the verdict also holds under Robbins's normal mixture bound, which stays valid under repeated checks."""
    pairs = _PairedSample(base, variant, measure, same)
    if pairs.games < 2:
        return False
    growth = 1 + pairs.games / MIXTURE_GAMES
    bound = math.sqrt(growth / (growth - 1) * (math.log(growth) - 2 * math.log(EARLY_ALPHA / comparisons)))
    return pairs.verdict(float(special.ndtr(-bound))) == pairs.verdict(_tail_probability(comparisons)) != "inconclusive"


def differences_frame(
    base: pd.DataFrame, variant: pd.DataFrame, names: Sequence[str], comparisons: int = 1, same: bool = False
) -> pd.DataFrame:
    """A row for each measure. The intervals hold together, over all measures of `comparisons` such tables."""
    tests = len(names) * comparisons
    rows = [estimate_difference(base[name], variant[name], get_measure(name), tests, same) for name in names]
    return pd.DataFrame(rows, index=pd.Index(names, name="measure"))
