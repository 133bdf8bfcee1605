"""Colours. Nothing is told apart by colour alone, and no player has a card's colour.

Pieces are cardboard: they bring their own ground, and look the same in a light theme and a dark one.
"""

from __future__ import annotations

from typing import NamedTuple

from ..engine.edition import Edition
from .shapes import circle_path

CLOTH = "#f8f1df"
PAPER = "#fffaf0"
PARCHMENT = "#f1e5c3"
SAND = "#eee0bd"
EDGE = "#cdb887"
INK = "#33291c"
SEPIA = "#6b5634"
ROUTE = "#8d7040"
GOLD = "#ffd23f"
DARK_GOLD = "#a97c00"
FELT = "#2f5443"
CHALK = "#f4eeda"
WATER = "#bcd7d9"
SHORE = "#8fb6bf"
GAIN = "#1d6b27"
LOSS = "#b3261e"


class PlayerStyle(NamedTuple):
    colour: str
    glyph: str
    path: str  # the same shape as a path, about 12 from its centre


PLAYER_STYLES = (
    PlayerStyle("#7b3fa0", "●", circle_path(0, 0, 12)),
    PlayerStyle("#c85a08", "■", "M-11-11H11V11H-11z"),
    PlayerStyle("#0c7b7b", "⬟", "M0-13.5L13.3-3.8 8.2 11.8H-8.2L-13.3-3.8z"),
    PlayerStyle("#c2357f", "◆", "M0-14.5L14.5 0 0 14.5-14.5 0z"),
    PlayerStyle("#4a4a58", "▼", "M-12-11H12V0L0 14-12 0z"),
    PlayerStyle("#7d4d2c", "✚", "M-7-13H7V-7H13V7H7V13H-7V7H-13V-7H-7z"),
)
CARD_COLOURS = {
    "red": "#c62828",
    "blue": "#1c56b8",
    "green": "#23772c",
    "yellow": "#946f00",
    "white": "#6d6d6d",
    "black": "#222222",
}
_CUSTOM_CARD_COLOURS = ("#52307c", "#00606f", "#8c1c47", "#55600f", "#9a3f12", "#2b3a67")


def card_colour(colour: str, edition: Edition) -> str:
    if colour in CARD_COLOURS:
        return CARD_COLOURS[colour]
    own = [other for other in edition.colours if other not in CARD_COLOURS]
    return _CUSTOM_CARD_COLOURS[own.index(colour) % len(_CUSTOM_CARD_COLOURS)]
