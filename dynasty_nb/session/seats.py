"""Who sits where, and under what name."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from ..bots import players
from ..bots.players import BotLike
from ..engine.errors import brief, checked_list, checked_number, error, is_whole
from ..engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from ..engine.words import fold
from ..text import say
from ..text.typos import typos_between

Seat = BotLike | None  # None is a person


def seated(players_given: int | Sequence[BotLike], lang: str) -> tuple[list[str], list[Seat]]:
    """Names and seats. A bot's name or a function seats that bot, any other text a person; a count, you and bots."""
    if is_whole(players_given):
        players_given = ["You", *["steady"] * (checked_number(players_given, "players", MIN_PLAYERS, MAX_PLAYERS) - 1)]
    if isinstance(players_given, str) or not hasattr(players_given, "__iter__"):
        example = 'play(["You", "steady"], rules=...), play(resume=game)'
        raise error("wrong_type", place="players", value=brief(players_given), example=example)
    names: list[str] = []
    seats: list[Seat] = []
    listed = checked_list(players_given, "players")
    checked_number(len(listed), "players", MIN_PLAYERS, MAX_PLAYERS)
    for player in listed:
        if not isinstance(player, str):
            seats.append(player)
            players.make(player)
            names.append(players.name_of(player)[:MAX_NAME])
        elif fold(player) in players.NAMES:
            seats.append(fold(player))
            names.append(say(f"ui.bot_{fold(player)}", lang))
        else:
            seats.append(None)
            names.append(say("ui.learner", lang) if player == "You" else player)
    return numbered(names), seats


def numbered(names: Sequence[str]) -> list[str]:
    """Tells namesakes apart."""
    distinct: list[str] = []
    for name in names:
        numbers = (f"{name[: MAX_NAME - 3]} {number}" for number in count(1))
        free = (each for each in numbers if each not in names and each not in distinct)
        distinct.append(next(free) if names.count(name) > 1 else name)
    return distinct


def misspelt_bots(names: Sequence[str], lang: str) -> str:
    """A note on people whose names are one slip away from a bot's."""
    slips = [(name, bot) for name in names for bot in players.NAMES if typos_between(fold(name), bot, 1) == 1]
    return " ".join(say("ui.misspelt_bot", lang, name=name, bot=bot) for name, bot in slips)
