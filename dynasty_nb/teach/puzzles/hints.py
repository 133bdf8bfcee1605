"""A puzzle's hint: what to think about, and what a player who had sat through the hand would remember."""

from __future__ import annotations

from itertools import takewhile

from ...engine import View
from ...engine.lookahead.trials import find_seats_without
from ...engine.moves import Play
from ...text import say
from ...text.narrator import Narrator, colour_symbol
from .puzzle import Puzzle
from .themes import THEMES


def _earlier_tricks(view: View) -> list[tuple[Play, ...]]:
    this_hand = takewhile(lambda event: event.kind != "deal", reversed(view.events))
    return [event.plays for event in this_hand if event.kind == "trick"][::-1]


def _describe_voids(view: View, narrator: Narrator) -> list[str]:
    voids: dict[int, list[str]] = {}
    for colour in view.edition.colours:
        for seat in find_seats_without(view, colour):
            voids.setdefault(seat, []).append(colour_symbol(colour, view.edition))
    return [
        say("puzzle.hint_void", narrator.lang, who=narrator.name(seat), signs=voids[seat]) for seat in sorted(voids)
    ]


def give_hint(puzzle: Puzzle, narrator: Narrator) -> str:
    """It names no move."""
    lang = narrator.lang
    view = puzzle.view
    themes = [theme for theme in puzzle.themes if theme in THEMES] or ["any"]
    sentences = [say(f"puzzle.hint_{theme}", lang) for theme in themes]
    if view.phase in ("bid", "raise") and (tricks := _earlier_tricks(view)):
        gone = sorted(narrator.format_card_sign(play.card) for plays in tricks for play in plays)
        sentences += [say("puzzle.hint_gone", lang, cards=" ".join(gone)), *_describe_voids(view, narrator)]
    return " ".join(sentences)
