"""Turns the mistakes that a review has found into puzzles."""

from __future__ import annotations

import json
from collections.abc import Sequence

from pydantic import ValidationError

from ...bots.coach import Mistake
from ...engine import Extra, Game, error
from ...files.saves import SaveData, checksum, game_to_data, replay_save
from ...workspace.puzzle_progress import PuzzleRecord, ReviewedGame, StoredMistake
from .puzzle import Puzzle, find_legal_move
from .themes import find_themes

ID_LENGTH = 12


def record_mistakes(game: Game, mistakes: Sequence[Mistake], extras: Sequence[Extra]) -> PuzzleRecord:
    """The record that holds these mistakes. It raises an error if the game would not open again with these `extras`."""
    save = json.loads(json.dumps(game_to_data(game)))  # as it will be read back, with lists for tuples
    _replay(save, extras)
    start = {key: save[key] for key in ("seed", "rules", "edition", "position")}
    stored = {}
    for mistake in mistakes:
        before = game.after(mistake.number)
        assert before.to_move is not None
        themes = find_themes(before.view(before.to_move), mistake.better)
        # The same decision keeps its id in a game that was played on differently after an undo.
        id = checksum(start | {"moves": before.moves, "hands": before.hands})[:ID_LENGTH]
        stored[id] = StoredMistake(number=mistake.number, better=str(mistake.better), themes=list(themes))
    return PuzzleRecord(reviewed_games=(ReviewedGame(save=save, mistakes=stored),))


def _replay(save: object, extras: Sequence[Extra]) -> Game:
    try:
        return replay_save(SaveData.model_validate(save), extras)
    except ValidationError:
        raise error("save_damaged", place="reviewed_games") from None


def open_mistake(reviewed: ReviewedGame, id: str, extras: Sequence[Extra]) -> Puzzle:
    """One of a game's mistakes as a puzzle. `extras` must include each user's rule that the game names."""
    mistake = reviewed.mistakes[id]
    game = _replay(reviewed.save, extras)
    before = game.after(min(mistake.number, len(game.moves)))
    if before.to_move is None or mistake.number >= len(game.moves) or mistake.better not in before.legal_moves():
        raise error("save_damaged", place="reviewed_games")
    view = before.view(before.to_move)
    return Puzzle(id, view, find_legal_move(view, mistake.better), game.moves[mistake.number], tuple(mistake.themes))
