"""Many games under one set of rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from ..bots.factory import BotLike
from ..engine.edition import Edition
from ..engine.errors import checked_number
from ..engine.game import Game
from ..engine.randomness import Seed
from ..engine.rules import PathLike, Rules
from ..text import say
from .measures import MEASURES, label, shown
from .plan import Plan, UserMeasures
from .result import Result, Table
from .runner import Progress, run
from .statistics import measure_interval
from .variants import side_text

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot

THREE_STEADY = ("steady",) * 3


class Runs(Result):
    """`frame` has a row for each game."""

    def __init__(self, plan: Plan, frame: pd.DataFrame) -> None:
        self._plan, self.frame = plan, frame

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each measure: its mean and the ends of its 95% interval."""
        rows = {name: measure_interval(name, self.frame, self._plan) for name in (*MEASURES, *self._plan.measures)}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["mean", "low", "high"]).dropna(how="all")

    def game(self, number: int) -> Game:
        """Plays one of the games again."""
        return self._plan.play(checked_number(number, "number"))

    def plot(self, lang: str | None = None) -> Plot:
        """The games' lengths, and the tax over their course."""
        from .plots import runs_plot

        return runs_plot(self.frame, self._plan, lang)

    def _words(self, lang: str | None) -> list[str]:
        side, unfinished = side_text(self._plan.rules, self._plan.edition, lang), int(self.frame["unfinished"].sum())
        played = say("lab.runs", lang, games=len(self.frame), unfinished=unfinished)
        return [say("lab.played_under", lang, side=side), played if len(self.frame) else say("lab.no_games", lang)]

    def _table(self, lang: str | None) -> Table:
        rows = [
            (label(name, lang), shown(mean, name, lang), f"{shown(low, name, lang)} … {shown(high, name, lang)}")
            for name, mean, low, high in self.summary.itertuples()
        ]
        return Table([say(f"lab.{key}", lang) for key in ("measure", "mean", "interval")], rows)


def simulate(
    games: int = 1000,
    bots: Sequence[BotLike] = THREE_STEADY,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    seed: Seed | None = 0,
    *,
    jobs: int | None = None,
    max_tricks: int = 1000,
    starts: str = "random",
    measures: UserMeasures = (),
    progress: Progress = True,
) -> Runs:
    """Plays games between bots, with seats rotated. `measures` are functions from a played game to a number.

    >>> simulate(games=4, edition=Edition.short(), progress=False).frame["finished"].tolist()
    [True, True, True, True]
    """
    plan = Plan.checked(bots, rules, edition, seed, max_tricks, starts, measures)
    return run([plan], games, jobs, progress, lambda frames: Runs(plan, frames[0]), reuse=False)
