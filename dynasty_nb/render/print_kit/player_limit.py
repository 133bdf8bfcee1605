"""How many players a kit may name."""

from __future__ import annotations

from contextlib import suppress

from ...engine import DynastyError, Edition, Game, Rules
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS
from ...engine.randomness import seed_global_random


def _start_game(players: int, rules: Rules, edition: Edition) -> None:
    """Plays up to the first deal, so that any of the user's rules that set the game up can object too."""
    with seed_global_random(0):
        game = Game(players, rules, edition, seed=0)
        while game.phase == "start":
            game.play(game.legal_moves()[0])


def find_player_limit(rules: Rules, edition: Edition) -> int:
    """The most players with whom a game starts. If none does, raises the error that the fewest players get."""
    for players in range(MAX_PLAYERS, MIN_PLAYERS, -1):
        with suppress(DynastyError):
            _start_game(players, rules, edition)
            return players
    _start_game(MIN_PLAYERS, rules, edition)
    return MIN_PLAYERS
