"""Many games under one set of rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ..engine import Edition, Game, PathLike, Rules, Seed
from ..engine.errors import check_int
from ..text import say
from .answers.report import AnswerGroup, AnswerReport
from .answers.tally import ANSWERS_COLUMN
from .arguments.misplaced import explain_misplaced_arguments
from .arguments.seats import Bots, Starts
from .measures import MEASURES, format_measure, measure_label
from .plan import Plan, UserMeasures
from .result import LabResult, TextGrid
from .runner import Progress, run_plans
from .statistics import measure_interval
from .variants import describe_starts, describe_variant

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot


class SimulationResult(LabResult):
    """`frame` has a row for each game, and `plan` has the bots, rules, edition and seed that they were played with.

    `answer_group` has the counts behind `answers`, for a result that is made of several runs.
    """

    def __init__(self, plan: Plan, frame: pd.DataFrame) -> None:
        self.plan = plan
        self.frame = frame.drop(columns=ANSWERS_COLUMN, errors="ignore")
        self.answer_group = AnswerGroup.from_games(plan, frame)
        self._answers = AnswerReport([self.answer_group])

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each measure: its mean and the ends of its 95% interval."""
        rows = {name: measure_interval(name, self.frame, self.plan) for name in (*MEASURES, *self.plan.measures)}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["mean", "low", "high"]).dropna(how="all")

    def game(self, number: int) -> Game:
        """Plays one of the games again."""
        return self.plan.play(check_int(number, "number"))

    def plot(self, lang: str | None = None) -> Plot:
        """The games' lengths, and the tax over their course."""
        from .plots import plot_simulation

        return plot_simulation(self.frame, self.plan, lang)

    def _paragraphs(self, lang: str | None) -> list[str]:
        side = describe_variant(self.plan.rules, self.plan.edition, lang)
        unfinished = int(self.frame["unfinished"].sum())
        played = say("lab.runs", lang, games=len(self.frame), unfinished=unfinished)
        return [
            say("lab.played_under", lang, side=side),
            describe_starts(self.plan.starts, self.plan.edition, lang),
            played if len(self.frame) else say("lab.no_games", lang),
            self._answers.warning(lang),
        ]

    def _grid(self, lang: str | None) -> TextGrid:
        rows = []
        for name, *figures in self.summary.itertuples():
            mean, low, high = (format_measure(figure, name, lang) for figure in figures)
            rows.append((measure_label(name, lang), mean, f"{low} … {high}"))
        return TextGrid([say(f"lab.{key}", lang) for key in ("measure", "mean", "interval")], rows)


@explain_misplaced_arguments
def simulate(
    games: int = 1000,
    bots: Bots = None,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    seed: Seed | None = 0,
    *,
    players: int | None = None,
    jobs: int | None = None,
    max_tricks: int = 1000,
    starts: Starts = "random",
    measures: UserMeasures = (),
    progress: Progress = True,
) -> SimulationResult:
    """Plays games between bots, with seats rotated. `measures` are functions from a played game to a number.

    `bots` is a list with a bot for each seat, or one bot for all of so many `players`: by default, three "steady".
    `starts` is "random", "bots" to let them pick, or a city for each seat, which stays there as the bots move on.

    >>> simulate(games=4, edition=Edition.short(), progress=False).frame["finished"].tolist()
    [True, True, True, True]
    """
    plan = Plan.from_arguments(bots, rules, edition, seed, max_tricks, starts, measures, players)
    return run_plans([plan], games, jobs, progress, lambda frames: SimulationResult(plan, frames[0]), reuse=False)
