"""The state of the print form."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine.game import MAX_PLAYERS
from ....render.print_kit.kit import KIT_PARTS
from ...widgets.model import EditionChoice


@dataclass
class PrintModel:
    """The choices in a `PrintPanel`."""

    edition: EditionChoice
    paper: str = "A4"
    players: int = MAX_PLAYERS
    card: str = ""  # one card to print, in place of the parts
    backs: bool = False
    parts: dict[str, bool] = field(default_factory=lambda: dict.fromkeys(KIT_PARTS, True))
