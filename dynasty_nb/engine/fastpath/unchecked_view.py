"""A view that reads a game's own state, and a loop that plays from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter

from ..game import Game
from ..moves import Move
from ..phases import PHASE_HANDLERS
from ..view import View

get_legal_moves: Callable[[View], tuple[Move, ...]] = attrgetter("_state.legal")


class UncheckedView(View):
    """The view of the seat to move. It copies nothing, and so changes with the game.

    It hides nothing either. Only our own bots get one, and they call `as_real_view` before they try anything out.
    """

    __slots__ = ()

    def __init__(self, game: Game) -> None:
        self._state = game._state
        self.seat = game.to_move

    def play_out(self, choosers: Sequence[Callable[[View], Move | str]], last_trick: int) -> None:
        """Plays to the end, or until the action of `last_trick` is done. Only for a game that runs no user's code.

        Nothing is checked, so each seat's chooser must return one of the legal move objects.
        """
        state = self._state
        while (phase := state.phase) != "over" and (state.tricks < last_trick or phase == "target"):
            self.seat = state.to_move
            PHASE_HANDLERS[phase](state, choosers[state.to_move](self))


def as_real_view(view: View) -> View:
    """The same view, or for an unchecked one, a view that holds no other hand and no dice."""
    return View(view._state, view.seat) if type(view) is UncheckedView else view
