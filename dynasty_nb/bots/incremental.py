"""Long computations as generators that pause often, so that they can run on an event loop without a thread."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import TypeVar

from ..engine import Move, View, error
from ..engine.errors import check_type

ResultT = TypeVar("ResultT")
# It yields every few milliseconds, and returns its result. If it is waiting, it yields the seconds to sleep.
Computation = Generator[float | None, None, ResultT]


def run_to_completion(computation: Computation[ResultT]) -> ResultT:
    """Runs a computation without pausing, and returns its result."""
    try:
        while True:
            next(computation)
    except StopIteration as done:
        outcome: ResultT = done.value
        return outcome


def require_turn(view: View) -> int:
    """The view's seat, which must be the one to move."""
    if not isinstance(view, View):
        check_type(view, "view", View, "game.view(game.to_move)")
    seat = view.to_move
    if seat is None or seat != view.seat:
        raise error("not_your_turn")
    return seat


class IncrementalBot(ABC):
    """A slow bot, whose move can be computed a few milliseconds at a time."""

    @abstractmethod
    def compute_move(self, view: View) -> Computation[Move]:
        """Finds the move that `choose` gives, pausing on the way."""

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        return run_to_completion(self.compute_move(view))
