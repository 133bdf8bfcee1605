"""A game's whole log as plain text: the code behind `game.story`."""

from __future__ import annotations

from ..engine import View
from . import language
from .narrator import Narrator


def tell_story(view: View, lang: str | None) -> str:
    """The log as the view's seat saw it, with a blank line before each trick."""
    narrator = Narrator.from_game(view, language(lang))
    lines = [f"\n{line.text}" if line.starts_trick else line.text for line in narrator.narrate(view.events)]
    if view.phase == "bid" and view.trick:
        lines.append(f"\n{narrator.describe_plays(view.trick)}")
    if view.over:
        lines.append(narrator.describe_result(view.winners))
    return "\n".join(lines).lstrip("\n")
