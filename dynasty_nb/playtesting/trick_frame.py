"""A game's tricks as a pandas frame."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from ..engine import Event, View
from ..engine.events import coin_changes
from ..match.seats import number_duplicates

_TRICK_COLUMNS = ("leader", "winner", "action")
_SEAT_COLUMNS = ("raises", "coins", "profit")


def _find_tricks(events: Sequence[Event], is_waiting: bool) -> list[tuple[Event, int]]:
    """Each trick whose action is over, and the number of events up to the next deal or the next card that is led."""
    won = [at for at, event in enumerate(events) if event.kind == "trick"]
    tricks = []
    for start, limit in pairwise([*won, len(events)]):
        later = (at for at in range(start, limit) if events[at].kind == "deal" or events[at].counted is not None)
        end = next(later, limit)
        if end < len(events) or not is_waiting:
            tricks.append((events[start], end))
    return tricks


def _take_back_cities(owners: dict[str, int], events: Sequence[Event]) -> None:
    for event in reversed(events):
        if event.city and event.kind != "fail":
            earlier = event.other if event.kind == "capture" else event.seat
            if earlier is None:
                del owners[event.city]
            else:
                owners[event.city] = earlier


def make_trick_frame(view: View) -> pd.DataFrame:
    """Does the work of `Game.to_frame`. It goes back from the position now, so it runs no rule again."""
    names = number_duplicates(view.names)
    events = view.events
    coins = list(view.coins)
    owners = view.owners
    first = view.tricks - sum(event.kind == "trick" for event in events) + 1  # a game may continue another
    rows = []
    for trick, end in reversed(_find_tricks(events, is_waiting=view.question is not None)):
        assert trick.seat is not None and trick.other is not None
        coins = [held - gain for held, gain in zip(coins, coin_changes(events[end:], len(names)), strict=True)]
        _take_back_cities(owners, events[end:])
        del events[end:]
        raises = {play.seat: play.move.points for play in trick.plays}
        profits = [view.income_of(city for city in owners if owners[city] == seat).profit for seat in view.seats]
        by_seat = [*(raises[seat] for seat in view.seats), *coins, *profits]
        rows.append([names[trick.other], names[trick.seat], str(trick.action), *by_seat])
    columns = [*((name, "") for name in _TRICK_COLUMNS), *((name, who) for name in _SEAT_COLUMNS for who in names)]
    index = pd.RangeIndex(first, first + len(rows), name="trick")
    return pd.DataFrame(rows[::-1], index=index, columns=pd.MultiIndex.from_tuples(columns))
