"""Does a change matter? The same seeds under two sets of rules, until the question is settled."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import pandas as pd

from ..bots.factory import BotLike
from ..engine.edition import Edition
from ..engine.errors import MAX_NUMBER, brief, checked_flag, checked_number, error
from ..engine.randomness import Seed
from ..engine.rules import PathLike
from ..text import say
from .divergence import Parting, parting_of
from .measures import MEASURES, USERS_MEASURE, label, shown
from .plan import Plan, Row, UserMeasures
from .result import Result, Table
from .runner import Finish, Progress, checked_seconds, run
from .simulation import THREE_STEADY, Runs
from .statistics import differences, is_settled
from .variants import Side, as_side, side_text

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot

Outcome = TypeVar("Outcome")
BATCH = 50  # seeds between two looks at the verdicts
MOST_AUTO_GAMES = 100_000  # every game is kept
USUAL_SECONDS = 60
MOST_CHANGES_TOLD = 3


def run_with_skill(
    plans: Sequence[Plan],
    games: int,
    jobs: int | None,
    progress: Progress,
    skill: bool,
    conclude: Callable[[list[pd.DataFrame]], Outcome],
    finish: Finish | None = None,
) -> Outcome:
    """Equal bots show nothing of skill, so then each seed is played once more against careless rivals."""
    if not checked_flag(skill, "skill") or plans[0].is_mixed:
        return run(plans, games, jobs, progress, conclude, finish=finish)

    def with_skill(frames: list[pd.DataFrame]) -> Outcome:
        pairs = zip(frames, frames[len(plans) :], strict=False)
        return conclude([frame.assign(skill=careless["skill"]) for frame, careless in pairs])

    return run([*plans, *(plan.for_skill() for plan in plans)], games, jobs, progress, with_skill, finish=finish)


def _scoring(plan: Plan) -> list[str]:
    return [extra.id for extra in plan.rules.extras if extra.kind == "score"]


def _compared(base: Plan, variant: Plan, has_skill: bool) -> list[str]:
    names = [name for name in MEASURES if name != "skill" or has_skill]
    if _scoring(base) != _scoring(variant):
        names.remove("margin")  # cities less coins would mean nothing
    return [*names, *base.measures]


class _Settling:
    """Ends a comparison when the time is up, or after the first batch that leaves every measure settled."""

    def __init__(self, base: Plan, variant: Plan, skill: bool, seconds: float) -> None:
        self._names, self._same = _compared(base, variant, skill or base.is_mixed), base == variant
        self._start, self._seconds = time.monotonic(), seconds

    def is_reached(self, rows: Sequence[Sequence[Row]]) -> bool:
        if time.monotonic() - self._start >= self._seconds:
            return True
        return len(rows[0]) % BATCH == 0 and self._is_settled(rows)

    def _is_settled(self, rows: Sequence[Sequence[Row]]) -> bool:
        for at, name in enumerate(self._names):
            base, variant = ([row[name] for row in side] for side in (rows[-2:] if name == "skill" else rows[:2]))
            if not is_settled(base, variant, MEASURES.get(name, USERS_MEASURE), len(self._names), self._same):
                self._names.insert(0, self._names.pop(at))  # it will likely be the one next time too
                return False
        return True

    def expected_games(self, done: int) -> int:
        share_gone = (time.monotonic() - self._start) / self._seconds
        return max(done, round(done / max(share_gone, done / MOST_AUTO_GAMES)))


class Comparison(Result):
    """`frame` has a row for each measure; `base` and `variant` hold the games, and `games` is their count on a side."""

    def __init__(self, base: Runs, variant: Runs) -> None:
        self.base, self.variant, self.games = base, variant, len(base.frame)
        names = _compared(base._plan, variant._plan, base.frame["skill"].notna().any())
        self.frame = differences(base.frame, variant.frame, names, same=base._plan == variant._plan)
        self._parted = base.frame["fingerprint"] != variant.frame["fingerprint"]
        self._parted |= base.frame["winners"] != variant.frame["winners"]

    @property
    def came_into_play(self) -> float:
        """The share of games in which the change altered a move, a roll, a payment or the winners."""
        return float(self._parted.mean())

    @property
    def altered(self) -> list[int]:
        """The numbers of those games, for `base.game` and `variant.game`."""
        return list(map(int, self._parted.index[self._parted]))

    def example(self, skip: int = 0) -> Parting | None:
        """The first altered game after `skip` of them, opened where the two sides part. None if there is none."""
        numbers = self.altered[checked_number(skip, "skip", 0, MAX_NUMBER) :]
        return parting_of(self.base._plan, self.variant._plan, numbers[0]) if numbers else None

    def plot(self, lang: str | None = None) -> Plot:
        """Each measure's difference, with its interval."""
        return self._plot(lang, is_narrow=False)

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        from .plots import differences_plot

        return differences_plot(
            self.frame.reset_index(), [label(name, lang) for name in self.frame.index], lang, is_narrow
        )

    def _words(self, lang: str | None) -> list[str]:
        base, variant = (side_text(runs._plan.rules, runs._plan.edition, lang) for runs in (self.base, self.variant))
        sides = [say("lab.base_is", lang, side=base), say("lab.variant_is", lang, side=variant)]
        if not self.games:
            return [*sides, say("lab.no_games", lang)]
        players = len(self.base._plan.bots)
        played = say("lab.compared", lang, games=self.games, players=players, share=self.came_into_play)
        return [*sides, played, " ".join(self._findings(lang))]

    def _findings(self, lang: str | None) -> list[str]:
        frame = self.frame.assign(size=self.frame["diff"].abs() / self.frame["negligible"])
        moved = frame[frame["verdict"].isin(["up", "down"])].sort_values("size", ascending=False, kind="stable")
        still, unsure = (frame[frame["verdict"] == verdict] for verdict in ("negligible", "inconclusive"))
        changes = [_change_text(name, row, lang) for name, row in moved[:MOST_CHANGES_TOLD].iterrows()]
        if changes:
            key = "lab.changed" if len(moved) == len(changes) else "lab.changed_most"
            sentences = [say(key, lang, changes="; ".join(changes), count=len(moved))]
        else:
            sentences = [say("lab.no_change_seen" if len(unsure) else "lab.no_change", lang)]
        if len(still) and len(still) < len(frame):
            sentences.append(say("lab.unchanged", lang, count=len(still), total=len(frame)))
        if len(unsure):
            named = [say("lab.quoted", lang, text=label(name, lang)) for name in unsure.index]
            key = "lab.unsettled" if len(named) <= MOST_CHANGES_TOLD else "lab.many_unsettled"
            sentences.append(say(key, lang, measures=named, count=len(named)))
        return sentences

    def _table(self, lang: str | None) -> Table:
        rows = [
            [
                label(name, lang),
                say(f"lab.{row['verdict']}", lang),
                *(shown(value, name, lang) for value in (row["base"], row["variant"])),
                shown(row["diff"], name, lang, "+"),
                " … ".join(shown(row[end], name, lang, "+") for end in ("low", "high")),
                "" if math.isnan(row["games_needed"]) else str(int(row["games_needed"])),
            ]
            for name, row in self.frame.iterrows()
        ]
        columns = ("measure", "verdict", "base", "variant", "diff", "interval", "games_needed")
        header = [say(f"lab.{key}", lang) for key in columns]
        note = say("lab.corrected", lang)
        if _scoring(self.base._plan) or _scoring(self.variant._plan):
            note += " " + say("lab.by_score" if "margin" in self.frame.index else "lab.scores_differ", lang)
        return Table(header, rows, note)


def _change_text(name: str, row: Any, lang: str | None) -> str:
    before, after = (shown(row[side], name, lang) for side in ("base", "variant"))
    key = f"lab.told_{name if name in MEASURES else 'own'}"
    return say(key, lang, measure=name, before=before, after=after)


def compare(
    base: Side,
    variant: Side,
    games: int | Literal["auto"] = 1000,
    seed: Seed | None = 0,
    *,
    seconds: float | None = None,
    bots: Sequence[BotLike] = THREE_STEADY,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    max_tricks: int = 1000,
    starts: str = "random",
    measures: UserMeasures = (),
    skill: bool = True,
    progress: Progress = True,
) -> Comparison:
    """Plays the same seeds under two sides. A side is `Rules`, an `Edition`, a file of either, or a pair of the two.

    With `games="auto"` it plays until every measure has a verdict, or for `seconds` at most: a minute, if they are not
    given. The result's `games`, given as `games`, repeats it exactly.

    >>> result = compare(Rules(), Rules(treasure=500), games=4, edition=Edition.short(), progress=False)
    >>> list(result.frame.columns[:3])
    ['base', 'variant', 'diff']
    """
    first = Plan.checked(bots, *as_side(base, "base", edition=edition), seed, max_tricks, starts, measures)
    rules, box = as_side(variant, "variant", edition=edition)
    second = Plan.checked(first.bots, rules, box, first.seed, max_tricks, starts, first.measures)
    finish = None
    if isinstance(games, str):
        if games != "auto":
            raise error("wrong_type", place="games", value=brief(games), example='games=1000, games="auto"')
        limit = USUAL_SECONDS if seconds is None else checked_seconds(seconds, "seconds")
        games, finish = MOST_AUTO_GAMES, _Settling(first, second, checked_flag(skill, "skill"), limit)
    elif seconds is not None:
        raise error("seconds_with_games", games=checked_number(games, "games", 1))

    def conclude(frames: list[pd.DataFrame]) -> Comparison:
        return Comparison(Runs(first, frames[0]), Runs(second, frames[1]))

    return run_with_skill([first, second], games, jobs, progress, skill, conclude, finish)
