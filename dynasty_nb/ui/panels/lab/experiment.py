"""One question for the lab, with all that its answer depends on."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.rules import Rules
from ....lab.comparison import compare
from ....lab.diagnosis.report import diagnose
from ....lab.parameters.sweeps import sweep
from ....lab.parameters.tuning import tune
from ....lab.result import LabResult
from ....workers.pickling import pickle_for_worker

MIN_GAMES_FOR_PARALLEL = 20  # starting the other cores takes longer than playing these
SWEEP_POINTS = 6
RulesAndEdition = tuple[Rules, Edition]


class Experiment(NamedTuple):
    """All that an answer depends on, so that two can be told apart."""

    kind: str
    variants: tuple[RulesAndEdition, ...]  # the last is the one under test
    players: int
    games: int | None  # None to play until all is settled
    details: tuple[Any, ...]

    def run(self, progress: Callable[[int, int], None]) -> LabResult:
        (rules, edition) = self.variants[-1]
        bots = ["steady"] * self.players
        options: dict[str, Any] = {"jobs": self._job_count(), "progress": progress}
        if self.games is None:
            return compare(self.variants[0], self.variants[1], "auto", seconds=self.details[0], bots=bots, **options)
        options["games"] = self.games
        if self.kind == "compare":
            return compare(self.variants[0], self.variants[1], bots=bots, **options)
        if self.kind == "diagnose":
            return diagnose(rules, edition, players=self.players, **options)
        number, least, most, measure, target = self.details
        options |= {"rules": rules, "edition": edition, "bots": bots}
        if self.kind == "tune":
            return tune(number, (least, most), {measure: target}, **options)
        values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
        return sweep(number, values, measure, **options)

    def _job_count(self) -> int:
        with suppress(DynastyError):  # a rule that holds a widget can be played only here
            pickle_for_worker(self.variants)
            return -1 if (self.games or math.inf) >= MIN_GAMES_FOR_PARALLEL else 1
        return 1
