"""The state of the new-game form, and of the game that it started."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine.game import MAX_PLAYERS
from ...widgets.model import EditionChoice, RulesFormModel
from ..table.model import MatchModel


@dataclass
class SeatModel:
    """One seat in the form. `name` is used only for a person."""

    kind: str = "empty"  # or "person", or the name of a bot
    name: str = ""


def fill_seats(*taken: SeatModel) -> list[SeatModel]:
    """Returns these seats, padded with empty ones to the largest number of players."""
    return [*taken, *(SeatModel() for _ in range(MAX_PLAYERS - len(taken)))]


@dataclass
class LobbyModel:
    """The form's entries, and the `game` that replaces the form. `suggest`, `auto` and `pace` apply to each game."""

    edition: EditionChoice
    suggest: bool = False
    auto: bool = False
    pace: float | None = None
    seats: list[SeatModel] = field(
        default_factory=lambda: fill_seats(SeatModel("person"), SeatModel("steady"), SeatModel("steady"))
    )
    rules: RulesFormModel = field(default_factory=RulesFormModel)
    game: MatchModel | None = None
