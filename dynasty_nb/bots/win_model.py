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

from ..engine.view import View
from .evaluator import Evaluator

WEIGHTS_PATH = Path(__file__).with_name("win_model.json")
MIN_TIMELINE_STEPS = 6
MAX_TIMELINE_STEPS = 39
DEFAULT_TIMELINE_STEPS = 13  # the short, long and full game: the fit says nothing beyond them
MIN_PAYOUTS = 0.1
MAX_LOGIT_GAP = 25.0  # in the logit, so that no chance is rounded to 0 or 1 while the game goes on


@cache
def _load_weights() -> dict[str, dict[str, list[float]]]:
    fitted: dict[str, dict[str, list[float]]] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return fitted


class WinModel:
    """A seat's logit is the weighted sum of its `seat_features`, over a spread whose log is that of the
    `time_features`.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._steps = len(evaluator.timeline) - 1
        # What a usual card pays, so that a box with larger sums has more luck in proportion.
        self._unit = max(fmean(evaluator.city_profits.values()), evaluator.rules.treasure / 2, 1) * evaluator.volatility
        self._teams = [min({seat, *partners}) for seat, partners in enumerate(evaluator.partners)]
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
        profit = sum([evaluator.income(owned)[0] for owned in view.realms]) / (evaluator.players * unit)
        discount = (1 + payouts) ** -0.5
        nearness = 1 / max(self._steps - time, 1)  # cities change hands in time
        return [
            (
                score / unit,
                future / unit * discount,
                rate / 100 * payouts * profit * discount * evaluator.coin_value[seat],
                profit if seat == leader else 0.0,
                profit * nearness if score == top else 0.0,
            )
            for seat, (score, future, rate) in enumerate(zip(scores, futures, view.tax, strict=True))
        ]

    def predict(self, view: View, edges: Sequence[float] | None = None) -> list[float]:
        """Partners have their team's chance, and rivals who finish level share the win.

        `edges` are the coins that better play will yet bring each seat.
        """
        teams = self._teams
        if view.phase == "over":
            winners = {teams[seat] for seat in view.winners}
            return [(team in winners) / len(winners) for team in teams]
        sums = [sum(map(mul, self._seat_weights, terms)) for terms in self.seat_features(view)]
        if edges:
            sums = [own + edge / self._unit for own, edge in zip(sums, edges, strict=True)]
        by_team: dict[int, float] = {}
        for team, own in zip(teams, sums, strict=True):
            by_team[team] = by_team.get(team, 0.0) + own / teams.count(team)
        top = max(by_team.values())
        spread = self._spreads[view.time]
        odds = {team: exp(max((own - top) / spread, -MAX_LOGIT_GAP)) for team, own in by_team.items()}
        total = sum(odds.values())
        return [odds[team] / total for team in teams]
