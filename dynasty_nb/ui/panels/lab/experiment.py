"""One run of the lab's panel: which function to call, and with what."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ....engine import DynastyError, Edition, Rules
from ....lab.comparison import compare
from ....lab.diagnosis.report import diagnose
from ....lab.parameters.sweeps import sweep
from ....lab.parameters.tuning import tune
from ....lab.result import LabResult
from ....workers.pickling import pickle_for_worker

MIN_GAMES_FOR_PARALLEL = 20  # starting the other cores takes longer than playing these
SWEEP_POINTS = 6
RulesAndEdition = tuple[Rules, Edition]


class Search(NamedTuple):
    """The number that a sweep or a tuning varies, its range, and the measure. Only a tuning has a `target`."""

    number: str
    least: int
    most: int
    measure: str
    target: float | None


class Experiment(NamedTuple):
    """Everything that a result depends on. A result is out of date when the form gives a different experiment."""

    variants: tuple[RulesAndEdition, ...]  # two for a comparison; the last is the one under test
    players: int
    games: int | None  # None to compare until the result is settled, for `seconds` at most
    seconds: int | None = None
    search: Search | None = None

    def run(self, progress: Callable[[int, int], None]) -> LabResult:
        """Calls `compare`, `diagnose`, `sweep` or `tune`."""
        rules, edition = self.variants[-1]
        bots = ["steady"] * self.players
        jobs = self._job_count()
        if self.games is None or len(self.variants) == 2:
            base, variant = self.variants
            run: Callable[..., LabResult] = partial(compare, base, variant, seconds=self.seconds)
            return run(self.games or "auto", bots=bots, jobs=jobs, progress=progress)
        if self.search is None:
            return diagnose(rules, edition, self.games, players=self.players, jobs=jobs, progress=progress)
        number, least, most, measure, target = self.search
        if target is None:
            values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
            run = partial(sweep, number, values, measure)
        else:
            run = partial(tune, number, (least, most), {measure: target})
        return run(self.games, rules=rules, edition=edition, bots=bots, jobs=jobs, progress=progress)

    def _job_count(self) -> int:
        try:
            pickle_for_worker(self.variants)
        except DynastyError:  # a rule that refers to a widget cannot be sent to another process
            return 1
        return -1 if self.games is None or self.games >= MIN_GAMES_FOR_PARALLEL else 1
