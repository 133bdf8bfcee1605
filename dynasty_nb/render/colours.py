"""The palette, which is the same in light and dark themes.

Nothing is distinguished by colour alone, and no player has the colour of a card.
"""

from __future__ import annotations

from typing import NamedTuple

from ..engine import Edition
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
MARK_FILL = "#e4eefb"
MARK_EDGE = "#4a6b96"
MARK_INK = "#17345c"


class PlayerStyle(NamedTuple):
    """The colour and symbol that identify a seat."""

    colour: str
    glyph: str
    path: str  # the glyph's shape as an SVG path, centred on (0, 0) with a radius of about 12


PLAYER_STYLES = (
    PlayerStyle("#7b3fa0", "●", circle_path(0, 0, 12)),
    PlayerStyle("#c85a08", "■", "M-11-11H11V11H-11z"),
    PlayerStyle("#0c7b7b", "⬟", "M0-13.5L13.3-3.8 8.2 11.8H-8.2L-13.3-3.8z"),
    PlayerStyle("#c2357f", "◆", "M0-14.5L14.5 0 0 14.5-14.5 0z"),
    PlayerStyle("#4a4a58", "▼", "M-12-11H12V0L0 14-12 0z"),
    PlayerStyle("#7d4d2c", "✚", "M-7-13H7V-7H13V7H7V13H-7V7H-13V-7H-7z"),
)
BEHIND_WHITE_TEXT = {"#c85a08": "#bb5306"}  # a darker shade of each seat's colour that has too little contrast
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
    """The CSS colour for a card colour such as "red". Colours that the edition invents get one from a spare palette."""
    if colour in CARD_COLOURS:
        return CARD_COLOURS[colour]
    custom = [other for other in edition.colours if other not in CARD_COLOURS]
    return _CUSTOM_CARD_COLOURS[custom.index(colour) % len(_CUSTOM_CARD_COLOURS)]
