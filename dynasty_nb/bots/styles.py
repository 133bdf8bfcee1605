"""Bots with one simple strategy each. In a well-balanced game, none of them beats "steady"."""

from __future__ import annotations

from ..engine import Move, Option, Seed, View, error
from .incremental import require_turn
from .steady import get_policy

_ACTIONS = {"never_raise": None, "rush_time": "time", "only_moscow": "city", "only_yarlyk": "yarlyk"}
STYLES = tuple(_ACTIONS)


class StyleBot:
    """Plays as "steady" does, but raises only for its own action, and then as high as it can."""

    def __init__(self, name: str, seed: Seed) -> None:
        """It uses no randomness, so the seed is ignored."""
        self.__name__ = name
        self._action = _ACTIONS[name]

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        require_turn(view)
        options = view.options()
        if not options:  # a trial that has stopped
            raise error("not_your_turn")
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
