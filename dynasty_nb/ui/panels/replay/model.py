"""The state of the viewer for saved games."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ....engine import Extra, Game, PathLike
from ....files.saves import SaveMetadata
from ...widgets.model import RulesFormModel, Subpage
from ..table.model import MatchModel, ReviewModel


class ViewerModel:
    """A game, shown after `at_move` moves, or else at its end. `metadata` says who was a bot."""

    def __init__(self, game: Game, metadata: SaveMetadata, at_move: int | None = None) -> None:
        self.game = game.copy()
        self.metadata = metadata
        self.at_move = len(game.moves) if at_move is None else min(at_move, len(game.moves))
        self.rules = RulesFormModel(game.rules)  # for a game that is continued from the slider
        self.review = ReviewModel()
        self.branch: Subpage[MatchModel] = Subpage()  # the game that is played on from here

    @property
    def paused_at(self) -> int | None:
        """Where the user has put the slider; None while it is at the end."""
        return None if self.at_move == len(self.game.moves) else self.at_move


@dataclass
class ReplayModel:
    """Shows the `viewer` given, or else the save in `path`, or else offers the autosaves."""

    viewer: ViewerModel | None = None
    path: PathLike | None = None
    extras: Sequence[Extra] = ()
    caption: str = ""  # above a viewer that was given
    typed_path: str = ""
    selected_path: Path | None = None  # by the user; if None, the latest game that is not a practice copy is shown
    shown_file: tuple[Path | None, object] = (None, None)  # the file in the viewer, and its stamp at that time
