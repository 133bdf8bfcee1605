"""Players that see a `View` and nothing else."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from ..engine.chance import Seed, stream
from ..engine.errors import brief, error, nearest
from ..engine.game import as_seed
from ..engine.moves import Move
from ..engine.view import View
from .coach import hints, review
from .steady import Steady, require_turn
from .strong import Strong

__all__ = ["NAMES", "hints", "make", "review"]


class Bot(Protocol):
    def choose(self, view: View) -> Move | str: ...


BotLike = str | Bot | Callable[[View], Move | str]


class Random:
    def __init__(self, seed: Seed) -> None:
        self._random = stream(seed, "random bot").random

    def choose(self, view: View) -> Move:
        moves = require_turn(view).legal
        return moves[int(self._random() * len(moves))]


class _FunctionBot:
    def __init__(self, function: Callable[[View], Move | str]) -> None:
        self.choose = function


_BOTS: dict[str, Callable[..., Bot]] = {"random": Random, "steady": Steady, "strong": Strong}
NAMES = tuple(_BOTS)


def make(name: BotLike, seed: Seed | None = 0, **options: Any) -> Bot:
    """A bot by name, or from a function of a view. "strong" takes `simulations=`, its budget for a move."""
    if isinstance(name, str) and name in _BOTS:
        return _BOTS[name](as_seed(seed), **options)
    player: Any = name() if isinstance(name, type) else name
    if hasattr(player, "choose"):
        return player  # type: ignore[no-any-return]
    if callable(player):
        return _FunctionBot(player)
    raise error("unknown_bot", value=brief(name), choices=NAMES, suggestion=nearest(name, NAMES))


def name_of(bot: BotLike) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__.lower())
