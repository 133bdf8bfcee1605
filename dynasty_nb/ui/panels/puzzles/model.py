"""The state of the puzzles."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine import Move
from ....teach.puzzles.puzzle import Puzzle
from ....teach.puzzles.puzzle_queue import PuzzleQueue
from ....workspace.puzzle_progress import PuzzleRecord


@dataclass
class Attempt:
    """A puzzle on the screen, and the `answer` that is being shown, if any."""

    puzzle: Puzzle
    answer: Move | None = None
    is_hinted: bool = False
    is_missed: bool = False  # there has been a wrong answer, or the solution has been asked for
    shows_solution: bool = False


@dataclass
class PuzzlesModel:
    """The `attempt` is None before the first puzzle, and when none is left."""

    queue: PuzzleQueue = field(default_factory=PuzzleQueue)
    attempt: Attempt | None = None
    with_solved: bool = False  # the player is going through solved puzzles again
    unsaved: PuzzleRecord = field(default_factory=PuzzleRecord)  # results from while the file could not be written
