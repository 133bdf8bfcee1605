"""Which puzzles the player has solved or missed, and the mistakes of their own that are still to be put right."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from .home import HomeRecord


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class StoredMistake(_Frozen):
    """After `number` moves of a game, the move made was worse than a `better` one."""

    number: int = Field(ge=0)
    better: str
    themes: list[str]


class ReviewedGame(_Frozen):
    """The data of a game's `save`, and its `mistakes` by their ids as puzzles."""

    save: dict[str, Any]
    mistakes: dict[str, StoredMistake]


class PuzzleRecord(_Frozen):
    """The ids of the puzzles that are solved, and of those that were missed and have not been solved since.

    `reviewed_games` have the player's unsolved mistakes, the latest game last.
    """

    solved_puzzles: frozenset[str] = frozenset()
    missed_puzzles: frozenset[str] = frozenset()
    reviewed_games: tuple[ReviewedGame, ...] = ()

    def merged(self, other: PuzzleRecord) -> PuzzleRecord:
        """All that either record holds. What is solved in one is solved, and a game goes with its last mistake."""
        solved = self.solved_puzzles | other.solved_puzzles
        known = set(solved)
        games = []
        for game in (*self.reviewed_games, *other.reviewed_games):
            if mistakes := {id: mistake for id, mistake in game.mistakes.items() if id not in known}:
                games.append(ReviewedGame(save=game.save, mistakes=mistakes))
                known.update(mistakes)
        missed = (self.missed_puzzles | other.missed_puzzles) - solved
        return PuzzleRecord(solved_puzzles=solved, missed_puzzles=missed, reviewed_games=tuple(games))


class PuzzleProgress(HomeRecord):
    """The file that holds a `PuzzleRecord`."""

    def read(self) -> PuzzleRecord:
        """The record, which is empty if there is no file."""
        return self._read(PuzzleRecord, "puzzles_damaged") or PuzzleRecord()

    def add(self, record: PuzzleRecord) -> bool:
        """Merges the record into the file. Returns whether anything was new. A damaged file is left as it is."""
        with self._home.lock():
            stored = self.read()
            merged = stored.merged(record)
            if merged != stored:
                ids = {"solved_puzzles": sorted(merged.solved_puzzles), "missed_puzzles": sorted(merged.missed_puzzles)}
                self._write_data(merged.model_dump() | ids)
        return merged != stored
