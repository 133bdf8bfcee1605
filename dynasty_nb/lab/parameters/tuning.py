"""Finds the value of a number that meets a target, and confirms it on seeds that the search has not seen."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...bots.factory import BotLike
from ...engine.edition import Edition
from ...engine.errors import MAX_NUMBER, DynastyError, brief, checked_number, error, is_whole
from ...engine.randomness import Seed
from ...engine.rules import PathLike, Rules
from ...text import say
from ..comparison import run_with_skill
from ..measures import EDGES, MEASURES, USERS_MEASURE, label, shown
from ..plan import UserMeasure
from ..runner import Progress, keeping
from ..simulation import THREE_STEADY
from .sweeps import Dial, Number, Sweep, curves, interval_text, starting_plan

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

Target = Mapping[str | UserMeasure, float | tuple[float, float]]
FIRST_VALUES = 5  # spread over the range
HALVINGS = 6  # then at most so many rounds between them
CLOSE_ENOUGH = 0.25  # of the way from the middle of a target to its edge


class Aim(NamedTuple):
    """A measure is on target within `room` of `middle`."""

    middle: float
    room: float

    def miss(self, value: Any) -> Any:
        """With its sign; from -1 to 1 is on target."""
        return (value - self.middle) / self.room


def _is_number(value: Any) -> bool:
    is_real: bool = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) <= MAX_NUMBER)


def _checked_ends(ends: Any, place: str, example: str) -> tuple[Any, Any]:
    if not (isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_number, ends)) and ends[0] < ends[1]):
        raise error("wrong_type", place=place, value=brief(ends), example=example)
    return ends[0], ends[1]


def _aim(name: str, wanted: Any) -> Aim:
    measure, place = MEASURES.get(name, USERS_MEASURE), f"target.{name}"
    low, high = (wanted, wanted) if _is_number(wanted) else _checked_ends(wanted, place, "(4, 6)")
    if measure.is_share and (low > 1 or high < -1):
        shares = low / 100 if low == high else (low / 100, high / 100)
        raise error("share_expected", place=place, value=brief(wanted), suggestion=str(shares))
    if low < high:
        return Aim((low + high) / 2, (high - low) / 2)
    return Aim(wanted, measure.negligible_beside(abs(wanted) or 1))


def _misses(tried: pd.DataFrame, aims: Mapping[str, Aim]) -> pd.DataFrame:
    return pd.DataFrame({name: aim.miss(tried[name]["mean"]) for name, aim in aims.items()}).fillna(math.inf)


def _reaches_target(misses: pd.DataFrame) -> pd.Series:
    """One game gives no interval, and so rules nothing out."""
    return misses["mean"].notna() & ~(misses["low"] > 1) & ~(misses["high"] < -1)


def _worst(misses: pd.DataFrame) -> pd.Series:
    return misses.abs().max(axis="columns")


def _next_values(misses: pd.DataFrame, is_whole_number: bool) -> list[Any]:
    """Halfway across the likeliest gap that every measure may be met in; failing that, on both sides of the best."""
    values, worst = misses.index.tolist(), _worst(misses).to_numpy()
    if worst.min() <= CLOSE_ENOUGH:
        return []
    before, after = misses.to_numpy()[:-1], misses.to_numpy()[1:]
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

    def __init__(
        self, dial: Dial, tried: pd.DataFrame, games: int, aims: Mapping[str, Aim], fresh: pd.DataFrame
    ) -> None:
        super().__init__(dial, tried, games, is_single=False)
        self._aims, (self.closest,) = aims, fresh.index.tolist()
        self.confirmation = pd.DataFrame({name: fresh[name].iloc[0] for name in aims}).T[["mean", "low", "high"]]
        misses = pd.DataFrame({name: aim.miss(self.confirmation.loc[name]) for name, aim in aims.items()}).T
        is_precise = misses["high"] - misses["low"] <= 2  # the interval is no wider than the target
        if (is_precise & (misses["mean"].abs() <= 1)).all():
            self.verdict = "met"
        else:
            self.verdict = "unsure" if _reaches_target(misses).all() else "none"
        plan = None if self.verdict == "none" else dial.plan(self.closest)
        self.value = self.closest if plan else None
        self.rules = plan.rules if plan else None
        self.edition = plan.edition if plan else None

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        """Each measure along the values that were tried, with the target as a band."""
        from ..plots import mark_target

        plot = super()._plot(lang, is_narrow)
        for axes, aim in zip(plot.axes, self._aims.values(), strict=False):
            mark_target(axes, aim.middle - aim.room, aim.middle + aim.room, self.value)
        return plot

    def _words(self, lang: str | None) -> list[str]:
        def aim(name: str) -> str:
            middle, room = self._aims[name]
            ends = [middle - room, middle + room]
            if name in MEASURES and name not in EDGES:
                ends = [min(max(end, 0), 1 if MEASURES[name].is_share else math.inf) for end in ends]
            low, high = (shown(end, name, lang) for end in ends)
            return say("lab.aim", lang, measure=label(name, lang), low=low, high=high)

        def reached(name: str) -> str:
            figure = interval_text(self.confirmation.loc[name], name, lang)
            return say("lab.reached", lang, measure=label(name, lang), figure=figure)

        dial, tried = self._dial, self.frame.index.tolist()
        low, high, value = (dial.value_text(each, lang) for each in (tried[0], tried[-1], self.closest))
        target, fresh = ("; ".join(map(words, self._aims)) for words in (aim, reached))
        return [
            f"{say('lab.tuned', lang, number=dial.label(lang), target=target)} {dial.constants(lang)}".strip(),
            say(f"lab.tuned_{self.verdict}", lang, low=low, high=high, value=value, games=self._games, fresh=fresh),
            *([say("lab.tuned_near", lang)] if self.verdict == "none" and self._has_near_misses() else []),
        ]

    def _has_near_misses(self) -> bool:
        others = self.frame.drop(index=self.closest)
        reaches = [_reaches_target(aim.miss(others[name])) for name, aim in self._aims.items()]
        return bool(pd.concat(reaches, axis="columns").all(axis="columns").any())

    def __repr__(self) -> str:
        return "\n".join(self._words(None))


def tune(
    number: Number,
    between: tuple[float, float],
    target: Target,
    games: int = 300,
    seed: Seed | None = 0,
    *,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    bots: Sequence[BotLike] = THREE_STEADY,
    jobs: int | None = None,
    max_tricks: int = 1000,
    progress: Progress = True,
) -> Tuning:
    """Searches `between` two values of anything that `sweep` varies, for one that meets the `target`.

    The target gives each measure a number, to be met within a negligible difference, or a pair of bounds. Only whole
    values are tried if both ends are whole. Each value gets `games` games. After an interrupt, call it again: the
    games of our own bots and rules are remembered.

    >>> tune("gift", (0, 50), {"tricks": 500}, games=4, edition=Edition.short(), progress=False).verdict
    'none'
    """
    low, high = _checked_ends(between, "between", "(20, 200)")
    if not isinstance(target, Mapping) or not target:
        raise error("wrong_type", place="target", value=brief(target), example='{"lead_changes": 5}')
    start, names = starting_plan(list(target), bots, rules, edition, seed, max_tricks)
    aims = {name: _aim(name, wanted) for name, wanted in zip(names, target.values(), strict=True)}
    dial, games, is_whole_number = (
        Dial(number, start),
        checked_number(games, "games", 1),
        is_whole(low) and is_whole(high),
    )

    def measured(values: list[Any], seed: Seed) -> pd.DataFrame:
        plans = [dataclasses.replace(dial.plan(value), seed=seed) for value in values]
        found = run_with_skill(
            plans, games, jobs, progress, "skill" in names,
            lambda frames: Sweep(dial, curves(dial, values, plans, names, frames), len(frames[0]), is_single=False),
        )  # fmt: skip
        if found._games < games:
            raise KeyboardInterrupt
        return found.frame

    spread = np.linspace(low, high, FIRST_VALUES).tolist()
    tried = measured(sorted(set(map(round, spread))) if is_whole_number else spread, start.seed)
    try:
        for _ in range(HALVINGS):
            if values := _next_values(_misses(tried, aims), is_whole_number):
                tried = pd.concat([tried, measured(values, start.seed)]).sort_index()
        best = tried.index.tolist()[_worst(_misses(tried, aims)).argmin()]
        return Tuning(dial, tried, games, aims, measured([best], f"{start.seed}/fresh"))
    except DynastyError as failure:
        keeping(failure, Sweep(dial, tried, games, is_single=False), games * len(tried))
        raise
