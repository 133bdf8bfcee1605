"""Reads `bots`, `players` and `starts`: who sits at the table, and where they begin."""

from __future__ import annotations

from collections.abc import Sequence, Set

from ...bots.factory import BotLike, is_bot
from ...engine import DynastyError, Edition, error
from ...engine.errors import check_int, check_list, format_value
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS

Bots = BotLike | Sequence[BotLike] | None
Starts = str | Sequence[str]
DEFAULT_BOT = "steady"
DEFAULT_PLAYERS = 3


def check_players(players: object) -> int:
    """The number of players at a table."""
    return check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS)


def seat_bots(bots: Bots, players: int | None) -> tuple[BotLike, ...]:
    """A bot for each seat. One bot that is not in a list fills all the seats."""
    count = None if players is None else check_players(players)
    if bots is None or isinstance(bots, str) or is_bot(bots):
        return (DEFAULT_BOT if bots is None else bots,) * (count or DEFAULT_PLAYERS)  # type: ignore[return-value]
    listed = tuple(check_list(bots, "bots"))
    if count is not None and len(listed) != count:
        raise error("bots_and_players", count=len(listed), players=count)
    if not MIN_PLAYERS <= len(listed) <= MAX_PLAYERS:
        raise error("bot_count", place="bots", count=len(listed), low=MIN_PLAYERS, high=MAX_PLAYERS)
    return listed


def resize_table(bots: Sequence[BotLike], players: object) -> tuple[BotLike, ...]:
    """The first of the bots, for so many players. Further seats go to the last one."""
    return (*bots, *[bots[-1]] * MAX_PLAYERS)[: check_players(players)]


def read_starts(starts: Starts) -> str | tuple[str, ...]:
    """The word "random" or "bots", or a tuple of cities that are not checked yet."""
    if isinstance(starts, str) and starts in ("random", "bots"):
        return starts
    if isinstance(starts, str | Set):  # a set does not say which seat gets which city
        raise error("starts_expected", place="starts", value=format_value(starts))
    return tuple(check_list(starts, "starts"))


def check_starts(starts: Starts, edition: Edition, players: int) -> str | tuple[str, ...]:
    """The word "random" or "bots", or the id of each seat's start city."""
    given = read_starts(starts)
    if isinstance(given, str):
        return given
    try:
        cities = tuple(map(edition.find_city, given))
    except DynastyError as failure:
        raise DynastyError(*(found._replace(place="starts") for found in failure.problems)) from None
    for at, city in enumerate(cities):
        if city == edition.capital:
            raise error("start_capital", place="starts", city=edition.cities[city].name)
        if city in cities[:at]:
            raise error("start_repeated", place="starts", city=edition.cities[city].name)
    if len(cities) != players:
        raise error("start_count", place="starts", count=len(cities), players=players)
    return cities
