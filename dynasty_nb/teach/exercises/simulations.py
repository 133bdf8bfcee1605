"""The exercises in which a pupil writes a simulation: a function that makes one try. It is judged by its average."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from statistics import fmean, pstdev
from typing import NamedTuple

import networkx as nx
import numpy as np

from ...engine import Edition, Rules
from ...engine.dice import attack_odds
from ...engine.errors import format_value
from ...engine.randomness import seed_global_random
from ...text import say
from ...text.user_errors import BLANK_CAUSE, Fault, diagnose_exception
from ...workers import JobMonitor, UserCodeError, isolate, unpickle_if_bytes
from .marks import Mark, failure_mark, make_mark, out_of_time_mark, wrong_mark

MAX_TRIALS = 100_000
MIN_TRIALS = 20_000  # a function that makes fewer in MAX_SECONDS is not marked
TRIALS_PER_BATCH = 100  # the time limit of a call applies to this many together
MAX_SECONDS = 30  # after which a slow function is judged by the tries so far
# A right simulation is this many standard errors off once in two million runs. After MAX_TRIALS, each usual mistake is
# at least twice as far off.
MAX_Z_SCORE = 5


@dataclass(frozen=True)
class _SimulationJob:
    function: object
    seconds: float

    def __call__(self, monitor: JobMonitor) -> tuple[int, float, float]:
        """The number of outcomes, their mean and their standard deviation."""
        outcomes = list[float]()
        deadline = time.monotonic() + self.seconds
        try:
            monitor.on_load(0)
            function = unpickle_if_bytes(self.function)
            with seed_global_random("experiment"):
                for number in range(MAX_TRIALS):
                    if number % TRIALS_PER_BATCH == 0:
                        monitor.on_call(0)
                        if outcomes and time.monotonic() > deadline:
                            break
                    outcome = function()
                    if not isinstance(outcome, int | float | Fraction | np.bool_ | np.number):
                        cause = BLANK_CAUSE if outcome is ... else "no_return" if outcome is None else "not_an_outcome"
                        message = say("exercise.returned", value=format_value(repr(outcome)))
                        raise UserCodeError(0, Fault(message, cause))
                    outcomes.append(float(outcome))
            return len(outcomes), fmean(outcomes), float(np.std(outcomes))
        except UserCodeError:
            raise
        except (Exception, SystemExit) as failure:
            fault = diagnose_exception(failure)
            cause = "no_arguments" if fault.cause == "arguments" else fault.cause
            raise UserCodeError(0, fault._replace(cause=cause)) from None


class SimulationExercise(NamedTuple):
    """The `mean` and `deviation` of one try, and the means of the usual `mistakes` by the ids of their hints."""

    mean: float
    deviation: float
    hint: str
    mistakes: Mapping[str, float]

    def mark(self, function: object, time_factor: float = 1) -> Mark:
        """Runs the function. `time_factor` multiplies the time limits."""
        if not callable(function):
            return wrong_mark("not_a_function")
        with isolate(function, time_factor) as runner:
            try:
                return self._mark_statistics(*runner.run(_SimulationJob(runner.code, MAX_SECONDS * time_factor)))
            except UserCodeError as failure:
                fault = failure.fault
                if fault.cause == "hung" and runner.worker:
                    fault = fault._replace(message=say("exercise.no_answer", seconds=runner.worker.seconds))
                return failure_mark(fault, "function_failed")

    def _mark_statistics(self, tries: int, mean: float, deviation: float) -> Mark:
        def is_near(expected: float) -> bool:
            return abs(mean - expected) <= MAX_Z_SCORE * self.deviation / math.sqrt(tries)

        found = say("exercise.found", tries=tries, mean=mean)
        if deviation == 0 or (is_near(self.mean) and deviation < self.deviation / 2):
            return wrong_mark("never_varies", found)
        if tries < MIN_TRIALS:
            return out_of_time_mark(say("exercise.slow_function"), found)
        if is_near(self.mean):
            return make_mark(True, f"{say('exercise.right')} {found}")
        mistakes = (mistake for mistake, usual in self.mistakes.items() if is_near(usual))
        return wrong_mark(next(mistakes, self.hint), found)


def _moscow_exercise() -> SimulationExercise:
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
    return SimulationExercise(chance, math.sqrt(chance * (1 - chance)), "simulate_moscow", mistakes)


def _trip_exercise() -> SimulationExercise:
    board = Edition.default().board
    distances = dict(nx.all_pairs_shortest_path_length(board))
    lengths = [distances[start][end] for start, end in permutations(board, 2)]
    mean = fmean(lengths)
    mistakes = {"same_city_twice": mean * (len(board) - 1) / len(board), "cities_counted": mean + 1}
    return SimulationExercise(mean, pstdev(lengths), "simulate_trip", mistakes)


SIMULATION_EXERCISES: dict[str, Callable[[], SimulationExercise]] = {
    "simulate_moscow": _moscow_exercise,
    "simulate_trip": _trip_exercise,
}
