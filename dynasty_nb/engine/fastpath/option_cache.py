"""Reuses the options of bids and raises across positions."""

from __future__ import annotations

from functools import lru_cache

from .. import tricks
from ..config import GameConfig
from ..moves import Move
from ..options import Option, target_options, trick_options
from ..state import State


@lru_cache(maxsize=5000)
def _known_options(config: GameConfig, situation: object) -> dict[Move, Option]:
    """Starts empty, and is filled by the caller."""
    return {}


def list_cached_options(state: State) -> list[Option]:
    """The same as `options.list_options`, for a game that `has_plain_options`."""
    legal = state.legal
    situation: object = None  # all that an option depends on, apart from its move
    if state.phase == "raise":
        at = tricks.place_in_trick(state, state.to_move)
        situation = (state.trick[0].card, state.trick[at], tricks.best_rival_strength(state.strengths, at))
    elif state.phase != "bid":
        return target_options(state)
    elif state.trick:
        situation = (state.trick[0].card, tricks.best_strength(state.strengths))
    known = _known_options(state.config, situation)
    try:
        return [*map(known.__getitem__, legal)]
    except KeyError:
        for option in trick_options(state, [move for move in legal if move not in known]):
            known[option.move] = option
        return [known[move] for move in legal]
