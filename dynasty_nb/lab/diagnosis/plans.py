"""Plans that record what a diagnosis needs from each game, beyond the usual measures."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ...engine import BANK, DynastyError, Event, Game
from ...engine.events import coin_changes
from ..plan import Plan, Row


def _split_by_trick(events: list[Event]) -> Iterator[tuple[Event, list[Event]]]:
    """Each trick, and what its action led to. Raises belong to the next trick."""
    starts = [at for at, event in enumerate(events) if event.kind == "trick"]
    for start, end in pairwise([*starts, len(events)]):
        yield events[start], [event for event in events[start + 1 : end] if event.rule not in ("raise", "tie")]


class RecordingPlan(Plan):
    """A plan that also tallies, for each game, what every action did and what the bank paid for."""

    measures_in_full = True

    def extra_columns(self, game: Game, measured: Row) -> Row:
        """`cards` has a tally for each action, and `money` what the bank has paid out for each rule."""
        events = game.outcomes
        cards: dict[str, Counter[str]] = defaultdict(Counter)
        for number, (trick, effects) in enumerate(_split_by_trick(events), 1):
            is_dead = number in measured["idle_tricks"]
            is_late = 2 * number > game.tricks + 1
            cards[trick.plays[0].card.action]["led"] += 1
            assert trick.seat is not None
            direct = [event for event in effects if not (event.is_tax and event.other == trick.seat)]
            cards[str(trick.action)].update(
                won=1,
                coins=coin_changes(direct, len(game.seats))[trick.seat],
                cities=sum(event.kind == "capture" and event.seat == trick.seat for event in effects),
                dead=int(is_dead),
                won_late=int(is_late),
                dead_late=int(is_dead and is_late),
            )
        if "yarlyk" in cards:
            cards["yarlyk"]["coins"] += sum(event.amount for event in events if event.is_tax)
        money: Counter[str] = Counter()
        for event in events:
            if event.kind == "pay" and event.seat == BANK:
                money[event.rule] += event.amount
        return {
            "cards": dict(cards),
            "money": money,
            "raises": sum(event.amount for event in events if event.kind == "pay" and event.rule == "raise"),
        }


class PlayerCountPlan(Plan):
    """Plays with another number of players. If a rule fails with that number, the game's length is NaN."""

    def play_and_measure(self, number: int) -> Row:
        try:
            return super().play_and_measure(number)
        except DynastyError:
            return {"tricks": math.nan}
