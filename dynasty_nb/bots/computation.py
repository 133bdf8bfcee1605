"""Long thinking as a generator that pauses often, so that it can share an event loop and needs no thread."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import TypeVar

from ..engine.errors import checked_type, error
from ..engine.moves import Move
from ..engine.view import View

Outcome = TypeVar("Outcome")
# It yields every few milliseconds, and returns its outcome. One that waits for something yields the seconds to rest.
Thought = Generator[float | None, None, Outcome]


def finish(thought: Thought[Outcome]) -> Outcome:
    """Thinks to the end with no pause."""
    try:
        while True:
            next(thought)
    except StopIteration as done:
        outcome: Outcome = done.value
        return outcome


def require_turn(view: View) -> int:
    """The view's seat, which must be the one to move."""
    if not isinstance(view, View):
        checked_type(view, "view", View, "game.view(game.to_move)")
    seat = view.to_move
    if seat is None or seat != view.seat:
        raise error("not_your_turn")
    return seat


class Thinker(ABC):
    """A bot that takes long enough over a move to do it in slices."""

    @abstractmethod
    def think(self, view: View) -> Thought[Move]:
        """Finds the move that `choose` gives, pausing on the way."""

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        return finish(self.think(view))
