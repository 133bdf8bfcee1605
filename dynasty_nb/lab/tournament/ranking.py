"""Assigns places. Entrants get different places only if the difference between them is statistically significant."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import chain, pairwise
from statistics import NormalDist
from typing import NamedTuple

from ..statistics import ALPHA, PRIOR_GAMES


class Tally(NamedTuple):
    """For each table that an entrant sat at, by the table's number: its share of the win in each game there."""

    matchups: Mapping[int, list[float]]

    @property
    def wins(self) -> float:
        return math.fsum(chain(*self.matchups.values()))

    @property
    def games(self) -> int:
        return sum(map(len, self.matchups.values()))


Group = list[str]


def design_effect(tallies: Iterable[Tally]) -> float:
    """How many games are worth one independent game, given that the games at a table have the same opponents.

    It is the variance of wins between tables over the variance that independent games would have, and at least 1.
    """
    found = 0.0
    expected = 0.0
    freedom = 0
    largest = 1
    for tally in (tally for tally in tallies if tally.matchups):
        share = tally.wins / tally.games
        matchups = tally.matchups.values()
        found += sum((sum(wins) - share * len(wins)) ** 2 for wins in matchups)
        expected += share * (1 - share) * tally.games * (1 - 1 / len(matchups))
        freedom += len(matchups) - 1
        largest = max(largest, *map(len, matchups))
    measured = found / expected if expected else 1
    return max(1, (freedom * measured + PRIOR_GAMES * largest) / (freedom + PRIOR_GAMES))


class _ShareTest:
    def __init__(self, tallies: Mapping[str, Tally]) -> None:
        self.tallies = tallies
        self.design_effect = design_effect(tallies.values())
        self.totals = {name: (tally.wins, tally.games) for name, tally in tallies.items()}
        self.critical = NormalDist().inv_cdf(1 - ALPHA / max(2, len(tallies)))
        self.shared_games = cache(self._count_shared_games)

    def _count_shared_games(self, name: str, rival: str) -> int:
        rivals_tables = self.tallies[rival].matchups
        return sum(len(wins) for table, wins in self.tallies[name].matchups.items() if table in rivals_tables)

    def games(self, group: Group) -> int:
        return sum(self.totals[name][1] for name in group)

    def share(self, group: Group) -> float:
        return sum(self.totals[name][0] for name in group) / max(1, self.games(group))

    def z_score(self, one: Group, other: Group) -> float:
        """The z of a score test for equal shares. Games between the two add variance, as only one can win."""
        games = self.games(one)
        other_games = self.games(other)
        pooled = self.share([*one, *other])
        if not (games and other_games and pooled):
            return 0.0
        meetings = sum(self.shared_games(name, rival) for name in one for rival in other)
        variance = pooled * (1 - pooled) * (1 / games + 1 / other_games)
        variance += 2 * meetings * pooled**2 / games / other_games
        difference = abs(self.share(one) - self.share(other))
        return difference / math.sqrt(self.design_effect * variance) if difference else 0.0

    def is_boundary_significant(self, above: list[Group], below: list[Group]) -> bool:
        """Whether each of the two entrants next to the boundary differs from the whole place on the other side."""
        return min(self.z_score(above[-1], [*chain(*below)]), self.z_score([*chain(*above)], below[0])) > self.critical


def _group_identical_bots(test: _ShareTest, fingerprints: Mapping[str, Hashable]) -> list[Group]:
    """Groups the bots that made the same moves in the test games, unless their results differ significantly."""
    groups: list[Group] = []
    critical = NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, math.comb(len(test.tallies), 2)))
    for name in test.tallies:
        alike = [group for group in groups if name in fingerprints and fingerprints.get(group[0]) == fingerprints[name]]
        if same := next((group for group in alike if test.z_score(group, [name]) <= critical), None):
            same.append(name)
        else:
            groups.append([name])
    return groups


def are_all_close(tallies: Mapping[str, Tally]) -> bool:
    """Whether not even the best and the worst can be told apart."""
    test = _ShareTest(tallies)
    order = sorted(([name] for name in tallies), key=test.share)
    return not order or test.z_score(order[0], order[-1]) <= test.critical


def assign_places(tallies: Mapping[str, Tally], fingerprints: Mapping[str, Hashable]) -> dict[str, int]:
    """Starts with a place for each entrant, and merges the closest neighbours until every boundary is significant."""
    test = _ShareTest(tallies)
    placed = dict[str, int]()
    groups = _group_identical_bots(test, fingerprints)
    tiers = [[group] for group in sorted(groups, key=test.share, reverse=True)]
    while unclear := [
        (test.z_score([*chain(*above)], [*chain(*below)]), at)
        for at, (above, below) in enumerate(pairwise(tiers))
        if not test.is_boundary_significant(above, below)
    ]:
        at = min(unclear)[1]
        tiers[at : at + 2] = [tiers[at] + tiers[at + 1]]
    for tier in tiers:
        placed |= dict.fromkeys(chain(*tier), len(placed) + 1)
    return placed
