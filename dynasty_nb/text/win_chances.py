"""Chances to win the game, in words."""

from __future__ import annotations

from . import say


def _percent(chance: float) -> int:
    """Only a sure thing is 0 or 100."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


def format_win_chance(chance: float, lang: str) -> str:
    return say("coach.chance", lang, percent=_percent(chance))


def format_chance_change(before: float, after: float, lang: str) -> str:
    """What a move has done to the chance to win. One that has hardly moved it is told of for its coins."""
    key = "chance_fell" if _percent(after) < _percent(before) else "chance_kept"
    return say(f"coach.{key}", lang, before=_percent(before), after=_percent(after))
