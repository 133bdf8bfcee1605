"""Plays on from a game's position under other rules."""

from __future__ import annotations

from .game import Game
from .position import Position
from .rules import Rules


def continue_under(game: Game, rules: Rules) -> Game:
    """The same game if the rules are the same; otherwise a new one from the start of the trick under way."""
    if rules == game.rules:
        return game.copy()
    start = game.copy()
    while start.moves and (start.trick or start.over):
        start.undo()
    if start.phase == "start":
        fresh = Game(start.names, rules, start.edition, start.seed)
        for city in start.moves:
            fresh.play(city)
        return fresh
    names = ("coins", "tax", "hands", "owners", "yarlyk", "time", "battles", "to_move", "trick")
    position = Position(**{name: getattr(start, name) for name in names})
    return Game(start.names, rules, start.edition, f"{start.seed}/{len(start.moves)}", setup=position)
