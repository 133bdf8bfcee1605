"""Does a change matter? The same seeds under two sets of rules, or along a range of one number."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from ..bots.players import BotLike
from ..draw.summaries import summary
from ..engine.chance import Seed
from ..engine.edition import Edition
from ..engine.errors import brief, checked_choice, checked_flag, checked_list, error
from ..engine.game import Game
from ..engine.rules import NUMBERS, PathLike, Rules, as_rules
from ..text import language, say
from ..text.log import Narrator
from .measures import MEASURES, label, shown
from .plan import Plan, UserMeasure, UserMeasures
from .report import Result, html_table
from .runner import Progress, run
from .simulation import THREE_STEADY, Runs
from .statistics import differences, mean_interval

if TYPE_CHECKING:
    from ..draw.canvas import Plot

Side = Rules | Edition | PathLike | tuple[Rules, Edition]


class Parting(NamedTuple):
    """One seed as the games `base` and `variant`, stopped before they part with `base_move` and `variant_move`."""

    base: Game
    variant: Game
    base_move: str
    variant_move: str

    def _repr_html_(self) -> str:
        return self.html()

    def html(self, lang: str | None = None) -> str:
        """The position, and what followed on each side."""
        lang, columns = language(lang), []
        for game, move in ((self.base.copy(), self.base_move), (self.variant.copy(), self.variant_move)):
            narrator, seen = Narrator.of(game, lang), len(game.events)
            lines = [f"{narrator.names[game.to_move or 0]}: {narrator.move(move)}."]
            game.play(move)
            lines += [line.text for line in narrator.lines(game.events[seen:])]
            columns.append(" ".join([*lines, say("lab.coins_after", lang, coins=game.coins)]))
        title = say(
            "lab.parting", lang, move=len(self.base.moves) + 1, trick=self.base.tricks + (self.base.phase != "target")
        )
        table = html_table([say("lab.base", lang), say("lab.variant", lang)], [columns])
        return f"<p>{escape(title)}</p>{table}{summary(self.base, lang)}"


def run_with_skill(
    plans: Sequence[Plan], games: int, jobs: int | None, progress: Progress, skill: bool
) -> list[pd.DataFrame]:
    """Equal bots show nothing of skill, so then each seed is played once more against careless rivals."""
    if not checked_flag(skill, "skill") or plans[0].is_mixed:
        return run(plans, games, jobs, progress)
    frames = run([*plans, *(plan.for_skill() for plan in plans)], games, jobs, progress)
    return [frame.assign(skill=extra["skill"]) for frame, extra in zip(frames, frames[len(plans) :], strict=False)]


def verdict_text(verdict: str, games_needed: float, lang: str | None) -> str:
    if math.isnan(games_needed):
        return say(f"lab.{verdict}", lang)
    return say("lab.inconclusive_until", lang, games=int(games_needed))


def _scoring(runs: Runs) -> list[str]:
    return [extra.id for extra in runs._plan.rules.extras if extra.kind == "score"]


class Comparison(Result):
    """`frame` has a row for each measure; `base` and `variant` hold the games."""

    def __init__(self, base: Runs, variant: Runs) -> None:
        self.base, self.variant = base, variant
        names = [name for name in MEASURES if name != "skill" or base.frame[name].notna().any()]
        if _scoring(base) != _scoring(variant):
            names.remove("margin")  # cities less coins would mean nothing
        self.frame = differences(
            base.frame, variant.frame, [*names, *base._plan.measures], same=base._plan == variant._plan
        )
        self._parted = base.frame["fingerprint"] != variant.frame["fingerprint"]
        self._parted |= base.frame["winners"] != variant.frame["winners"]

    @property
    def came_into_play(self) -> float:
        """The share of games in which the change altered a move, a roll, a payment or the winners."""
        return float(self._parted.mean())

    def example(self) -> Parting | None:
        """The first game that the change altered, opened where the two part. None if it altered none."""
        if not self._parted.any():
            return None
        number = int(self._parted.idxmax())
        sides = (self.base, self.variant)
        first, second = (runs._plan.new_game(number) for runs in sides)
        for one, other in zip(*(runs.game(number).moves for runs in sides), strict=False):
            parting = Parting(first.copy(), second.copy(), one, other)
            first.play(one)
            second.play(other)
            if _outward(first) != _outward(second) or one != other:
                break
        return parting

    def plot(self, lang: str | None = None) -> Plot:
        """Each measure's difference, with its interval."""
        from .plots import differences_plot

        return differences_plot(self.frame, [label(name, lang) for name in self.frame.index], lang)

    def _table(self, lang: str | None) -> str:
        rows = [
            (
                label(name, lang),
                *(shown(value, name, lang) for value in (row["base"], row["variant"])),
                shown(row["diff"], name, lang, "+"),
                " … ".join(shown(row[end], name, lang, "+") for end in ("low", "high")),
                verdict_text(row["verdict"], row["games_needed"], lang),
            )
            for name, row in self.frame.iterrows()
        ]
        header = [say(f"lab.{key}", lang) for key in ("measure", "base", "variant", "diff", "interval", "verdict")]
        caption = say("lab.compared", lang, games=len(self._parted), share=self.came_into_play)
        if _scoring(self.base) or _scoring(self.variant):
            caption += " " + say("lab.by_score" if "margin" in self.frame.index else "lab.scores_differ", lang)
        return f"<p>{escape(caption)}</p>{html_table(header, rows)}"


def _outward(game: Game) -> tuple[Any, ...]:
    rolls = sum(event.kind == "roll" for event in game.events)
    return game.phase, game.to_move, game.coins, game.tax, game.owners, game.battles, game.yarlyk, rolls


def compare(
    base: Side,
    variant: Side,
    games: int = 1000,
    seed: Seed | None = 0,
    *,
    bots: Sequence[BotLike] = THREE_STEADY,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    max_tricks: int = 1000,
    starts: str = "random",
    measures: UserMeasures = (),
    skill: bool = True,
    progress: Progress = True,
) -> Comparison:
    """Plays the same seeds under two sides. A side is `Rules`, an `Edition`, or a pair `(rules, edition)`.

    >>> result = compare(Rules(), Rules(treasure=500), games=4, edition=Edition.short(), progress=False)
    >>> list(result.frame.columns[:3])
    ['base', 'variant', 'diff']
    """
    plans: list[Plan] = []
    for side in (base, variant):
        parts = side if isinstance(side, tuple | list) else (side,)
        rules = next((part for part in parts if not isinstance(part, Edition)), None)
        box = next((part for part in parts if isinstance(part, Edition)), edition)
        plans.append(Plan.checked(bots, rules, box, plans[0].seed if plans else seed, max_tricks, starts, measures))
    frames = run_with_skill(plans, games, jobs, progress, skill)
    return Comparison(Runs(plans[0], frames[0]), Runs(plans[1], frames[1]))


class Sweep(Result):
    """`frame` has a row for each value: the measure's mean and the ends of its 95% interval."""

    def __init__(self, number: str, measure: str, frame: pd.DataFrame) -> None:
        self._number, self._measure, self.frame = number, measure, frame

    def plot(self, lang: str | None = None) -> Plot:
        """The measure along the values, with its interval."""
        from .plots import sweep_plot

        return sweep_plot(self.frame, self._number, self._measure, lang)

    def _table(self, lang: str | None) -> str:
        means = [shown(mean, self._measure, lang) for mean in self.frame["mean"]]
        header = [say(f"setting.{self._number}", lang), *map(str, self.frame.index)]
        return html_table(header, [[label(self._measure, lang), *means]])


def sweep(
    number: str,
    values: Iterable[int],
    measure: str | UserMeasure = "tricks",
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
    """Follows one measure along the values of one of the rules' numbers, on shared seeds.

    >>> list(sweep("gift", [0, 50], "margin", games=2, edition=Edition.short(), progress=False).frame.index)
    [0, 50]
    """
    checked_choice(number, "number", NUMBERS)
    if not callable(measure):
        checked_choice(measure, "measure", MEASURES)
    if not (steps := checked_list(values, "values")):
        raise error("list_expected", place="values", value=brief(values))
    plans: list[Plan] = []
    for step in steps:
        changed, shared = as_rules(rules).replace(**{number: step}), plans[0].seed if plans else seed
        plans.append(
            Plan.checked(bots, changed, edition, shared, max_tricks, measures=[measure] if callable(measure) else ())
        )
    name = next(iter(plans[0].measures)) if callable(measure) else measure
    frames = run_with_skill(plans, games, jobs, progress, name == "skill")
    rows = [(*mean_interval(frame[name]), int(frame["unfinished"].sum())) for frame in frames]
    return Sweep(number, name, pd.DataFrame(rows, pd.Index(steps, name=number), ["mean", "low", "high", "unfinished"]))
