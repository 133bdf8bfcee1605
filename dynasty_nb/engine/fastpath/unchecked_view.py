"""A view that follows its game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from ..game import Game
from ..phases import PHASE_HANDLERS
from ..view import View

get_legal_moves: Callable[[View], tuple[Any, ...]] = attrgetter("_state.legal")


class UncheckedView(View):
    """The view of whoever is to move, which follows the game and copies nothing.

    Nothing is taken out of it, so it is only for our own bots, and only where they imagine no cards or dice.
    """

    __slots__ = ()

    def __init__(self, game: Game) -> None:
        self._state = game._state
        self.seat = game.to_move
        self.names = game.names

    def play_out(self, choosers: Sequence[Callable[[View], Any]], last_trick: int) -> None:
        """Plays on to the end, or until that trick's action is done. Only for a game that runs no user's code.

        Nothing is checked, so each seat's chooser must return one of the very moves that are on offer.
        """
        state = self._state
        while (phase := state.phase) != "over" and (state.tricks < last_trick or phase == "target"):
            self.seat = seat = state.to_move
            PHASE_HANDLERS[phase](state, choosers[seat](self))
