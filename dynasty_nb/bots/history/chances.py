"""Everyone's chance to win after each trick, and the turning points."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ...engine import Event, Game, Move
from ...engine.moves import Secret
from ..incremental import Computation
from ..win_probability import compute_win_chances, is_calibrated
from .causes import Cause, find_cause
from .points import HistoryPoint, list_points

MAX_TURNING_POINTS = 3
MIN_SWING = 0.1  # a trick that changes no chance by this much is no turning point
_PRIVATE_KINDS = ("give", "draw", "discard", "secret")


class TurningPoint(NamedTuple):
    """A `trick` that took the `seat`'s chance from `before` to `after`, mostly by one `cause`.

    `events` are the trick's, as an onlooker saw them, and `decision` is the one among them that the cause names, if
    any. The `alternative` is the move that it was compared with, and its `advantage` is what it added to its player's
    chance. The moment to look at is after `moves` moves: just before that decision, or else at the end of the trick.
    """

    trick: int
    seat: int
    before: float
    after: float
    cause: Cause
    moves: int
    events: Sequence[Event]
    decision: Event | None
    alternative: Move | None
    advantage: float


class GameHistory(NamedTuple):
    """A game's `points`, and for each the `chances` by seat; none until they are computed. It holds no secret."""

    points: Sequence[HistoryPoint]
    chances: Sequence[Sequence[float]] = ()
    turning_points: Sequence[TurningPoint] = ()
    is_estimate: bool = False


def _count_open_moves(game: Game) -> int:
    """How many of the first moves were made with no card or secret that is still hidden.

    The cause of a change depends on what the players held, so naming it for a later trick would tell of their hands.
    """
    if game.over:
        return len(game.moves)
    events = game.events
    if any(event.kind in _PRIVATE_KINDS or isinstance(event.detail, Secret) for event in events):
        return 0
    this_hand = takewhile(lambda event: event.kind != "deal", reversed(events))
    return len(game.moves) - sum(event.kind == "move" for event in this_hand)


def _swing(before: Sequence[float], after: Sequence[float]) -> float:
    return max(abs(now - earlier) for earlier, now in zip(before, after, strict=True))


def _explain_trick(game: Game, history: GameHistory, at: int) -> Computation[TurningPoint]:
    """The turning point of the trick that ends at the point with this index."""
    start, end = history.points[at - 1 : at + 1]
    before, after = history.chances[at - 1 : at + 1]
    events = game.events[start.events : end.events]
    winner = next(event.seat for event in events if event.kind == "trick")
    assert winner is not None
    changes = [now - earlier for earlier, now in zip(before, after, strict=True)]
    seat = max(game.seats, key=lambda seat: (round(abs(changes[seat]), 6), seat == winner))
    moves = game.moves[start.moves : end.moves]
    start_game = game.after(start.moves)
    cause, index, alternative, advantage = yield from find_cause(start_game, moves, winner, seat, changes[seat])
    decision = None if index is None else [event for event in events if event.kind == "move"][index]
    moment = end.moves if index is None else start.moves + index
    return TurningPoint(
        end.tricks, seat, before[seat], after[seat], cause, moment, events, decision, alternative, advantage
    )


def compute_history(game: Game) -> Computation[GameHistory]:
    """The game's history, with chances from an onlooker's view. The game must not change while this runs."""
    moves = game.moves
    points = list_points(game, len(moves))
    replay = game.after(0)
    played = 0
    chances = []
    for point in points:
        for move in moves[played : point.moves]:
            replay.play(move)
        played = point.moves
        chances.append((yield from compute_win_chances(replay.public_view())))
        yield None
    history = GameHistory(points, chances, is_estimate=not is_calibrated(game.public_view()))
    limit = _count_open_moves(game)
    swings = {at: _swing(*chances[at - 1 : at + 1]) for at in range(1, len(points)) if points[at].moves <= limit}
    largest = sorted(swings, key=swings.__getitem__, reverse=True)[:MAX_TURNING_POINTS]
    turning_points = []
    for at in sorted(largest):
        if swings[at] >= MIN_SWING:
            turning_points.append((yield from _explain_trick(game, history, at)))
    return history._replace(turning_points=turning_points)
