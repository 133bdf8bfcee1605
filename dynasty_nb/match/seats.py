"""Assigns people and bots to seats, names them, and builds the warnings about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count
from typing import TypeGuard

from ..bots import factory
from ..bots.factory import BotLike
from ..engine import error
from ..engine.errors import check_int, check_list, closest_match, format_value, is_integer
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..engine.names import normalize_name
from ..files.saves import SaveMetadata
from ..text import say

SeatOccupant = BotLike | None  # None is a person
_BOTS_BY_SPELLING = {normalize_name(name): name for name in factory.ALL_NAMES}
# A save that does not list users' bots is from a release that had only these, so any other name in it is a user's.
_FIRST_RELEASE_BOTS = ("random", "steady", "strong")


def assign_seats(players: int | Sequence[BotLike], lang: str) -> tuple[list[str], list[SeatOccupant]]:
    """The name and the occupant of each seat.

    A built-in bot's name or a user's bot seats that bot, and any other text a person. A number means "You" and bots.
    """
    if is_integer(players):
        players = ["You", *["steady"] * (check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS) - 1)]
    if isinstance(players, str) or not hasattr(players, "__iter__"):
        example = 'play(["You", "steady"], rules=...), play(resume=game)'
        raise error("wrong_type", place="players", value=format_value(players), example=example)
    listed = check_list(players, "players")
    check_int(len(listed), "players", MIN_PLAYERS, MAX_PLAYERS)
    seated = [_seat_player(player, lang) for player in listed]
    return number_duplicates([name for name, _ in seated]), [occupant for _, occupant in seated]


def describe_bot(bot: SeatOccupant, lang: str) -> str:
    """A built-in bot's name in this language, or the name of a user's own."""
    assert bot is not None
    return say(f"ui.bot_{bot}", lang) if isinstance(bot, str) else factory.get_bot_name(bot)[:MAX_NAME_LENGTH]


def _seat_player(player: BotLike, lang: str) -> tuple[str, SeatOccupant]:
    if not isinstance(player, str):
        factory.make(player)  # raises if it is not a bot
        return describe_bot(player, lang), player
    if bot := _BOTS_BY_SPELLING.get(normalize_name(player)):
        return describe_bot(bot, lang), bot
    return say("ui.learner", lang) if player == "You" else player, None


def is_custom_bot(occupant: SeatOccupant) -> TypeGuard[BotLike]:
    """Whether it is a user's bot, and not a person or a built-in bot."""
    return occupant is not None and not isinstance(occupant, str)


def built_in_seats(metadata: SaveMetadata) -> list[int]:
    """The seats of a saved game in which our own bots played, as far as the save tells."""
    ours = _FIRST_RELEASE_BOTS if metadata.own_bots is None else factory.ALL_NAMES
    return [seat for seat, name in enumerate(metadata.bots) if name in ours and seat not in (metadata.own_bots or ())]


def restore_seats(
    metadata: SaveMetadata, players: int, known: Sequence[SeatOccupant]
) -> tuple[list[SeatOccupant], dict[int, str]]:
    """A saved game's occupants and, by seat, the names of users' bots that are not in `known` and were replaced.

    A save has only a bot's name, so bots with the same name, such as two objects of one class, are seated in order.
    """
    names = metadata.bots if len(metadata.bots) == players else [None] * players
    available = {seat: factory.get_bot_name(bot) for seat, bot in enumerate(known) if is_custom_bot(bot)}
    built_in = built_in_seats(metadata)
    if metadata.own_bots is None:
        built_in = [seat for seat in built_in if metadata.bots[seat] not in available.values()]
    wanted = {seat: name for seat, name in enumerate(names) if name and seat not in built_in}
    seats: list[SeatOccupant] = list(names)
    absent = {}
    for seat, name in wanted.items():
        needed, found = ([at for at, each in bots.items() if each == name] for bots in (wanted, available))
        if len(found) == len(needed):
            seats[seat] = known[found[needed.index(seat)]]
        elif seat in found:
            seats[seat] = known[seat]
        else:
            seats[seat] = name if name in _FIRST_RELEASE_BOTS else "steady"
            absent[seat] = name
    return seats, absent


def substitute_bot_warnings(
    seats: Sequence[SeatOccupant], absent: Mapping[int, str], names: Sequence[str], lang: str
) -> list[str]:
    """A warning for each seat in which a built-in bot replaces an `absent` user's bot."""
    return [say("ui.stand_in", lang, who=names[seat], bot=say(f"ui.bot_{seats[seat]}", lang)) for seat in absent]


def replaced_bots_warning(
    before: Sequence[str | None], now: Sequence[str | None], names: Sequence[str], lang: str
) -> str:
    """A warning about the seats that had one bot `before`, and have another bot or a person `now`."""
    return " ".join(
        say("ui.bot_replaced" if new else "ui.bot_unseated", lang, who=who, before=old, now=new)
        for who, old, new in zip(names, before, now, strict=False)
        if old and old != new
    )


def number_duplicates(names: Sequence[str]) -> list[str]:
    """Adds a number to each name that occurs more than once: "Ann 1", "Ann 2"."""
    distinct: list[str] = []
    for name in names:
        numbers = (f"{name[: MAX_NAME_LENGTH - 3]} {number}" for number in count(1))
        free = (each for each in numbers if each not in names and each not in distinct)
        distinct.append(next(free) if names.count(name) > 1 else name)
    return distinct


def fill_names(names: Sequence[str]) -> list[str]:
    """The names, all different. An empty one becomes "Player 2" or the like, which a `Narrator` translates."""
    return number_duplicates([name or f"Player {seat + 1}" for seat, name in enumerate(names)])


def misspelt_bots_warning(names: Sequence[str], lang: str) -> str:
    """A warning about people whose names look like a misspelt name of a built-in bot."""
    closest = ((name, closest_match(normalize_name(name), _BOTS_BY_SPELLING, cutoff=0.82)) for name in names)
    near_misses = [(name, _BOTS_BY_SPELLING[bot]) for name, bot in closest if bot and bot != normalize_name(name)]
    return " ".join(say("ui.misspelt_bot", lang, name=name, bot=bot) for name, bot in near_misses)
