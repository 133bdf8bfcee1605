"""The moves that each exercise of the bot lesson asks for. Each builds on the previous exercise."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ...engine import Game, Move, View
from ...engine.rules import MARKETS

TASK_PARTS = ("highest", "thrifty", "aimed", "weighed")  # what the exercises ask for, in their order


class ExpectedMoves(NamedTuple):
    """The `moves` that are right in a position, by one of the `TASK_PARTS`."""

    part: str
    moves: Sequence[Move]


Task = Callable[[View], ExpectedMoves]


def _best_moves(part: str, options: Sequence[Any], key: Callable[[Any], Any]) -> ExpectedMoves:
    keys = [key(option) for option in options]
    top = max(keys)
    return ExpectedMoves(part, [option.move for option, own in zip(options, keys, strict=True) if own == top])


def miser_moves(view: View) -> ExpectedMoves:
    """The highest card, unraised. Any target will do."""
    if view.phase != "bid":
        return ExpectedMoves("highest", view.legal_moves())
    return _best_moves(
        "highest", [option for option in view.options() if not option.price], lambda option: option.move.value
    )


def follower_moves(view: View) -> ExpectedMoves:
    """When it does not lead, the lowest of the unraised cards with the best chance."""
    if view.phase != "bid" or not view.trick:
        return miser_moves(view)
    free = [option for option in view.options() if not option.price]
    return _best_moves("thrifty", free, lambda option: (option.chance, -option.move.value))


def marksman_moves(view: View) -> ExpectedMoves:
    """The target that brings most on average."""
    if view.phase == "bid":
        return follower_moves(view)
    return _best_moves("aimed", view.options(), lambda option: (option.odds or 0) * (option.gain or 0))


def action_worth(view: View, action: str) -> int:
    """The lesson's rough guess at what an action brings."""
    if action in ("merchant", *MARKETS):
        assert view.seat is not None
        return view.profit(view.seat)
    if action in ("city", "key"):
        return 20 * (len(view.timeline) - 1 - view.time)
    if action == "campaign":
        return 150 if view.battles else 0
    return 100 if action == "treasure" else 50


def buyer_moves(view: View) -> ExpectedMoves:
    """When it does not lead, the lowest of the cards whose expected worth most exceeds their price."""
    if view.phase != "bid" or not view.trick:
        return marksman_moves(view)
    return _best_moves(
        "weighed",
        view.options(),
        lambda option: (option.odds * action_worth(view, option.stake) - option.price, -option.move.value),
    )


def find_deviations(game: Game, seat: int, task: Task) -> Iterator[tuple[int, ExpectedMoves]]:
    """For each of the seat's moves that the task does not allow: its index in the game, and the expected moves."""
    replay = game.after(0)
    for number, move in enumerate(game.moves):
        if replay.to_move == seat and move not in (expected := task(replay.view(seat))).moves:
            yield number, expected
        replay.play(move)
