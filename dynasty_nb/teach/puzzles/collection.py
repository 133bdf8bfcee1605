"""The puzzles that come with the package. `tools/mine_puzzles.py` finds and confirms them."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...engine import Edition, Game, Position
from .puzzle import Puzzle, find_legal_move

COLLECTION_PATH = Path(__file__).parent / "data" / "puzzles.json"
EDITIONS = {"short": Edition.short, "full": Edition.default}
SOLVER = 0


class StoredPuzzle(NamedTuple):
    """A puzzle as plain data: the `position` after a deal, and the `moves` and `dice` since, under the default rules.

    The `id` comes from those alone, so a player's progress holds when the collection is mined again.
    """

    id: str
    themes: list[str]
    difficulty: str
    edition: str
    position: dict[str, Any]
    moves: list[str]
    dice: list[int]
    alternative: str
    chances: dict[str, float]

    def to_game(self) -> Game:
        """The game in which it was found, with the solver to move."""
        rivals = len(self.position["hands"]) - 1
        names = ["You", *(f"Steady {number}" if rivals > 1 else "Steady" for number in range(1, rivals + 1))]
        game = Game(names, None, EDITIONS[self.edition](), self.id, dice=self.dice, setup=Position(**self.position))
        for move in self.moves:
            game.play(move)
        return game

    def to_puzzle(self) -> Puzzle:
        """What the solver is given."""
        view = self.to_game().view(SOLVER)
        solution = find_legal_move(view, max(self.chances, key=self.chances.__getitem__))
        alternative = find_legal_move(view, self.alternative)
        return Puzzle(self.id, view, solution, alternative, tuple(self.themes), self.difficulty, self.chances)


@cache
def load_collection() -> dict[str, StoredPuzzle]:
    """Every puzzle, by its id."""
    return {entry["id"]: StoredPuzzle(**entry) for entry in json.loads(COLLECTION_PATH.read_bytes())}
