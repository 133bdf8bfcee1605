"""Colours and symbols. Nothing is told apart by colour alone, and no player has a card's colour."""

from __future__ import annotations

from typing import NamedTuple

from ..engine.edition import Edition

PARCHMENT, PAPER, INK, ROUTE, GOLD = "#f3ead3", "#fffaf0", "#33291c", "#b39b70", "#e0a100"


class PlayerStyle(NamedTuple):
    colour: str
    glyph: str
    marker: str  # the same shape, for matplotlib
    scale: float  # makes the shapes look equally large


PLAYERS = (
    PlayerStyle("#7b3fa0", "●", "o", 1.0),
    PlayerStyle("#d96a0b", "■", "s", 0.9),
    PlayerStyle("#0f8c8c", "▲", "^", 1.25),
    PlayerStyle("#d6479b", "◆", "D", 0.86),
    PlayerStyle("#4a4a55", "▼", "v", 1.25),
    PlayerStyle("#87573a", "✚", "P", 1.1),
)
CARD_COLOURS = {"red": "#c62828", "blue": "#1c56b8", "green": "#23772c", "yellow": "#9a7400", "white": "#6d6d6d"}
_GOOD_GLYPHS = "⚜⬢✿☘✶❖☀⚒⚓✪❄☕"


def card_colour(colour: str) -> str:
    return CARD_COLOURS.get(colour, "#222222")


def good_glyph(edition: Edition, good: str) -> str:
    at = list(edition.goods).index(good)
    return _GOOD_GLYPHS[at] if at < len(_GOOD_GLYPHS) else str(at + 1)
