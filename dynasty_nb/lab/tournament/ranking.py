"""Places that the games can bear out: a line is drawn only where it is clear who belongs on which side of it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import chain, pairwise
from statistics import NormalDist
from typing import NamedTuple

from ..statistics import ALPHA, IMAGINED_GAMES


class Tally(NamedTuple):
    """For each table that an entrant sat at, by the table's number: its share of the win in each game there."""

    tables: Mapping[int, list[float]]

    @property
    def wins(self) -> float:
        return math.fsum(chain(*self.tables.values()))

    @property
    def games(self) -> int:
        return sum(map(len, self.tables.values()))


Group = list[str]


def design_effect(tallies: Iterable[Tally]) -> float:
    """How many games tell as much as one independent game would, since a table's games have the same rivals.

    It is the spread of wins between tables over the spread that independent games would have, and at least 1.
    """
    found, expected, freedom, largest = 0.0, 0.0, 0, 1
    for tally in (tally for tally in tallies if tally.tables):
        share, tables = tally.wins / tally.games, tally.tables.values()
        found += sum((sum(wins) - share * len(wins)) ** 2 for wins in tables)
        expected += share * (1 - share) * tally.games * (1 - 1 / len(tables))
        freedom += len(tables) - 1
        largest = max(largest, *map(len, tables))
    measured = found / expected if expected else 1
    return max(1, (freedom * measured + IMAGINED_GAMES * largest) / (freedom + IMAGINED_GAMES))


class _Judge:
    def __init__(self, tallies: Mapping[str, Tally]) -> None:
        self.tallies, self.design_effect = tallies, design_effect(tallies.values())
        self.totals = {name: (tally.wins, tally.games) for name, tally in tallies.items()}
        self.critical = NormalDist().inv_cdf(1 - ALPHA / max(2, len(tallies)))
        self.meetings = cache(self._meetings)

    def _meetings(self, name: str, rival: str) -> int:
        return sum(
            len(wins) for table, wins in self.tallies[name].tables.items() if table in self.tallies[rival].tables
        )

    def games(self, group: Group) -> int:
        return sum(self.totals[name][1] for name in group)

    def share(self, group: Group) -> float:
        return sum(self.totals[name][0] for name in group) / max(1, self.games(group))

    def gap(self, one: Group, other: Group) -> float:
        """A score test's z for equal shares. Those who meet take wins from each other, which widens chance gaps."""
        games, other_games, pooled = self.games(one), self.games(other), self.share([*one, *other])
        if not (games and other_games and pooled):
            return 0.0
        meetings = sum(self.meetings(name, rival) for name in one for rival in other)
        variance = (
            pooled * (1 - pooled) * (1 / games + 1 / other_games) + 2 * meetings * pooled**2 / games / other_games
        )
        difference = abs(self.share(one) - self.share(other))
        return difference / math.sqrt(self.design_effect * variance) if difference else 0.0

    def is_line_clear(self, above: list[Group], below: list[Group]) -> bool:
        """Whether the two who are next to the line each differ from the whole place across it."""
        return min(self.gap(above[-1], [*chain(*below)]), self.gap([*chain(*above)], below[0])) > self.critical


def _groups(judge: _Judge, habits: Mapping[str, Hashable]) -> list[Group]:
    """Those with the same habits count as one, unless their results say otherwise."""
    groups: list[Group] = []
    critical = NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, math.comb(len(judge.tallies), 2)))
    for name in judge.tallies:
        alike = [group for group in groups if name in habits and habits.get(group[0]) == habits[name]]
        if twins := next((group for group in alike if judge.gap(group, [name]) <= critical), None):
            twins.append(name)
        else:
            groups.append([name])
    return groups


def are_all_close(tallies: Mapping[str, Tally]) -> bool:
    """Whether not even the best and the worst can be told apart."""
    judge = _Judge(tallies)
    order = sorted(([name] for name in tallies), key=judge.share)
    return not order or judge.gap(order[0], order[-1]) <= judge.critical


def places(tallies: Mapping[str, Tally], habits: Mapping[str, Hashable]) -> dict[str, int]:
    """Each starts with a place of its own. Then, while any line is unclear, the closest such neighbours are joined."""
    judge, placed = _Judge(tallies), dict[str, int]()
    tiers = [[group] for group in sorted(_groups(judge, habits), key=lambda group: -judge.share(group))]
    while unclear := [
        (judge.gap([*chain(*above)], [*chain(*below)]), at)
        for at, (above, below) in enumerate(pairwise(tiers))
        if not judge.is_line_clear(above, below)
    ]:
        at = min(unclear)[1]
        tiers[at : at + 2] = [tiers[at] + tiers[at + 1]]
    for tier in tiers:
        placed |= dict.fromkeys(chain(*tier), len(placed) + 1)
    return placed
