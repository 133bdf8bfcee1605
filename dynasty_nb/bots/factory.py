"""Makes bots: ours by name, and users' from a function, a class or an object."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeGuard

from ..engine import DynastyError, Move, Seed, View, error
from ..engine.errors import closest_match, describe_cause, format_value
from ..engine.randomness import as_seed, make_rng
from .beginners.bot import Beginner
from .incremental import require_turn
from .steady import Steady
from .strong import Strong
from .styles import STYLES, StyleBot

RANDOM_MOVE_RATE = 0.2  # the share of its moves that a careless bot makes at random


class Bot(Protocol):
    """Any object whose `choose` takes a seat's view and returns a legal move or its notation."""

    def choose(self, view: View) -> Move | str: ...


BotLike = str | Bot | Callable[[View], Move | str]


class Random:
    """Plays any legal move."""

    def __init__(self, seed: Seed) -> None:
        self._random = make_rng(seed, "random bot").random

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        require_turn(view)
        moves = view.legal_moves()
        return moves[int(self._random() * len(moves))]


class Careless:
    """Plays like another bot, but now and then makes a random legal move."""

    def __init__(self, bot: Bot, seed: Seed) -> None:
        self.bot = bot
        self._random_bot = Random(seed)
        self._random = make_rng(seed, "slips").random

    def choose(self, view: View) -> Move | str:
        """Its move for the seat whose view this is."""
        return (self._random_bot if self._random() < RANDOM_MOVE_RATE else self.bot).choose(view)


class _FunctionBot:
    def __init__(self, function: Callable[[View], Move | str]) -> None:
        self.choose = function


_LEVELS: dict[str, Callable[..., Bot]] = {
    "random": Random,
    "novice": partial(Beginner, "novice"),
    "casual": partial(Beginner, "casual"),
    "steady": Steady,
    "strong": Strong,
}
_BOTS = _LEVELS | {name: partial(StyleBot, name) for name in STYLES}
_OPTIONS = {"strong": ("simulations",)}
NAMES = tuple(_LEVELS)  # the weakest first
ALL_NAMES = tuple(_BOTS)


def _can_choose(thing: object) -> TypeGuard[Bot]:
    """Whether it has a `choose` method. A numpy array has one too, and is not a bot."""
    return callable(getattr(thing, "choose", None)) and not hasattr(thing, "__array__")


def is_bot(thing: object) -> bool:
    """Whether it is one of our bots' names, a callable, or an object with a `choose` method."""
    return thing in _BOTS if isinstance(thing, str) else callable(thing) or _can_choose(thing)


def _unknown_bot(name: object) -> DynastyError:
    return error("unknown_bot", value=format_value(name), choices=ALL_NAMES, suggestion=closest_match(name, ALL_NAMES))


def make(name: BotLike, seed: Seed | None = 0, **options: object) -> Bot:
    """A bot by name, or from a function of a view. "strong" takes `simulations=`, its budget for a move.

    The levels, from the weakest, are "random", "novice", "casual", "steady" and "strong": `bots.NAMES`. The simple
    styles that `diagnose` tries are "never_raise", "rush_time", "only_moscow" and "only_yarlyk": `bots.STYLES`.

    >>> game = Game(3, seed=1)
    >>> bots.make("steady").choose(game.view(0)) in game.legal_moves()
    True
    """
    if isinstance(name, str) and name not in _BOTS:
        raise _unknown_bot(name)
    for option in options:
        if option not in _OPTIONS.get(name if isinstance(name, str) else "", ()):
            raise error("bot_option", name=get_bot_name(name), value=option)
    if isinstance(name, str):
        return _BOTS[name](as_seed(seed), **options)
    try:
        player: object = name() if isinstance(name, type) else name
    except Exception as cause:
        raise error("bot_not_made", name=get_bot_name(name), reason=describe_cause(cause)) from cause
    if _can_choose(player):
        return player
    if callable(player):
        return _FunctionBot(player)
    raise _unknown_bot(name)


def get_bot_name(bot: BotLike) -> str:
    """The string itself, a function's or class's `__name__`, or else the object's class name in lower case."""
    return bot if isinstance(bot, str) else str(getattr(bot, "__name__", type(bot).__name__.lower()))
