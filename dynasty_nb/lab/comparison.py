"""Plays the same seeds under two sets of rules, and reports which measures differ."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar

import pandas as pd

from ..engine import Edition, PathLike, Seed, error
from ..engine.errors import MAX_NUMBER, check_bool, check_int, format_value
from ..text import say
from ..workers import check_seconds
from .answers.report import AnswerReport, Grouping
from .arguments.misplaced import explain_misplaced_arguments
from .arguments.seats import Bots, Starts, read_starts
from .divergence import Divergence, find_divergence
from .measures import MEASURES, format_measure, get_measure, measure_label
from .plan import Plan, Row, UserMeasures
from .result import LabResult, TextGrid
from .runner import Progress, StopCondition, run_plans
from .simulation import SimulationResult
from .statistics import differences_frame, is_settled
from .variants import VariantLike, describe_starts, describe_variant, resolve_variant

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot

ResultT = TypeVar("ResultT")
SEEDS_BETWEEN_CHECKS = 50
MAX_AUTO_GAMES = 100_000  # every game is kept
DEFAULT_SECONDS = 60
MAX_CHANGES_LISTED = 3
_BY_SIDE = Grouping("side", partial(say, "lab.side"), lambda side, lang: say(f"lab.{side}", lang))


def run_with_skill(
    plans: Sequence[Plan],
    games: int,
    jobs: int | None,
    progress: Progress,
    skill: bool,
    conclude: Callable[[list[pd.DataFrame]], ResultT],
    stop_when: StopCondition | None = None,
) -> ResultT:
    """Like `run_plans`. If all bots are the same, `skill` comes from playing each seed again with careless rivals."""
    if not check_bool(skill, "skill") or plans[0].has_mixed_bots:
        return run_plans(plans, games, jobs, progress, conclude, stop_when=stop_when)

    def with_skill(frames: list[pd.DataFrame]) -> ResultT:
        pairs = zip(frames, frames[len(plans) :], strict=False)
        return conclude([frame.assign(skill=careless["skill"]) for frame, careless in pairs])

    careless_plans = [plan.with_careless_rivals() for plan in plans]
    return run_plans([*plans, *careless_plans], games, jobs, progress, with_skill, stop_when=stop_when)


def _score_rule_ids(plan: Plan) -> list[str]:
    return [extra.id for extra in plan.rules.extras if extra.kind == "score"]


def _comparable_measures(base: Plan, variant: Plan, has_skill: bool) -> list[str]:
    names = [name for name in MEASURES if name != "skill" or has_skill]
    if _score_rule_ids(base) != _score_rule_ids(variant):
        names.remove("margin")  # the two margins may be in different units
    return [*names, *base.measures]


class _StopWhenSettled:
    """Ends a comparison when the time is up, or as soon as every measure has a verdict."""

    def __init__(self, base: Plan, variant: Plan, skill: bool, seconds: float) -> None:
        self._names = _comparable_measures(base, variant, skill or base.has_mixed_bots)
        self._same = base == variant
        self._start = time.monotonic()
        self._seconds = seconds

    def is_reached(self, rows: Sequence[Sequence[Row]]) -> bool:
        if time.monotonic() - self._start >= self._seconds:
            return True
        return len(rows[0]) % SEEDS_BETWEEN_CHECKS == 0 and self._is_settled(rows)

    def _is_settled(self, rows: Sequence[Sequence[Row]]) -> bool:
        for at, name in enumerate(self._names):
            base, variant = ([row[name] for row in side] for side in (rows[-2:] if name == "skill" else rows[:2]))
            if not is_settled(base, variant, get_measure(name), len(self._names), self._same):
                self._names.insert(0, self._names.pop(at))  # check it first next time
                return False
        return True

    def expected_games(self, done: int) -> int:
        time_used = (time.monotonic() - self._start) / self._seconds
        return max(done, round(done / max(time_used, done / MAX_AUTO_GAMES)))


class Comparison(LabResult):
    """`frame` has a row for each measure; `base` and `variant` hold the games, and `games` is their count on a side.

    The verdict "withheld" takes the place of "negligible" if the bots guessed at a rule's question: see `answers`.
    """

    def __init__(self, base: SimulationResult, variant: SimulationResult) -> None:
        self.base = base
        self.variant = variant
        self.games = len(base.frame)
        names = _comparable_measures(base.plan, variant.plan, base.frame["skill"].notna().any())
        self.frame = differences_frame(base.frame, variant.frame, names, same=base.plan == variant.plan)
        groups = base.answer_group._replace(key="base"), variant.answer_group._replace(key="variant")
        self._answers = AnswerReport(groups, _BY_SIDE)
        if not self._answers.is_understood and base.plan != variant.plan:
            self.frame["verdict"] = self.frame["verdict"].replace("negligible", "withheld")
        self._diverged = base.frame["fingerprint"] != variant.frame["fingerprint"]
        self._diverged |= base.frame["winners"] != variant.frame["winners"]

    @property
    def came_into_play(self) -> float:
        """The share of games in which the change altered a move, a roll, a payment or the winners."""
        return float(self._diverged.mean())

    @property
    def altered(self) -> list[int]:
        """The numbers of those games, for `base.game` and `variant.game`."""
        return list(map(int, self._diverged.index[self._diverged]))

    def example(self, skip: int = 0) -> Divergence | None:
        """Where the two sides first differ, in the altered game after `skip` of them; None if none is left."""
        numbers = self.altered[check_int(skip, "skip", 0, MAX_NUMBER) :]
        return find_divergence(self.base.plan, self.variant.plan, numbers[0]) if numbers else None

    def plot(self, lang: str | None = None) -> Plot:
        """Each measure's difference, with its interval."""
        return self._plot(lang, is_narrow=False)

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        from .plots import plot_differences

        titles = [measure_label(name, lang) for name in self.frame.index]
        return plot_differences(self.frame.reset_index(), titles, lang, is_narrow)

    def _paragraphs(self, lang: str | None) -> list[str]:
        plans = {"lab.base_is": self.base.plan, "lab.variant_is": self.variant.plan}
        sides = [say(key, lang, side=describe_variant(plan.rules, plan.edition, lang)) for key, plan in plans.items()]
        if not self.games:
            return [*sides, say("lab.no_games", lang)]
        players = len(self.base.plan.bots)
        played = say("lab.compared", lang, games=self.games, players=players, share=self.came_into_play)
        starts = describe_starts(self.base.plan.starts, self.base.plan.edition, lang)
        return [*sides, starts, played, " ".join(self._finding_sentences(lang)), self._answers.warning(lang)]

    def _finding_sentences(self, lang: str | None) -> list[str]:
        frame = self.frame.assign(size=self.frame["diff"].abs() / self.frame["negligible"])
        changed = frame[frame["verdict"].isin(["up", "down"])].sort_values("size", ascending=False, kind="stable")
        others = ("negligible", "inconclusive", "withheld")
        unchanged, unsure, withheld = (frame[frame["verdict"] == verdict] for verdict in others)
        changes = [_change_text(name, row, lang) for name, row in changed[:MAX_CHANGES_LISTED].iterrows()]
        if changes:
            key = "lab.changed" if len(changed) == len(changes) else "lab.changed_most"
            sentences = [say(key, lang, changes="; ".join(changes), count=len(changed))]
        elif len(withheld):
            sentences = [say("lab.cannot_judge", lang)]
        else:
            sentences = [say("lab.no_change_seen" if len(unsure) else "lab.no_change", lang)]
        if len(unchanged) and len(unchanged) < len(frame):
            sentences.append(say("lab.unchanged", lang, count=len(unchanged), total=len(frame)))
        if len(withheld):
            sentences.append(say("lab.withheld_because", lang, count=len(withheld), total=len(frame)))
        if len(unsure):
            named = [say("lab.quoted", lang, text=measure_label(name, lang)) for name in unsure.index]
            key = "lab.unsettled" if len(named) <= MAX_CHANGES_LISTED else "lab.many_unsettled"
            sentences.append(say(key, lang, measures=named, count=len(named)))
        return sentences

    def _grid(self, lang: str | None) -> TextGrid:
        rows = [
            [
                measure_label(name, lang),
                say(f"lab.{row['verdict']}", lang),
                *(format_measure(value, name, lang) for value in (row["base"], row["variant"])),
                format_measure(row["diff"], name, lang, "+"),
                " … ".join(format_measure(row[end], name, lang, "+") for end in ("low", "high")),
                "" if math.isnan(row["games_needed"]) else str(int(row["games_needed"])),
            ]
            for name, row in self.frame.iterrows()
        ]
        columns = ("measure", "verdict", "base", "variant", "diff", "interval", "games_needed")
        header = [say(f"lab.{key}", lang) for key in columns]
        note = say("lab.corrected", lang)
        if _score_rule_ids(self.base.plan) or _score_rule_ids(self.variant.plan):
            note += " " + say("lab.by_score" if "margin" in self.frame.index else "lab.scores_differ", lang)
        return TextGrid(header, rows, note)


def _change_text(name: str, row: pd.Series, lang: str | None) -> str:
    before, after = (format_measure(row[side], name, lang) for side in ("base", "variant"))
    key = f"lab.told_{name if name in MEASURES else 'own'}"
    return say(key, lang, measure=name, before=before, after=after)


@explain_misplaced_arguments
def compare(
    base: VariantLike,
    variant: VariantLike,
    games: int | Literal["auto"] = 1000,
    seed: Seed | None = 0,
    *,
    seconds: float | None = None,
    bots: Bots = None,
    players: int | None = None,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    max_tricks: int = 1000,
    starts: Starts = "random",
    measures: UserMeasures = (),
    skill: bool = True,
    progress: Progress = True,
) -> Comparison:
    """Plays the same seeds under two sides. A side is `Rules`, an `Edition`, a file of either, or a pair of the two.

    With `games="auto"` it plays until every measure has a verdict, or for `seconds` at most: a minute, if they are not
    given. The result's `games`, given as `games`, repeats it exactly. `bots`, `players` and `starts` are as in
    `simulate`.

    >>> result = compare(Rules(), Rules(treasure=500), games=4, edition=Edition.short(), progress=False)
    >>> list(result.frame.columns[:3])
    ['base', 'variant', 'diff']
    """
    base_side = resolve_variant(base, "base", edition=edition)
    starts = read_starts(starts)
    first = Plan.from_arguments(bots, *base_side, seed, max_tricks, starts, measures, players)
    variant_side = resolve_variant(variant, "variant", edition=edition)
    second = Plan.from_arguments(first.bots, *variant_side, first.seed, max_tricks, starts, first.measures)
    stop_when = None
    if isinstance(games, str):
        if games != "auto":
            raise error("wrong_type", place="games", value=format_value(games), example='games=1000, games="auto"')
        limit = DEFAULT_SECONDS if seconds is None else check_seconds(seconds, "seconds")
        games = MAX_AUTO_GAMES
        stop_when = _StopWhenSettled(first, second, check_bool(skill, "skill"), limit)
    elif seconds is not None:
        raise error("seconds_with_games", games=check_int(games, "games", 1))

    def conclude(frames: list[pd.DataFrame]) -> Comparison:
        return Comparison(SimulationResult(first, frames[0]), SimulationResult(second, frames[1]))

    return run_with_skill([first, second], games, jobs, progress, skill, conclude, stop_when)
