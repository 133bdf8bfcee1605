"""One puzzle."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...engine import Move, View


@dataclass(frozen=True)
class Puzzle:
    """A position as its solver sees it, with the best move. It holds no hidden card.

    `alternative` is a natural move that is worse: in a player's own mistake, the one that they made. A puzzle of the
    collection has a `difficulty`, and the chance to win the game after each legal move in `chances`.
    """

    id: str
    view: View
    solution: Move
    alternative: Move
    themes: tuple[str, ...]
    difficulty: str | None = None
    chances: Mapping[str, float] = field(default_factory=dict)

    @property
    def is_own_mistake(self) -> bool:
        """Whether it comes from a game of the player's."""
        return self.difficulty is None


def find_legal_move(view: View, notation: str) -> Move:
    """The move that a stored text stands for."""
    moves = view.legal_moves()
    return moves[moves.index(notation)]  # type: ignore[arg-type]
