"""Places that the games can bear out: entrants who cannot be told apart share one."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

from ..statistics import ALPHA


class Tally(NamedTuple):
    """An entrant's `wins` in its `games`, and how many of those it played against each of its `rivals`."""

    wins: float
    games: int
    rivals: Mapping[str, int]


Group = list[str]


class _Judge:
    def __init__(self, tallies: Mapping[str, Tally]) -> None:
        self.tallies = tallies
        pairs = max(1, math.comb(len(tallies), 2))
        self.critical = NormalDist().inv_cdf(1 - ALPHA / 2 / pairs)

    def games(self, group: Group) -> int:
        return sum(self.tallies[name].games for name in group)

    def share(self, group: Group) -> float:
        return sum(self.tallies[name].wins for name in group) / max(1, self.games(group))

    def are_apart(self, one: Group, other: Group) -> bool:
        """A score test of equal shares. Those who meet take wins from each other, which widens chance gaps."""
        games, other_games, pooled = self.games(one), self.games(other), self.share([*one, *other])
        if not (games and other_games):
            return False
        meetings = sum(self.tallies[name].rivals.get(rival, 0) for name in one for rival in other)
        variance = pooled * (1 - pooled) * (1 / games + 1 / other_games)
        variance += 2 * meetings * pooled**2 / (games * other_games)
        return abs(self.share(one) - self.share(other)) > self.critical * math.sqrt(variance)


def _groups(judge: _Judge, habits: Mapping[str, Hashable]) -> list[Group]:
    """Those with the same habits count as one, unless their results say otherwise."""
    groups: list[Group] = []
    for name in judge.tallies:
        alike: Sequence[Group] = [group for group in groups if name in habits and habits.get(group[0]) == habits[name]]
        if twins := next((group for group in alike if not judge.are_apart(group, [name])), None):
            twins.append(name)
        else:
            groups.append([name])
    return groups


def places(tallies: Mapping[str, Tally], habits: Mapping[str, Hashable]) -> dict[str, int]:
    """From the top, each place takes in everyone down to the first who is clearly worse than its best."""
    judge, placed = _Judge(tallies), dict[str, int]()
    best: Group = []
    for group in sorted(_groups(judge, habits), key=lambda group: -judge.share(group)):
        if not best or judge.are_apart(best, group):
            best, place = group, len(placed) + 1
        placed |= dict.fromkeys(group, place)
    return placed
