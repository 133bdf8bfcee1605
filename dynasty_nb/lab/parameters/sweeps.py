"""Follows measures over the values of a parameter: a setting, a rule's number, the players, or a function."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...engine import DynastyError, Edition, Extra, PathLike, Rules, Seed, error
from ...engine.errors import check_choice, check_list, describe_cause, format_value
from ...engine.rules import NUMBER_LIMITS, SWITCHES
from ...text import language, say
from ...text.rulebook import number_label
from ..answers.report import AnswerGroup, AnswerReport, Grouping
from ..arguments.misplaced import explain_misplaced_arguments
from ..arguments.seats import Bots, Starts, read_starts, resize_table
from ..comparison import run_with_skill
from ..measures import MEASURES, format_measure, get_measure, measure_label
from ..plan import Plan, UserMeasure
from ..result import LabResult, TextGrid
from ..runner import Progress
from ..statistics import measure_interval
from ..variants import VariantLike, describe_starts, resolve_variant, variant_phrases

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

ParameterLike = str | Callable[[Any], VariantLike]
Measures = str | UserMeasure | Sequence[str | UserMeasure]
MAX_VALUES = 1000


class Parameter:
    """What a sweep varies. It makes the plan for each value, and words its name and values for a report."""

    def __init__(self, number: ParameterLike, base_plan: Plan, players: int | None, starts: Starts) -> None:
        self._spec = number
        self._starts = read_starts(starts)  # they are checked against each value's edition
        self._base_plan = base_plan
        self._extra_numbers = {
            f"{id}.{name}": (extra, name)
            for extra in base_plan.rules.extras
            for id in (extra.id, extra.id.removeprefix("shelf."))
            for name in extra.numbers
        }
        self._plans: list[Plan] = []
        self.name = self._checked_name(number)
        if players is not None and number == "players":
            raise error("players_varied")

    def _checked_name(self, number: ParameterLike) -> str:
        if isinstance(number, Extra):
            example = f'"{number.id}.{next(iter(number.numbers), "amount")}"'
            raise error("wrong_type", place="number", value=number.id, example=example)
        if callable(number):
            return str(getattr(number, "__name__", "<lambda>"))
        if isinstance(number, str) and "." in number and not self._extra_numbers:
            raise error("rule_not_in_play", place="number", value=format_value(number.rpartition(".")[0]))
        return check_choice(number, "number", [*NUMBER_LIMITS, *SWITCHES, "players", *self._extra_numbers])

    def label(self, lang: str | None) -> str:
        if callable(self._spec):
            return say("lab.value", lang) if self.name == "<lambda>" else self.name
        if self.name in self._extra_numbers:
            extra, name = self._extra_numbers[self.name]
            return f"{extra.name(language(lang))}: {number_label(extra, name, language(lang))}"
        return say("lab.players" if self.name == "players" else f"setting.{self.name}", lang)

    def value_text(self, value: object, lang: str | None) -> str:
        if self._spec in list(SWITCHES):
            return say(f"setting.{self.name}={value}", lang)
        return say("lab.fraction", lang, value=float(value)) if isinstance(value, float) else format_value(value)

    def describe_constants(self, lang: str | None) -> str:
        """A sentence on what all of its plans have in common; empty if they share nothing."""
        varied = "" if callable(self._spec) else self.name
        if varied in self._extra_numbers:
            extra, name = self._extra_numbers[varied]
            varied = f"{extra.id}.{name}"
        first, *others = (variant_phrases(plan.rules, plan.edition, lang, varied) for plan in self._plans)
        common = [part for part in first if all(part in other for other in others)]
        constants = say("lab.constants", lang, setting="; ".join(common)) if common else ""
        return f"{constants} {describe_starts(self._plans[0].starts, self._plans[0].edition, lang)}".strip()

    def make_plan(self, value: Any) -> Plan:
        """The base plan with the parameter set to this value."""
        base = self._base_plan
        bots = base.bots
        rules = base.rules
        edition = base.edition
        if isinstance(value, float) and value.is_integer() and (self.name in NUMBER_LIMITS or self.name == "players"):
            value = int(value)  # as `np.linspace` gives them
        if callable(self._spec):
            rules, edition = resolve_variant(self._call_factory(self._spec, value), self.name, rules, edition)
            if rules is not base.rules and base.rules != Rules():
                raise error("given_twice", name=self.name, value="rules")
            if edition is not base.edition and base.edition != Edition.default():
                raise error("given_twice", name=self.name, value="edition")
        elif self.name == "players":
            bots = resize_table(bots, value)
        elif self.name in self._extra_numbers:
            varied, name = self._extra_numbers[self.name]
            rules = rules.replace(extras=[e.using(**{name: value}) if e is varied else e for e in rules.extras])
        else:
            rules = rules.replace(**{self.name: value})
        plan = Plan.from_arguments(bots, rules, edition, base.seed, base.max_tricks, self._starts, base.measures)
        self._plans.append(plan)
        return plan

    def _call_factory(self, function: Callable[[Any], VariantLike], value: object) -> VariantLike:
        try:
            side: VariantLike | None = function(value)
        except DynastyError:
            raise
        except Exception as cause:
            reason = describe_cause(cause)
            raise error("dial_failed", name=self.name, value=format_value(value), reason=reason) from cause
        if side is None:
            raise error("one_side", place=self.name, value="None")
        return side


def make_base_plan(
    measures: Sequence[str | UserMeasure],
    bots: Bots,
    players: int | None,
    rules: Rules | PathLike | None,
    edition: Edition | PathLike | None,
    seed: Seed | None,
    max_tricks: int,
) -> tuple[Plan, list[str]]:
    """The plan that the sweep's plans are derived from, and the names of the measures in the order given."""
    functions = [each for each in measures if callable(each)]
    plan = Plan.from_arguments(bots, rules, edition, seed, max_tricks, measures=functions, players=players)
    own = iter(plan.measures)
    return plan, [next(own) if callable(each) else check_choice(each, "measure", MEASURES) for each in measures]


def interval_text(row: pd.Series, name: str, lang: str | None) -> str:
    """A row's estimate as "mean (low … high)", formatted for the measure called `name`."""
    return "{} ({} … {})".format(*(format_measure(row[column], name, lang) for column in ("mean", "low", "high")))


class Sweep(LabResult):
    """`frame` has a row for each value: the measure's mean and the ends of its 95% interval.

    With a list of measures, `frame[measure]` is that table for each. `games` were played at each value.

    `answer_groups` has the counts behind `answers`, for each value.
    """

    def __init__(
        self, parameter: Parameter, curves: pd.DataFrame, games: int, is_single: bool, answers: Sequence[AnswerGroup]
    ) -> None:
        self.answer_groups = answers
        self._answers = AnswerReport(answers, Grouping("value", parameter.label, parameter.value_text))
        self._parameter = parameter
        self._curves = curves
        self.games = games
        self._names: list[str] = list(curves.columns.unique(0))
        self.frame = curves[self._names[0]] if is_single else curves

    def plot(self, lang: str | None = None) -> Plot:
        """Each measure along the values, with its interval."""
        return self._plot(lang, is_narrow=False)

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        from ..plots import plot_sweep

        texts = [self._parameter.value_text(value, lang) for value in self._curves.index]
        return plot_sweep(self._curves, self._parameter.label(lang), texts, lang, is_narrow)

    def _paragraphs(self, lang: str | None) -> list[str]:
        parameter = self._parameter
        swept = say("lab.swept", lang, number=parameter.label(lang), games=self.games)
        opening = f"{swept} {parameter.describe_constants(lang)}".strip()
        trends = [self._describe_trend(name, lang) for name in self._names if self._curves[name]["mean"].count() > 1]
        return [opening, " ".join(trends) if self.games else say("lab.no_games", lang), self._answers.warning(lang)]

    def _describe_trend(self, name: str, lang: str | None) -> str:
        curve = self._curves[name].reset_index(names="value").astype({"value": object})
        least, most = (curve.loc[at] for at in (curve["mean"].idxmin(), curve["mean"].idxmax()))
        if not least["high"] < most["low"]:
            negligible = get_measure(name).negligible_at(abs(most["mean"]))
            is_flat = curve["high"].max() - curve["low"].min() <= 2 * negligible
            flat = "lab.course_flat" if self._answers.is_understood else "lab.course_withheld"
            return say(flat if is_flat else "lab.course_unclear", lang, measure=measure_label(name, lang))
        ends = {"least": format_measure(least["mean"], name, lang), "most": format_measure(most["mean"], name, lang)}
        at_least, at_most = (self._parameter.value_text(end["value"], lang) for end in (least, most))
        return say("lab.course", lang, measure=measure_label(name, lang), at_least=at_least, at_most=at_most, **ends)

    def _grid(self, lang: str | None) -> TextGrid:
        rows = [
            [self._parameter.value_text(value, lang), *(interval_text(row[name], name, lang) for name in self._names)]
            for value, row in self._curves.iterrows()
        ]
        header = [self._parameter.label(lang), *(measure_label(name, lang) for name in self._names)]
        return TextGrid(header, rows, say("lab.brackets", lang))


def run_sweep(
    parameter: Parameter,
    values: Sequence[object],
    names: Sequence[str],
    games: int,
    seed: Seed,
    jobs: int | None,
    progress: Progress,
    is_single: bool = False,
) -> Sweep:
    """Plays `games` games at each value, and estimates the measures that have these names."""
    plans = [dataclasses.replace(parameter.make_plan(value), seed=seed) for value in values]
    index = pd.Index(values, name=parameter.name, tupleize_cols=False)

    def conclude(frames: list[pd.DataFrame]) -> Sweep:
        unfinished = [int(frame["unfinished"].sum()) for frame in frames]
        curves = {}
        for name in names:
            rows = [measure_interval(name, frame, plan) for plan, frame in zip(plans, frames, strict=True)]
            curves[name] = pd.DataFrame(rows, index, ["mean", "low", "high"]).assign(unfinished=unfinished)
        answers = list(map(AnswerGroup.from_games, plans, frames, values))
        return Sweep(parameter, pd.concat(curves, axis="columns"), len(frames[0]), is_single, answers)

    return run_with_skill(plans, games, jobs, progress, "skill" in names, conclude)


def _checked_values(values: Iterable[object]) -> list[object]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | dict) and getattr(values, "ndim", 1) > 0
    steps = check_list(islice(values, MAX_VALUES + 1) if is_list else values, "values")
    if not steps:
        raise error("list_expected", place="values", value=format_value(values))
    if len(steps) > MAX_VALUES:
        raise error("too_many_values", place="values", limit=MAX_VALUES)
    return steps


@explain_misplaced_arguments
def sweep(
    number: ParameterLike,
    values: Iterable[object],
    measure: Measures = "tricks",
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
) -> Sweep:
    """Follows a measure, or a list of them, along some values, on shared seeds.

    `number` is a setting such as "gift", a house rule's number such as "hoard.amount", "players", or a function from
    a value to rules, an edition or a pair of both. `bots`, `players` and `starts` are as in `simulate`.

    >>> list(sweep("gift", [0, 50], "margin", games=2, edition=Edition.short(), progress=False).frame.index)
    [0, 50]
    """
    measures = list(measure) if isinstance(measure, list | tuple) and measure else [measure]
    base_plan, names = make_base_plan(measures, bots, players, rules, edition, seed, max_tricks)  # type: ignore[arg-type]
    parameter = Parameter(number, base_plan, players, starts)
    is_single = not isinstance(measure, list | tuple)
    return run_sweep(parameter, _checked_values(values), names, games, base_plan.seed, jobs, progress, is_single)
