"""The ladder's own rivals. Each knows one thing more than the last, and is the answer to the rung before its own."""

from __future__ import annotations

from typing import Any

from ..engine.moves import Move
from ..engine.view import View


def miser(view: View) -> Move:
    """Never raises, plays its highest card, and takes the first target."""
    moves: list[Any] = view.legal_moves()
    if view.phase != "bid":
        return view.legal_moves()[0]
    highest: Move = max((move for move in moves if not move.points), key=lambda move: move.value)
    return highest


def follower(view: View) -> Move:
    """When it does not lead, it plays the lowest of the cards that give it the best chance."""
    if view.phase != "bid" or not view.trick:
        return miser(view)
    free: list[Any] = [option for option in view.options() if not option.price]
    thriftiest: Move = max(free, key=lambda option: (option.chance, -option.move.value)).move
    return thriftiest


def marksman(view: View) -> Move:
    """Aims at what brings most on average."""
    if view.phase == "bid":
        return follower(view)
    return max(view.options(), key=lambda option: (option.chance or 0) * (option.gain or 0)).move
