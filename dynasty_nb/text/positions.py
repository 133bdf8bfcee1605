"""Describes a position in a sentence or two, for feedback on a pupil's bot."""

from __future__ import annotations

from ..engine.view import View
from . import language, say
from .narrator import Narrator

MAX_MOVES_LISTED = 8


def describe_position(view: View, lang: str | None = None) -> str:
    """The phase, the trick so far and the legal moves, with phases and moves spelt as in code."""
    lang = language(lang)
    narrator = Narrator.from_game(view, lang)
    legal = [f'"{move}"' for move in view.legal_moves()]
    if view.phase == "start":
        asked = say("exercise.at_start", lang)
    elif view.phase == "target":
        action = narrator.action_name(view.question.action) if view.question else ""
        asked = say("exercise.at_target", lang, trick=view.tricks, action=action)
    elif view.trick:
        cards = [narrator.format_move(play.move) for play in view.trick]
        asked = say(f"exercise.at_{view.phase}", lang, trick=view.tricks + 1, cards=cards)
    else:
        asked = say("exercise.at_lead", lang, trick=view.tricks + 1)
    named = legal if len(legal) <= MAX_MOVES_LISTED else [*legal[:MAX_MOVES_LISTED], "…"]
    return say("exercise.position", lang, asked=asked, phase=view.phase, moves=named)
