"""One question from the lab's form, and its answer.

The app's server imports this module. Only the process that calls `Experiment.answer` loads pandas and matplotlib.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..engine import DynastyError, Edition, Rules
from ..render.html import Html
from ..text import LANGUAGES
from ..workers import pickle_for_worker
from .plan import Plan
from .result import LabResult, to_readable_csv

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


class AlteredGames(NamedTuple):
    """The `numbers` of the games that went differently under a comparison's two plans."""

    base: Plan
    variant: Plan
    numbers: Sequence[int]


class Answer(NamedTuple):
    """A result with no data frame in it: its `html` and `csv` by language, and the number that a tuning has found."""

    html: Mapping[str, Html]
    csv: Mapping[str, bytes]
    altered: AlteredGames | None
    tuned_value: float | None


class Experiment(NamedTuple):
    """Everything that a result depends on. A result is out of date when the form gives a different experiment."""

    variants: tuple[RulesAndEdition, ...]  # two for a comparison; the last is the one under test
    players: int
    games: int | None  # None to compare until the result is settled, for `seconds` at most
    seconds: int | None = None
    search: Search | None = None

    def answer(self, progress: Callable[[int, int], None]) -> Answer:
        """Calls `compare`, `diagnose`, `sweep` or `tune`, and renders the result in every language."""
        from .comparison import Comparison
        from .parameters.tuning import Tuning

        try:
            result = self._run(progress)
        except DynastyError as failure:
            failure.finished = None  # unpickling it would load pandas
            failure.remark = None
            raise
        altered = None
        if isinstance(result, Comparison) and result.altered:
            altered = AlteredGames(result.base.plan, result.variant.plan, result.altered)
        return Answer(
            {lang: result.panel_html(lang) for lang in LANGUAGES},
            {lang: to_readable_csv(result, lang) for lang in LANGUAGES},
            altered,
            result.value if isinstance(result, Tuning) and result.rules is not None else None,
        )

    def _run(self, progress: Callable[[int, int], None]) -> LabResult:
        from .comparison import compare
        from .diagnosis.report import diagnose
        from .parameters.sweeps import sweep
        from .parameters.tuning import tune

        rules, edition = self.variants[-1]
        jobs = self._job_count()
        if self.games is None or len(self.variants) == 2:
            base, variant = self.variants
            run: Callable[..., LabResult] = partial(compare, base, variant, seconds=self.seconds)
            return run(self.games or "auto", players=self.players, jobs=jobs, progress=progress)
        if self.search is None:
            return diagnose(rules, edition, self.games, players=self.players, jobs=jobs, progress=progress)
        number, least, most, measure, target = self.search
        if target is None:
            values = sorted({least + round((most - least) * at / (SWEEP_POINTS - 1)) for at in range(SWEEP_POINTS)})
            run = partial(sweep, number, values, measure)
        else:
            run = partial(tune, number, (least, most), {measure: target})
        return run(self.games, rules=rules, edition=edition, players=self.players, jobs=jobs, progress=progress)

    def _job_count(self) -> int:
        try:
            pickle_for_worker(self.variants)
        except DynastyError:  # a rule that refers to a widget cannot be sent to another process
            return 1
        return -1 if self.games is None or self.games >= MIN_GAMES_FOR_PARALLEL else 1
