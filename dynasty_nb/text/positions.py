"""Describes a position in a sentence or two, for feedback on a pupil's bot."""

from __future__ import annotations

from ..engine import View
from . import language, say
from .narrator import Narrator

MAX_MOVES_LISTED = 8


def describe_position(view: View) -> str:
    """The phase, the trick so far and the legal moves, with phases and moves spelt as in code."""
    narrator = Narrator.from_game(view, language())
    legal = [f'"{move}"' for move in view.legal_moves()]
    if view.phase == "start":
        asked = say("exercise.at_start")
    elif view.phase == "target":
        action = narrator.action_name(view.question.action) if view.question else ""
        asked = say("exercise.at_target", trick=view.tricks, action=action)
    elif view.trick:
        cards = [narrator.format_move(play.move) for play in view.trick]
        asked = say(f"exercise.at_{view.phase}", trick=view.tricks + 1, cards=cards)
    else:
        asked = say("exercise.at_lead", trick=view.tricks + 1)
    named = legal if len(legal) <= MAX_MOVES_LISTED else [*legal[:MAX_MOVES_LISTED], "…"]
    return say("exercise.position", asked=asked, phase=view.phase, moves=named)
