"""The checks of a diagnosis. Each compares an estimate with a limit; the limits are our own judgement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ..measures import win_share
from ..statistics import Estimate
from .frames import DiagnosisFrames, estimate_win_share

MAX_DEAD_SHARE = 0.5  # of the tricks that are won for a card
MAX_SOURCE_SHARE = 0.5  # of all that the bank pays
MAX_CITY_ADVANTAGE = 0.1  # in the share of wins, above or below a fair share
MAX_SEAT_ADVANTAGE = 0.05
MAX_LEADER_ADVANTAGE = 0.5  # of the way from a fair share to certainty, at mid-game
MAX_UNFINISHED_SHARE = 0.02
MAX_MEAN_TRICKS = 150


class Check(NamedTuple):
    """A figure to judge: there is a fault if the `estimate` is past the `limit`, in the direction of `worst`."""

    kind: str
    subject: str
    estimate: Estimate
    limit: float
    worst: float  # the figure at its very worst


def _iter_checks(diagnosis: DiagnosisFrames, games: pd.DataFrame, alpha: float) -> Iterator[Check]:
    fair = 1 / diagnosis.players
    for card, *dead in diagnosis.cards[["dead", "low", "high"]].itertuples():
        yield Check("dead_card", card, (*dead,), MAX_DEAD_SHARE, 1)
    for card, early, *late in diagnosis.late_cards.itertuples():
        if diagnosis.cards["low"][card] <= MAX_DEAD_SHARE and not early > MAX_DEAD_SHARE:  # or it is dead throughout
            yield Check("dies_late", card, (*late,), MAX_DEAD_SHARE, 1)
    for source, *share in diagnosis.money[["share", "low", "high"]][:1].itertuples():
        yield Check("one_source", source, (*share,), MAX_SOURCE_SHARE, 1)
    for city, wins, low, high in diagnosis.cities[["wins", "low", "high"]].itertuples():
        may_be_strong = high > fair + MAX_CITY_ADVANTAGE
        may_be_weak = low < fair - MAX_CITY_ADVANTAGE
        if wins >= fair if may_be_strong == may_be_weak else may_be_strong:
            yield Check("strong_city", city, (wins, low, high), fair + MAX_CITY_ADVANTAGE, 1)
        else:
            yield Check("weak_city", city, (wins, low, high), fair - MAX_CITY_ADVANTAGE, 0)
    for seat in range(diagnosis.players):
        share = estimate_win_share((win_share(winners, seat) for winners in games["winners"]), alpha)
        yield Check("strong_seat", str(seat + 1), share, diagnosis.fair_seat_shares[seat] + MAX_SEAT_ADVANTAGE, 1)
    for style, *share in diagnosis.styles.itertuples():
        yield Check("style", style, (*share,), fair, 1)
    even = diagnosis.fair_team_share
    yield Check("runaway", "", (*diagnosis.leader.loc[0.5],), even + MAX_LEADER_ADVANTAGE * (1 - even), 1)
    yield Check("unfinished", "", estimate_win_share(games["unfinished"], alpha), MAX_UNFINISHED_SHARE, 1)
    yield Check("drags", "", (*diagnosis.length.loc[diagnosis.players],), MAX_MEAN_TRICKS, 2 * MAX_MEAN_TRICKS)


def findings_frame(diagnosis: DiagnosisFrames, games: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """A row for each check: faults, then doubts, then the rest, each group by severity."""
    rows = []
    for kind, subject, (value, low, high), limit, worst in _iter_checks(diagnosis, games, alpha):
        severity, *ends = ((figure - limit) / (worst - limit) for figure in (value, low, high))
        verdict = "fault" if all(end > 0 for end in ends) else "fine" if all(end <= 0 for end in ends) else "doubt"
        rows.append((kind, subject, value, low, high, limit, verdict, severity))
    frame = pd.DataFrame(rows, columns=["kind", "subject", "value", "low", "high", "limit", "verdict", "severity"])
    frame = frame.dropna(subset="value").assign(rank=frame["verdict"].map(["fine", "doubt", "fault"].index))
    ordered = frame.sort_values(["rank", "severity"], ascending=False, kind="stable")
    return ordered.drop(columns="rank").set_index(["kind", "subject"])


def likely_faults(doubts: pd.DataFrame) -> pd.DataFrame:
    """Uncertain checks that exceed the limit by over a quarter of their interval. A smaller excess is often chance."""
    is_far = (doubts["value"] - doubts["limit"]).abs() > (doubts["high"] - doubts["low"]) / 4
    return doubts[is_far & (doubts["severity"] > 0)]
