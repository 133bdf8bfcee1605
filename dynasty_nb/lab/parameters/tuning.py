"""Finds the value of a number that meets a target, and confirms it on seeds that the search has not seen."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine import DynastyError, Edition, PathLike, Rules, Seed, error
from ...engine.errors import MAX_NUMBER, check_int, format_value, is_integer
from ...text import say
from ..arguments.misplaced import explain_misplaced_arguments
from ..arguments.seats import Bots, Starts
from ..measures import MEASURES, SIGNED_MEASURES, format_measure, get_measure, measure_label
from ..plan import UserMeasure
from ..runner import Progress, attach_partial_result
from .sweeps import Parameter, ParameterLike, Sweep, interval_text, make_base_plan, run_sweep

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

Target = Mapping[str | UserMeasure, float | tuple[float, float]]
INITIAL_VALUE_COUNT = 5  # spread over the range
MAX_BISECTIONS = 6  # rounds of the search after those
CLOSE_ENOUGH = 0.25  # of the way from the middle of a target to its edge


class TargetRange(NamedTuple):
    """A measure is on target within `tolerance` of `centre`."""

    centre: float
    tolerance: float

    def scaled_error(self, value: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
        """The signed distance from the centre, in tolerances: from -1 to 1 is on target."""
        return (value - self.centre) / self.tolerance


Targets = Mapping[str, TargetRange]  # by the measure's name


def _is_number(value: Any) -> bool:
    is_real: bool = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) <= MAX_NUMBER)


def _checked_range(ends: object, place: str, example: str) -> tuple[float, float]:
    if not (isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_number, ends)) and ends[0] < ends[1]):
        raise error("wrong_type", place=place, value=format_value(ends), example=example)
    return ends[0], ends[1]


def _parse_target(name: str, wanted: Any) -> TargetRange:
    measure = get_measure(name)
    place = f"target.{name}"
    low, high = (wanted, wanted) if _is_number(wanted) else _checked_range(wanted, place, "(4, 6)")
    if measure.is_share and (low > 1 or high < -1):
        shares = low / 100 if low == high else (low / 100, high / 100)
        raise error("share_expected", place=place, value=format_value(wanted), suggestion=str(shares))
    if low < high:
        return TargetRange((low + high) / 2, (high - low) / 2)
    return TargetRange(wanted, measure.negligible_at(abs(wanted) or 1))


def _scaled_errors(tried: pd.DataFrame, targets: Targets) -> pd.DataFrame:
    return pd.DataFrame({name: aim.scaled_error(tried[name]["mean"]) for name, aim in targets.items()}).fillna(math.inf)


def _overlaps_target(errors: pd.DataFrame) -> pd.Series:
    """One game gives no interval, and so rules nothing out."""
    return errors["mean"].notna() & ~(errors["low"] > 1) & ~(errors["high"] < -1)


def _max_error(errors: pd.DataFrame) -> pd.Series:
    return errors.abs().max(axis="columns")


def _next_values(errors: pd.DataFrame, is_whole_number: bool) -> list[float]:
    """The values to try next: the middle of the most promising gap, or else of both gaps around the best value."""
    values = errors.index.tolist()
    worst = _max_error(errors).to_numpy()
    if worst.min() <= CLOSE_ENOUGH:
        return []
    before = errors.to_numpy()[:-1]
    after = errors.to_numpy()[1:]
    may_be_met = (np.minimum(before, after) <= CLOSE_ENOUGH) & (np.maximum(before, after) >= -CLOSE_ENOUGH)
    gaps = sorted(np.flatnonzero(may_be_met.all(axis=1)).tolist(), key=lambda gap: min(worst[gap : gap + 2]))[:1]
    if not gaps and 0 < (best := int(worst.argmin())) < len(values) - 1:
        gaps = [best - 1, best]
    sums = [values[gap] + values[gap + 1] for gap in gaps]
    return [middle for total in sums if (middle := total // 2 if is_whole_number else total / 2) not in values]


class Tuning(Sweep):
    """`value` meets the target, and `rules` and `edition` have it set. All are None if the range holds no such value.

    `closest` is the best value either way, `confirmation` has its measures on fresh seeds, and `verdict` is "met",
    "unsure" or "none". `frame[measure]` has a row for each value that was tried.
    """

    def __init__(self, parameter: Parameter, tried: Sweep, targets: Targets, fresh: pd.DataFrame) -> None:
        super().__init__(parameter, tried.frame, tried.games, False, tried.answer_groups)
        self._targets = targets
        (self.closest,) = fresh.index.tolist()
        self.confirmation = pd.DataFrame({name: fresh[name].iloc[0] for name in targets}).T[["mean", "low", "high"]]
        errors = pd.DataFrame({name: aim.scaled_error(self.confirmation.loc[name]) for name, aim in targets.items()}).T
        is_precise = errors["high"] - errors["low"] <= 2  # the interval is no wider than the target
        if (is_precise & (errors["mean"].abs() <= 1)).all():
            self.verdict = "met"
        else:
            self.verdict = "unsure" if _overlaps_target(errors).all() else "none"
        plan = None if self.verdict == "none" else parameter.make_plan(self.closest)
        self.value = self.closest if plan else None
        self.rules = plan.rules if plan else None
        self.edition = plan.edition if plan else None

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        """Each measure along the values that were tried, with the target as a band."""
        from ..plots import mark_target

        plot = super()._plot(lang, is_narrow)
        for axes, aim in zip(plot.axes, self._targets.values(), strict=False):
            mark_target(axes, aim.centre - aim.tolerance, aim.centre + aim.tolerance, self.value)
        return plot

    def _paragraphs(self, lang: str | None) -> list[str]:
        def aim(name: str) -> str:
            middle, tolerance = self._targets[name]
            ends = [middle - tolerance, middle + tolerance]
            if name in MEASURES and name not in SIGNED_MEASURES:
                ends = [min(max(end, 0), 1 if MEASURES[name].is_share else math.inf) for end in ends]
            low, high = (format_measure(end, name, lang) for end in ends)
            return say("lab.aim", lang, measure=measure_label(name, lang), low=low, high=high)

        def reached(name: str) -> str:
            figure = interval_text(self.confirmation.loc[name], name, lang)
            return say("lab.reached", lang, measure=measure_label(name, lang), figure=figure)

        parameter = self._parameter
        tried = self.frame.index.tolist()
        low, high, value = (parameter.value_text(each, lang) for each in (tried[0], tried[-1], self.closest))
        target, fresh = ("; ".join(map(words, self._targets)) for words in (aim, reached))
        tuned = say("lab.tuned", lang, number=parameter.label(lang), target=target)
        paragraphs = [
            f"{tuned} {parameter.describe_constants(lang)}".strip(),
            say(f"lab.tuned_{self.verdict}", lang, low=low, high=high, value=value, games=self.games, fresh=fresh),
        ]
        if self.verdict == "none" and self._has_near_misses():
            paragraphs.append(say("lab.tuned_near", lang))
        return [*paragraphs, self._answers.warning(lang)]

    def _has_near_misses(self) -> bool:
        others = self.frame.drop(index=self.closest)
        reaches = [_overlaps_target(aim.scaled_error(others[name])) for name, aim in self._targets.items()]
        return bool(pd.concat(reaches, axis="columns").all(axis="columns").any())

    def __repr__(self) -> str:
        return self._to_text()


@explain_misplaced_arguments
def tune(
    number: ParameterLike,
    between: tuple[float, float],
    target: Target,
    games: int = 300,
    seed: Seed | None = 0,
    *,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    bots: Bots = None,
    players: int | None = None,
    starts: Starts = "random",
    jobs: int | None = None,
    max_tricks: int = 1000,
    progress: Progress = True,
) -> Tuning:
    """Searches `between` two values of anything that `sweep` varies, for one that meets the `target`.

    The target gives each measure a number, to be met within a negligible difference, or a pair of bounds. Only whole
    values are tried if both ends are whole. Each value gets `games` games. After an interrupt, call it again: the
    games of our own bots and rules are remembered. `bots`, `players` and `starts` are as in `simulate`.

    >>> tune("gift", (0, 50), {"tricks": 500}, games=4, edition=Edition.short(), progress=False).verdict
    'none'
    """
    low, high = _checked_range(between, "between", "(20, 200)")
    if not isinstance(target, Mapping) or not target:
        raise error("wrong_type", place="target", value=format_value(target), example='{"lead_changes": 5}')
    base_plan, names = make_base_plan(list(target), bots, players, rules, edition, seed, max_tricks)
    targets = {name: _parse_target(name, wanted) for name, wanted in zip(names, target.values(), strict=True)}
    parameter = Parameter(number, base_plan, players, starts)
    games = check_int(games, "games", 1)
    is_whole_number = is_integer(low) and is_integer(high)

    def measured(values: list[float], seed: Seed) -> Sweep:
        found = run_sweep(parameter, values, names, games, seed, jobs, progress)
        if found.games < games:
            raise KeyboardInterrupt
        return found

    def joined(one: Sweep, other: Sweep) -> Sweep:
        answers = sorted([*one.answer_groups, *other.answer_groups], key=attrgetter("key"))
        return Sweep(parameter, pd.concat([one.frame, other.frame]).sort_index(), games, False, answers)

    spread = np.linspace(low, high, INITIAL_VALUE_COUNT).tolist()
    tried = measured(sorted(set(map(round, spread))) if is_whole_number else spread, base_plan.seed)
    try:
        for _ in range(MAX_BISECTIONS):
            if values := _next_values(_scaled_errors(tried.frame, targets), is_whole_number):
                tried = joined(tried, measured(values, base_plan.seed))
        best = tried.frame.index.tolist()[_max_error(_scaled_errors(tried.frame, targets)).argmin()]
        return Tuning(parameter, tried, targets, measured([best], f"{base_plan.seed}/fresh").frame)
    except DynastyError as failure:
        attach_partial_result(failure, tried, games * len(tried.frame))
        raise
