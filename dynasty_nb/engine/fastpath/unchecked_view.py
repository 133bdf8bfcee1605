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

    It hides nothing either. Only our own bots get one, and only while no secret has been dealt, since any rule may read
    those. A rule can reach a hand or a sealed answer only in a trial, and a trial starts from `as_real_view`.
    """

    __slots__ = ()

    def __init__(self, game: Game) -> None:
        self._state = game._state
        self.seat = game.to_move

    def for_seat(self, seat: int) -> View:
        """Itself, as the view of this seat; or a real view once a secret has been dealt."""
        self.seat = seat
        return View(self._state, seat) if self._state.secrets else self

    def play_out(self, choosers: Sequence[Callable[[View], Move | str]], last_trick: int) -> None:
        """Plays to the end, or until the action of `last_trick` is done, a rule asks a question or a secret is dealt.

        Nothing is checked or taken back, so the game must run no user's code, and each seat's chooser must return one
        of the legal move objects.
        """
        state = self._state
        while (phase := state.phase) != "over" and (state.tricks < last_trick or phase == "target"):
            if state.secrets or (phase == "target" and state.question and state.question.asked):
                return
            self.seat = state.to_move
            PHASE_HANDLERS[phase](state, choosers[state.to_move](self))


def is_rule_asking(view: View) -> bool:
    """Whether the move that is due answers a question of a user's rule."""
    question = view._state.question
    return question is not None and question.asked is not None


def as_real_view(view: View) -> View:
    """The same view, or for an unchecked one, a view that holds no other hand and no dice."""
    return View(view._state, view.seat) if type(view) is UncheckedView else view
