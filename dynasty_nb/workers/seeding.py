"""Makes a game with users' code in it depend on its seed alone, in whichever process it is played."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence

from ..bots import factory
from ..engine import Game, Seed, error
from ..engine.errors import describe_cause
from .pickling import global_rngs


def make_fresh_bot(bot: factory.BotLike, seed: Seed) -> factory.Bot:
    """A copy of the bot that remembers nothing of earlier games."""
    if isinstance(bot, str):
        return factory.make(bot, seed)
    try:
        duplicate = copy.deepcopy(bot, {id(rng): rng for rng in global_rngs().values()})
    except Exception as cause:
        raise error("bot_not_copied", name=factory.get_bot_name(bot), reason=describe_cause(cause)) from cause
    return factory.make(duplicate, seed)


def play_starts(game: Game, starts: str | Sequence[str], before_move: Callable[[int], object] | None = None) -> None:
    """Gives each seat its city in `starts`. With "random" they come from the game's seed, and "bots" picks none."""
    if starts == "bots":
        return
    chooser = factory.make("random", f"{game.seed}/starts")
    for seat in game.seats:
        if before_move:
            before_move(seat)
        game.play(chooser.choose(game.view(seat)) if starts == "random" else starts[seat])
