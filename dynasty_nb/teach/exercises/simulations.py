"""The exercises in which a pupil writes a simulation: a function that makes one try. It is judged by its average."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from statistics import fmean, pstdev
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ...bots.diagnostics import BLANK, Fault, fault_of
from ...engine.edition import Edition
from ...engine.errors import brief
from ...engine.options import attack_odds
from ...engine.rules import Rules
from ...lab.plan import global_streams_seeded
from ...text import say
from ...workers.isolation import apart, failed
from ...workers.jobs import Clock, Forfeit, unpacked
from .marks import Mark, marked, wrong

TRIES, FEWEST_TRIES, TRIES_AT_ONCE = 100_000, 20_000, 100
MOST_SECONDS = 30  # after which a slow function is judged by the tries so far
# A right simulation strays so many standard errors once in two million runs, and each usual mistake is twice as far.
ERRORS_ALLOWED = 5


@dataclass(frozen=True)
class _Tries:
    function: Any
    seconds: float

    def __call__(self, clock: Clock) -> list[float]:
        """Their number, their mean and their standard deviation."""
        outcomes, deadline = list[float](), time.monotonic() + self.seconds
        try:
            clock.loading(0)
            function = unpacked(self.function)
            with global_streams_seeded("experiment"):
                for number in range(TRIES):
                    if number % TRIES_AT_ONCE == 0:
                        clock.thinking(0)
                        if outcomes and time.monotonic() > deadline:
                            break
                    outcome = function()
                    if not isinstance(outcome, int | float | Fraction | np.bool_ | np.number):
                        cause = BLANK if outcome is ... else "no_return" if outcome is None else "not_an_outcome"
                        raise Forfeit(0, Fault(say("exercise.returned", value=brief(repr(outcome))), cause))
                    outcomes.append(float(outcome))
            return [len(outcomes), fmean(outcomes), float(np.std(outcomes))]
        except Forfeit:
            raise
        except (Exception, SystemExit) as failure:
            fault = fault_of(failure)
            raise Forfeit(0, fault._replace(cause="no_arguments") if fault.cause == "arguments" else fault) from None


class Experiment(NamedTuple):
    """The `mean` and `deviation` of one try, and the means of the usual `mistakes` by the ids of their hints."""

    mean: float
    deviation: float
    hint: str
    mistakes: Mapping[str, float]

    def mark(self, function: Any) -> Mark:
        if not callable(function):
            return wrong("not_a_function")
        with apart(function) as place:
            try:
                return self._judged(*place.run(_Tries(place.code, MOST_SECONDS)))
            except Forfeit as forfeit:
                if forfeit.fault.cause == "hung":
                    forfeit.fault = forfeit.fault._replace(what=say("exercise.no_answer", seconds=place.seconds))
                return failed(forfeit, "function_failed")

    def _judged(self, tries: int, mean: float, deviation: float) -> Mark:
        def is_near(expected: float) -> bool:
            return abs(mean - expected) <= ERRORS_ALLOWED * self.deviation / math.sqrt(tries)

        found = say("exercise.found", tries=tries, mean=mean)
        if deviation == 0 or (is_near(self.mean) and deviation < self.deviation / 2):
            return wrong("never_varies", found)
        if tries < FEWEST_TRIES:
            return wrong("slow_function", found)
        if is_near(self.mean):
            return marked(True, f"{say('exercise.right')} {found}")
        return wrong(next((mistake for mistake, usual in self.mistakes.items() if is_near(usual)), self.hint), found)


def _simulate_moscow() -> Experiment:
    chance = float(attack_odds(Rules(), held=True, capital=True))
    last_roll = float(attack_odds(Rules(), held=False, capital=True))
    ties_lost = float(attack_odds(Rules(clash_tie="defender"), held=True, capital=True))
    mistakes = {
        "ties_not_rerolled": ties_lost,
        "ties_to_attacker_in_code": last_roll - ties_lost,
        "rolled_twice": chance / last_roll * (1 - (5 / 6) ** 2),  # roll() == 5 or roll() == 6
        "clash_only": chance / last_roll,
        "last_roll_only": last_roll,
        "only_a_six": chance / 2,
        "or_for_and": 1 - (1 - chance / last_roll) * (1 - last_roll),
    }
    return Experiment(chance, math.sqrt(chance * (1 - chance)), "simulate_moscow", mistakes)


def _simulate_trip() -> Experiment:
    board = Edition.default().board
    distances = dict(nx.all_pairs_shortest_path_length(board))
    lengths = [distances[start][end] for start, end in permutations(board, 2)]
    mean = fmean(lengths)
    mistakes = {"same_city_twice": mean * (len(board) - 1) / len(board), "cities_counted": mean + 1}
    return Experiment(mean, pstdev(lengths), "simulate_trip", mistakes)


EXPERIMENTS: dict[str, Callable[[], Experiment]] = {
    "simulate_moscow": _simulate_moscow,
    "simulate_trip": _simulate_trip,
}
