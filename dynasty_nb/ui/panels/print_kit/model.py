"""The state of the print form."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine import Rules
from ....render.print_kit.kit import KIT_PARTS
from ...widgets.model import EditionChoice


@dataclass
class PrintModel:
    """The choices in a `PrintPanel`. With no `rules`, it prints those of the agreement."""

    edition: EditionChoice
    rules: Rules | None = None
    scope: str = "whole"  # or "parts" for the ticked ones, or "card"
    paper: str = "A4"
    players: int | None = None  # None for as many as can play
    card: str = ""
    backs: bool = False
    parts: dict[str, bool] = field(default_factory=lambda: dict.fromkeys(KIT_PARTS, False))
