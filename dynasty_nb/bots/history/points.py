"""The moments between a game's tricks. They are read from its log, so no rule runs again."""

from __future__ import annotations

from typing import NamedTuple

from ...engine.events import coin_changes
from ...engine.public_state import PublicState


class HistoryPoint(NamedTuple):
    """Everyone's `coins` after so many `tricks`, `moves` and `events` of the log."""

    tricks: int
    moves: int
    events: int
    coins: tuple[int, ...]


def list_points(game: PublicState, move_count: int) -> list[HistoryPoint]:
    """A point before the first trick and one after each trick that is over. `move_count` is `len(game.moves)`."""
    events = game.events
    now = HistoryPoint(game.tricks, move_count, len(events), game.coins)
    points = [now] if game.over or (game.phase == "bid" and not game.trick) else []
    tricks, moves, _, coins = now
    for at in reversed(range(len(events))):
        event = events[at]
        tricks -= event.kind == "trick"
        moves -= event.kind == "move"
        if moves < 0:  # a sampled game's log has moves from before its start
            break
        if event.kind == "pay":
            coins = tuple(held - gain for held, gain in zip(coins, coin_changes([event], len(coins)), strict=True))
        elif event.rule == "lead":
            points.append(HistoryPoint(tricks, moves, at, coins))
    return points[::-1] or [now]
