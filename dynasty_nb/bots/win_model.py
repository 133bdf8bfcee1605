"""Each seat's chance to win, between tricks: a multinomial logit of its score and of the income still to come.

`tools/fit_win_model.py` fits the weights in `win_model.json`, and checks them on other games.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from math import exp, log
from operator import mul
from pathlib import Path
from statistics import fmean

from ..engine import View
from .evaluator import Evaluator

WEIGHTS_PATH = Path(__file__).with_name("win_model.json")
# The lengths of the short, long and default editions, on which the weights were fitted.
MIN_TIMELINE_STEPS = 6
MAX_TIMELINE_STEPS = 39
DEFAULT_TIMELINE_STEPS = 13
MIN_PAYOUTS = 0.1
MAX_LOGIT_GAP = 25.0  # so that no chance is rounded to 0 or 1 while the game goes on


@cache
def _load_weights() -> dict[str, dict[str, list[float]]]:
    fitted: dict[str, dict[str, list[float]]] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return fitted


class WinModel:
    """A seat's logit is a weighted sum of its `seat_features`, divided by a spread.

    The logarithm of the spread is a weighted sum of the `time_features`.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._steps = len(evaluator.timeline) - 1
        # About what one card pays. Features are in this unit, so that the model suits editions with larger sums.
        self._unit = max(fmean(evaluator.city_profits.values()), evaluator.rules.treasure / 2, 1) * evaluator.volatility
        first_members = [min({seat, *partners}) for seat, partners in enumerate(evaluator.partners)]
        self._teams = [sorted(set(first_members)).index(first) for first in first_members]  # numbered from 0
        self._team_sizes = [self._teams.count(team) for team in range(max(self._teams) + 1)]
        fitted = _load_weights()[str(evaluator.players)]
        self._seat_weights = [1.0, *fitted["seat"]]
        self._spreads = [
            exp(sum(map(mul, fitted["time"], self.time_features(time)))) for time in range(self._steps + 1)
        ]

    def time_features(self, time: int) -> tuple[float, ...]:
        """How much play is left, and how long the whole game is."""
        left = log(max(self._evaluator.payouts[time], MIN_PAYOUTS))
        length = log(min(max(self._steps, MIN_TIMELINE_STEPS), MAX_TIMELINE_STEPS) / DEFAULT_TIMELINE_STEPS)
        return 1.0, left, left * left, length, length * left

    def seat_features(self, view: View) -> list[tuple[float, ...]]:
        """For each seat: its score, its income to come, its tax marker, leading, and being ahead as the end nears."""
        evaluator = self._evaluator
        time = view.time
        unit = self._unit
        leader = view.to_move
        scores, futures = evaluator.score_and_future(view)
        payouts = evaluator.payouts[time]
        top = max(scores)
        profit = evaluator.profits(view.realms)[1] / (evaluator.players * unit)
        discount = (1 + payouts) ** -0.5
        nearness = 1 / max(self._steps - time, 1)
        tax = view.tax
        return [
            (
                score / unit,
                futures[seat] / unit * discount,
                tax[seat] / 100 * payouts * profit * discount * evaluator.coin_value[seat],
                profit if seat == leader else 0.0,
                profit * nearness if score == top else 0.0,
            )
            for seat, score in enumerate(scores)
        ]

    def predict(self, view: View, edges: Sequence[float] | None = None) -> list[float]:
        """Each seat's chance to win. Partners have their team's chance, and rivals who finish level share the win.

        `edges` are the coins that each seat is expected to gain by playing better than the others.
        """
        teams = self._teams
        if view.phase == "over":
            winners = {teams[seat] for seat in view.winners}
            return [(team in winners) / len(winners) for team in teams]
        logits = [0.0] * len(self._team_sizes)  # each is the mean over a team
        for seat, features in enumerate(self.seat_features(view)):
            own = sum(map(mul, self._seat_weights, features))
            if edges:
                own += edges[seat] / self._unit
            logits[teams[seat]] += own / self._team_sizes[teams[seat]]
        top = max(logits)
        spread = self._spreads[view.time]
        odds = [exp(gap if (gap := (logit - top) / spread) > -MAX_LOGIT_GAP else -MAX_LOGIT_GAP) for logit in logits]
        total = sum(odds)
        return [odds[team] / total for team in teams]
