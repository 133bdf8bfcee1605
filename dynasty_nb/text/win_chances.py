"""Chances to win the game, in words."""

from __future__ import annotations

from . import say


def as_percent(chance: float) -> int:
    """A chance as a whole percentage. Only what is certain is rounded to 0 or 100."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


def format_win_chance(chance: float, lang: str) -> str:
    """A chance to win, as a phrase with a percentage."""
    return say("coach.chance", lang, percent=as_percent(chance))


def format_chance_change(before: float, after: float, lang: str) -> str:
    """How a move changed the chance to win, with other wording if the rounded percentage did not fall."""
    key = "chance_fell" if as_percent(after) < as_percent(before) else "chance_kept"
    return say(f"coach.{key}", lang, before=as_percent(before), after=as_percent(after))
