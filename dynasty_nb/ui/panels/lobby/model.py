"""The state of the new-game form, and of the game that it started."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...widgets.model import EditionChoice, RulesFormModel
from ..room.model import RoomModel
from ..table.model import MatchModel
from ..table.saved_games import SavedGamesModel


@dataclass
class SeatModel:
    """One seat in the form. `name` is used only for a person."""

    kind: str = "person"  # or the name of a bot
    name: str = ""


@dataclass
class LobbyModel:
    """The form's entries, and the `game` or `room` that replaces it. `suggest`, `auto` and `pace` apply to a game."""

    edition: EditionChoice
    suggest: bool = False
    auto: bool = False
    pace: float | None = None
    seats: list[SeatModel] = field(default_factory=list)  # empty until the form is first shown
    rules: RulesFormModel = field(default_factory=RulesFormModel)
    saved_games: SavedGamesModel = field(default_factory=SavedGamesModel)
    game: MatchModel | None = None
    room: RoomModel | None = None
