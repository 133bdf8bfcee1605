"""Which puzzle comes next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from ...engine import DynastyError, Extra, Seed
from ...engine.randomness import make_rng
from ...workspace.puzzle_progress import PuzzleRecord, ReviewedGame
from .collection import StoredPuzzle, load_collection
from .own_mistakes import open_mistake
from .puzzle import Puzzle
from .themes import DIFFICULTIES, THEMES

OWN_MISTAKES = "mistakes"  # stands in place of a theme
THEME_CHOICES = (*THEMES, OWN_MISTAKES)
RETURN_AFTER = 3  # a missed puzzle comes back after so many others


def _take_in_turn(groups: Sequence[Sequence[StoredPuzzle]]) -> list[StoredPuzzle]:
    return [each for turn in zip_longest(*groups) for each in turn if each]


def _alternate_themes(puzzles: Sequence[StoredPuzzle]) -> list[StoredPuzzle]:
    return _take_in_turn([[each for each in puzzles if each.themes[0] == theme] for theme in THEMES])


@dataclass
class PuzzleQueue:
    """The puzzles of one `theme` and `difficulty`, or of all if they are None, from the easiest on.

    Missed puzzles and the player's own mistakes take turns with new ones. With a `seed` or a `count` the puzzles are
    the same for everyone, so own mistakes are left out. A `count` is spread over the difficulties.
    """

    theme: str | None = None
    difficulty: str | None = None
    seed: Seed | None = None
    count: int | None = None
    shown: list[str] = field(default_factory=list)  # the ids that have been served, in order
    unopened: set[str] = field(default_factory=set)  # the own mistakes whose games have failed to open
    _is_new_due: bool = False

    def collection_ids(self) -> list[str]:
        """The ids of the collection's puzzles that it serves, in order. The themes take turns."""
        rng = make_rng(self.seed or 0, f"puzzles/{self.theme}")
        shuffled = sorted(load_collection().values(), key=lambda _: rng.random())
        wanted = [each for each in shuffled if self.theme in (None, *each.themes)]
        levels = [
            _alternate_themes([each for each in wanted if each.difficulty == level])
            for level in DIFFICULTIES
            if self.difficulty in (None, level)
        ]
        chosen = {each.id for each in _take_in_turn(levels)[: self.count]}
        return [each.id for level in levels for each in level if each.id in chosen]

    def own_mistakes(self, record: PuzzleRecord) -> dict[str, ReviewedGame]:
        """The unsolved mistakes that it serves, each with its game. The latest game's come first."""
        is_fixed = self.seed is not None or self.count is not None
        if self.theme != OWN_MISTAKES and (is_fixed or self.difficulty):
            return {}
        return {
            id: game
            for game in reversed(record.reviewed_games)
            for id, mistake in game.mistakes.items()
            if self.theme in (None, OWN_MISTAKES, *mistake.themes) and id not in self.unopened
        }

    def _last_shown(self, id: str) -> int:
        """How many puzzles had been served before its latest turn; far below 0 if it has had none."""
        return max((at for at, each in enumerate(self.shown) if each == id), default=-RETURN_AFTER - 1)

    def _ids_in_order(self, record: PuzzleRecord, with_solved: bool) -> Iterator[tuple[str, bool]]:
        """Every candidate, the most suitable first, and whether it is one that returns."""
        ids = self.collection_ids()
        returning = [*self.own_mistakes(record), *(id for id in ids if id in record.missed_puzzles)]
        returning.sort(key=self._last_shown)
        due = [id for id in returning if self._last_shown(id) < len(self.shown) - RETURN_AFTER]
        others = [id for id in ids if id not in returning and (with_solved or id not in record.solved_puzzles)]
        new = [id for id in others if id not in self.shown]
        rest = sorted([*returning, *others], key=self._last_shown)
        for id in (*new, *due, *rest) if self._is_new_due else (*due, *new, *rest):
            yield id, id in returning

    def next_puzzle(self, record: PuzzleRecord, extras: Sequence[Extra], with_solved: bool = False) -> Puzzle | None:
        """None once all are solved, unless `with_solved`. `extras` are for the games of the player's own mistakes."""
        own = self.own_mistakes(record)
        for id, is_returning in self._ids_in_order(record, with_solved):
            try:
                puzzle = open_mistake(own[id], id, extras) if id in own else load_collection()[id].to_puzzle()
            except DynastyError:
                self.unopened.add(id)
                continue
            self.shown.append(id)
            self._is_new_due = is_returning
            return puzzle
        return None
