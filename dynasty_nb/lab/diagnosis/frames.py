"""Computes the tables of a diagnosis from its games. Each estimate has an interval at the level `alpha`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from ..measures import TIME_INTERVALS, win_share
from ..plan import Plan
from ..statistics import ALPHA, Estimate, measure_interval, wilson_interval

OTHER_CHECKS = 12  # an upper bound on the checks other than those for cards, cities and seats
LENGTH_QUANTILES = {"shortest": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "longest": 1}
Key = TypeVar("Key")


def estimate_win_share(wins: Iterable[float], alpha: float) -> Estimate:
    """Games that nobody has won are left out."""
    known = [win for win in wins if not math.isnan(win)]
    low, high = wilson_interval(min(sum(known), len(known)), len(known), alpha)
    return sum(known) / len(known) if known else math.nan, low, high


def _estimate_ratio(parts: ArrayLike, wholes: ArrayLike, alpha: float) -> Estimate:
    """The ratio of two sums over games. Games count as independent samples, and the tricks within one do not."""
    parts = np.asarray(parts, float)
    wholes = np.asarray(wholes, float)
    if not wholes.any():
        return math.nan, math.nan, math.nan
    ratio = parts.sum() / wholes.sum()
    games = np.count_nonzero(wholes)
    error = math.sqrt(((parts - ratio * wholes) ** 2).sum() + (wholes.sum() / games) ** 2) / wholes.sum()
    half = special.stdtrit(games - 1, 1 - alpha / 2) * error
    return ratio, ratio - half, ratio + half


def _estimate_share(parts: ArrayLike, wholes: ArrayLike, alpha: float) -> Estimate:
    share, low, high = _estimate_ratio(parts, wholes, alpha)
    if np.count_nonzero(wholes) == 1:
        return share, 0.0, 1.0
    return share, max(low, 0.0), min(high, 1.0)


def _make_frame(rows: Mapping[Key, Iterable[float]], index: str, *columns: str) -> pd.DataFrame:
    """Each row has the values of the `columns`, and then the ends of the last one's interval."""
    return pd.DataFrame(list(map(list, rows.values())), pd.Index(list(rows), name=index), [*columns, "low", "high"])


def cards_frame(games: pd.DataFrame, actions: Iterable[str], alpha: float) -> pd.DataFrame:
    """For each action: its share of leads, the coins and cities that a win brings, and how often it does nothing."""
    rows = {}
    for action in dict.fromkeys([*actions, *(action for cards in games["cards"] for action in cards)]):
        tallies = [cards.get(action, {}) for cards in games["cards"]]
        keys = ("led", "won", "coins", "cities", "dead")
        led, won, coins, cities, dead = ([tally.get(key, 0) for tally in tallies] for key in keys)
        gains = _estimate_ratio(coins, won, alpha)[0], _estimate_ratio(cities, won, alpha)[0]
        rows[action] = (_estimate_ratio(led, games["tricks"], alpha)[0], *gains, *_estimate_share(dead, won, alpha))
    return _make_frame(rows, "card", "led", "coins", "cities", "dead").sort_values("led", ascending=False)


def late_cards_frame(games: pd.DataFrame, actions: Iterable[str], alpha: float) -> pd.DataFrame:
    """For each action: how often it does nothing in the first half of a game's tricks, and in the second."""
    rows = {}
    for action in actions:
        tallies = [cards.get(action, {}) for cards in games["cards"]]
        keys = ("won", "dead", "won_late", "dead_late")
        won, dead, won_late, dead_late = (np.array([tally.get(key, 0) for tally in tallies]) for key in keys)
        early = _estimate_ratio(dead - dead_late, won - won_late, alpha)[0]
        rows[action] = (early, *_estimate_share(dead_late, won_late, alpha))
    return _make_frame(rows, "card", "dead_early", "dead_late")


def cities_frame(games: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """For each start city: the games in which it was picked, and the share of them that its player won."""
    shares: dict[str, list[float]] = {}
    for starts, winners in zip(games["starts"], games["winners"], strict=True):
        for seat, city in enumerate(starts):
            shares.setdefault(city, []).append(win_share(winners, seat))
    rows = {city: (len(wins), *estimate_win_share(wins, alpha)) for city, wins in shares.items()}
    return _make_frame(rows, "city", "games", "wins").sort_values("wins", ascending=False)


def money_frame(games: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """For each rule that the bank pays for: the mean coins in a game, and its share of all that the bank pays."""
    paid = pd.DataFrame(list(games["money"])).fillna(0)
    rows = {rule: (paid[rule].mean(), *_estimate_share(paid[rule], paid.sum(axis="columns"), alpha)) for rule in paid}
    return _make_frame(rows, "source", "coins", "share").sort_values("share", ascending=False)


def leader_frame(games: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """For each fraction of the game played: how often the player who was then ahead went on to win."""
    by_part = enumerate(zip(*games["leader_over_time"], strict=True))
    rows = {part / TIME_INTERVALS: estimate_win_share(wins, alpha) for part, wins in by_part}
    return _make_frame(rows, "played", "wins")


def length_frame(by_players: Mapping[int, pd.DataFrame], plan: Plan, alpha: float) -> pd.DataFrame:
    """For each number of players: the mean number of tricks in a game."""
    rows = {players: measure_interval("tricks", games, plan, alpha) for players, games in sorted(by_players.items())}
    return _make_frame(rows, "players", "tricks")


def spread_frame(by_players: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    """For each number of players: quantiles of the number of tricks in a game."""
    rows = {
        players: np.quantile(games["tricks"], list(LENGTH_QUANTILES.values()), method="inverted_cdf")
        for players, games in sorted(by_players.items())
    }
    return pd.DataFrame.from_dict(rows, "index", int, list(LENGTH_QUANTILES)).rename_axis("players")


def styles_frame(by_style: Mapping[str, pd.DataFrame], players: int, alpha: float) -> pd.DataFrame:
    """For each style of play: the share of its games that it won, recovered from the `skill` measure."""
    wins = {style: (games["skill"] + 1 / players).clip(0, 1) for style, games in by_style.items()}
    return _make_frame({style: estimate_win_share(each, alpha) for style, each in wins.items()}, "style", "wins")


class DiagnosisFrames:
    """The tables behind a diagnosis.

    `fair_seat_shares` has the share of wins that is fair for each seat, and `fair_team_share` that for a team.
    """

    def __init__(
        self, plan: Plan, games: pd.DataFrame, by_players: dict[int, pd.DataFrame], by_style: dict[str, pd.DataFrame]
    ) -> None:
        self.rules = plan.rules
        self.edition = plan.edition
        self.players = len(plan.bots)
        self.games = len(games)
        actions = dict.fromkeys(card.action for card in plan.new_game(0).deck)
        self._alpha = alpha = ALPHA / (2 * len(actions) + len(self.edition.cities) + self.players + OTHER_CHECKS)
        self.cards = cards_frame(games, actions, alpha)
        self.late_cards = late_cards_frame(games, self.cards.index, alpha)
        self.cities = cities_frame(games, alpha)
        self.money = money_frame(games, alpha)
        self.leader = leader_frame(games, alpha)
        self.length = length_frame(by_players | {self.players: games}, plan, alpha)
        self.spread = spread_frame(by_players | {self.players: games})
        self.tricks = games["tricks"]
        self.fair_seat_shares = np.mean(games["fair_shares"].tolist(), axis=0).tolist()
        self.fair_team_share = float((1 / games["sides"]).mean())
        self.styles = styles_frame(by_style, self.players, alpha)
