"""Bots with one simple strategy each. In a well-balanced game, none of them beats "steady"."""

from __future__ import annotations

from ...bots.steady import get_policy
from ...engine import Move, Option, View

STYLES = {"never_raise": None, "rush_time": "time", "only_moscow": "city", "only_yarlyk": "yarlyk"}  # style: its action


class StyleBot:
    """Plays as "steady" does, but raises only for its own action, and then as high as it can."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        self._action = STYLES[name]

    def choose(self, view: View) -> Move:
        options = view.options()
        scores = get_policy(view).score_options(view, options)
        priorities = [self._priority(view, option) for option in options]
        return options[max(range(len(options)), key=lambda at: (priorities[at], scores[at]))].move

    def _priority(self, view: View, option: Option) -> float:
        capital = view.edition.capital
        if view.phase in ("bid", "raise"):
            is_done = self._action == "city" and view.owners.get(capital) == view.seat
            if self._action and option.stake == self._action and option.chance and not is_done:
                return option.strength or 0
            return -getattr(option.move, "points", 0)
        if self._action == "city" and capital in (city := str(option.move), *view.edition.neighbours.get(city, ())):
            return 2 if city == capital else 1
        return 0
