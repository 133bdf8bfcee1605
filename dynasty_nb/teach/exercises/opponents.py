"""The ladder's opponents. Each is the solution of one exercise, and the opponent in the next."""

from __future__ import annotations

from ...engine import Move, View
from . import expected_moves


def miser(view: View) -> Move:
    """Never raises, plays its highest card, and takes the first target."""
    return expected_moves.miser_moves(view).moves[0]


def follower(view: View) -> Move:
    """When it does not lead, it plays the lowest of the cards that give it the best chance."""
    return expected_moves.follower_moves(view).moves[0]


def marksman(view: View) -> Move:
    """Aims at what brings most on average."""
    return expected_moves.marksman_moves(view).moves[0]
