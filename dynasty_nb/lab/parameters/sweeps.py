"""Measures along a range of anything: a number of the rules or of a house rule, the players, or a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...bots.factory import BotLike
from ...engine.edition import Edition
from ...engine.errors import DynastyError, brief, checked_choice, checked_list, checked_number, error, reason_of
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS
from ...engine.hooks import Extra
from ...engine.randomness import Seed
from ...engine.rules import NUMBERS, SWITCHES, PathLike, Rules
from ...text import language, say
from ...text.rulebook import number_label
from ..comparison import run_with_skill
from ..measures import MEASURES, USERS_MEASURE, label, shown
from ..plan import Plan, UserMeasure
from ..result import Result, Table
from ..runner import Progress
from ..simulation import THREE_STEADY
from ..statistics import measure_interval
from ..variants import Side, as_side, side_parts

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

Number = str | Callable[[Any], Side]
Measures = str | UserMeasure | Sequence[str | UserMeasure]
MOST_VALUES = 1000


class Dial:
    """What is varied, and the plan for each of its values."""

    def __init__(self, number: Number, start: Plan) -> None:
        self._number, self._start = number, start
        self._own = {
            f"{id}.{name}": (extra, name)
            for extra in start.rules.extras
            for id in (extra.id, extra.id.removeprefix("shelf."))
            for name in extra.numbers
        }
        self._made: list[Plan] = []
        self.name = self._checked_name(number)

    def _checked_name(self, number: Number) -> str:
        if isinstance(number, Extra):
            example = f'"{number.id}.{next(iter(number.numbers), "amount")}"'
            raise error("wrong_type", place="number", value=number.id, example=example)
        if callable(number):
            return str(getattr(number, "__name__", "<lambda>"))
        if isinstance(number, str) and "." in number and not self._own:
            raise error("rule_not_in_play", place="number", value=brief(number.rpartition(".")[0]))
        return checked_choice(number, "number", [*NUMBERS, *SWITCHES, "players", *self._own])

    def label(self, lang: str | None) -> str:
        if callable(self._number):
            return say("lab.value", lang) if self.name == "<lambda>" else self.name
        if self.name in self._own:
            extra, name = self._own[self.name]
            return f"{extra.name(language(lang))}: {number_label(extra, name, language(lang))}"
        return say("lab.players" if self.name == "players" else f"setting.{self.name}", lang)

    def value_text(self, value: Any, lang: str | None) -> str:
        if self._number in list(SWITCHES):
            return say(f"setting.{self.name}={value}", lang)
        return say("lab.fraction", lang, value=float(value)) if isinstance(value, float) else brief(value)

    def constants(self, lang: str | None) -> str:
        """A sentence on what all of its plans have had in common; empty if that is nothing."""
        varied = "" if callable(self._number) else self.name
        if varied in self._own:
            extra, name = self._own[varied]
            varied = f"{extra.id}.{name}"
        first, *others = (side_parts(plan.rules, plan.edition, lang, varied) for plan in self._made)
        common = [part for part in first if all(part in other for other in others)]
        return say("lab.constants", lang, setting="; ".join(common)) if common else ""

    def plan(self, value: Any) -> Plan:
        start = self._start
        bots, rules, edition = start.bots, start.rules, start.edition
        if isinstance(value, float) and value.is_integer() and (self.name in NUMBERS or self.name == "players"):
            value = int(value)  # as `np.linspace` gives them
        if callable(self._number):
            rules, edition = as_side(self._made_by(self._number, value), self.name, rules, edition)
            for place, made, given, usual in (
                ("rules", rules, start.rules, Rules()),
                ("edition", edition, start.edition, Edition.default()),
            ):
                if made is not given and given != usual:
                    raise error("given_twice", name=self.name, value=place)
        elif self.name == "players":  # further seats go to the last of the bots
            bots = (*bots, *bots[-1:] * MAX_PLAYERS)[: checked_number(value, "players", MIN_PLAYERS, MAX_PLAYERS)]
        elif self.name in self._own:
            varied, name = self._own[self.name]
            rules = rules.replace(extras=[e.using(**{name: value}) if e is varied else e for e in rules.extras])
        else:
            rules = rules.replace(**{self.name: value})
        self._made.append(Plan.checked(bots, rules, edition, start.seed, start.max_tricks, measures=start.measures))
        return self._made[-1]

    def _made_by(self, function: Callable[[Any], Side], value: Any) -> Side:
        try:
            side: Any = function(value)
        except DynastyError:
            raise
        except Exception as cause:
            raise error("dial_failed", name=self.name, value=brief(value), reason=reason_of(cause)) from cause
        if side is None:
            raise error("one_side", place=self.name, value="None")
        return side  # type: ignore[no-any-return]


def starting_plan(
    measures: Sequence[str | UserMeasure],
    bots: Sequence[BotLike],
    rules: Rules | PathLike | None,
    edition: Edition | PathLike | None,
    seed: Seed | None,
    max_tricks: int,
) -> tuple[Plan, list[str]]:
    """A plan that takes the measures, and their names in the order given."""
    plan = Plan.checked(bots, rules, edition, seed, max_tricks, measures=[each for each in measures if callable(each)])
    own = iter(plan.measures)
    return plan, [next(own) if callable(each) else checked_choice(each, "measure", MEASURES) for each in measures]


def curves(
    dial: Dial, values: Sequence[Any], plans: Sequence[Plan], names: Sequence[str], frames: Sequence[pd.DataFrame]
) -> pd.DataFrame:
    """A row for each value, and a group of columns for each measure."""
    index, columns = pd.Index(values, name=dial.name, tupleize_cols=False), ["mean", "low", "high", "unfinished"]

    def curve(name: str) -> pd.DataFrame:
        rows = [
            (*measure_interval(name, games, plan), int(games["unfinished"].sum()))
            for plan, games in zip(plans, frames, strict=True)
        ]
        return pd.DataFrame(rows, index, columns)

    return pd.concat({name: curve(name) for name in names}, axis="columns")


def interval_text(row: pd.Series, name: str, lang: str | None) -> str:
    return "{} ({} … {})".format(*(shown(row[column], name, lang) for column in ("mean", "low", "high")))


class Sweep(Result):
    """`frame` has a row for each value: the measure's mean and the ends of its 95% interval.

    With a list of measures, `frame[measure]` is that table for each.
    """

    def __init__(self, dial: Dial, curves: pd.DataFrame, games: int, is_single: bool) -> None:
        self._dial, self._curves, self._games = dial, curves, games
        self._names: list[str] = list(curves.columns.unique(0))
        self.frame = curves[self._names[0]] if is_single else curves

    def plot(self, lang: str | None = None) -> Plot:
        """Each measure along the values, with its interval."""
        return self._plot(lang, is_narrow=False)

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        from ..plots import sweep_plot

        texts = [self._dial.value_text(value, lang) for value in self._curves.index]
        return sweep_plot(self._curves, self._dial.label(lang), texts, lang, is_narrow)

    def _words(self, lang: str | None) -> list[str]:
        dial = self._dial
        opening = f"{say('lab.swept', lang, number=dial.label(lang), games=self._games)} {dial.constants(lang)}".strip()
        courses = [self._course(name, lang) for name in self._names if self._curves[name]["mean"].count() > 1]
        return [opening, " ".join(courses) if self._games else say("lab.no_games", lang)]

    def _course(self, name: str, lang: str | None) -> str:
        curve = self._curves[name].reset_index(names="value").astype({"value": object})
        least, most = (curve.loc[at] for at in (curve["mean"].idxmin(), curve["mean"].idxmax()))
        if not least["high"] < most["low"]:
            negligible = MEASURES.get(name, USERS_MEASURE).negligible_beside(abs(most["mean"]))
            is_flat = curve["high"].max() - curve["low"].min() <= 2 * negligible
            return say("lab.course_flat" if is_flat else "lab.course_unclear", lang, measure=label(name, lang))
        ends = {"least": shown(least["mean"], name, lang), "most": shown(most["mean"], name, lang)}
        at_least, at_most = (self._dial.value_text(end["value"], lang) for end in (least, most))
        return say("lab.course", lang, measure=label(name, lang), at_least=at_least, at_most=at_most, **ends)

    def _table(self, lang: str | None) -> Table:
        rows = [
            [self._dial.value_text(value, lang), *(interval_text(row[name], name, lang) for name in self._names)]
            for value, row in self._curves.iterrows()
        ]
        return Table(
            [self._dial.label(lang), *(label(name, lang) for name in self._names)], rows, say("lab.brackets", lang)
        )


def _checked_values(values: Any) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | dict) and getattr(values, "ndim", 1) > 0
    steps = checked_list(islice(values, MOST_VALUES + 1) if is_list else values, "values")
    if not steps:
        raise error("list_expected", place="values", value=brief(values))
    if len(steps) > MOST_VALUES:
        raise error("too_many_values", place="values", limit=MOST_VALUES)
    return steps


def sweep(
    number: Number,
    values: Iterable[Any],
    measure: Measures = "tricks",
    games: int = 300,
    seed: Seed | None = 0,
    *,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    bots: Sequence[BotLike] = THREE_STEADY,
    jobs: int | None = None,
    max_tricks: int = 1000,
    progress: Progress = True,
) -> Sweep:
    """Follows a measure, or a list of them, along some values, on shared seeds.

    `number` is a setting such as "gift", a house rule's number such as "hoard.amount", "players", or a function from
    a value to rules, a box or a pair of both.

    >>> list(sweep("gift", [0, 50], "margin", games=2, edition=Edition.short(), progress=False).frame.index)
    [0, 50]
    """
    measures = list(measure) if isinstance(measure, list | tuple) and measure else [measure]
    start, names = starting_plan(measures, bots, rules, edition, seed, max_tricks)  # type: ignore[arg-type]
    dial, steps = Dial(number, start), _checked_values(values)
    plans = list(map(dial.plan, steps))

    def conclude(frames: list[pd.DataFrame]) -> Sweep:
        return Sweep(
            dial, curves(dial, steps, plans, names, frames), len(frames[0]), not isinstance(measure, list | tuple)
        )

    return run_with_skill(plans, games, jobs, progress, "skill" in names, conclude)
