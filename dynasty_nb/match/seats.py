"""Who sits where, and under what name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from ..bots import factory
from ..bots.factory import BotLike
from ..engine.errors import check_int, check_list, closest_match, error, format_value, is_integer
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..engine.names import normalize_name
from ..files.saves import SaveMetadata
from ..text import say

SeatOccupant = BotLike | None  # None is a person


def assign_seats(players_given: int | Sequence[BotLike], lang: str) -> tuple[list[str], list[SeatOccupant]]:
    """Names and seats. A bot's name or a function seats that bot, any other text a person; a count, you and bots."""
    if is_integer(players_given):
        players_given = ["You", *["steady"] * (check_int(players_given, "players", MIN_PLAYERS, MAX_PLAYERS) - 1)]
    if isinstance(players_given, str) or not hasattr(players_given, "__iter__"):
        example = 'play(["You", "steady"], rules=...), play(resume=game)'
        raise error("wrong_type", place="players", value=format_value(players_given), example=example)
    names: list[str] = []
    seats: list[SeatOccupant] = []
    listed = check_list(players_given, "players")
    check_int(len(listed), "players", MIN_PLAYERS, MAX_PLAYERS)
    for player in listed:
        if not isinstance(player, str):
            seats.append(player)
            factory.make(player)
            names.append(factory.get_bot_name(player)[:MAX_NAME_LENGTH])
        elif normalize_name(player) in factory.NAMES:
            seats.append(normalize_name(player))
            names.append(say(f"ui.bot_{normalize_name(player)}", lang))
        else:
            seats.append(None)
            names.append(say("ui.learner", lang) if player == "You" else player)
    return number_duplicates(names), seats


def is_custom_bot(seat: SeatOccupant) -> bool:
    return seat is not None and not isinstance(seat, str)


def restore_seats(
    notes: SaveMetadata, count: int, known: Sequence[SeatOccupant]
) -> tuple[list[SeatOccupant], dict[int, str]]:
    """A saved game's seats, and by seat the names of the users' bots that are not `known` and so have a stand-in.

    A save knows a bot only by its name, so namesakes, such as two objects of one class, are seated in their order.
    """
    names = notes.bots if len(notes.bots) == count else [None] * count
    at_hand = {
        seat: factory.get_bot_name(bot) for seat, bot in enumerate(known) if bot is not None and is_custom_bot(bot)
    }
    own = notes.own_bots
    if own is None:
        own = [seat for seat, name in enumerate(names) if name in at_hand.values()]
    wanted = {seat: name for seat, name in enumerate(names) if name and (seat in own or name not in factory.NAMES)}
    seats: list[SeatOccupant] = list(names)
    absent = {}
    for seat, name in wanted.items():
        needed, found = ([at for at, each in bots.items() if each == name] for bots in (wanted, at_hand))
        if len(found) == len(needed):
            seats[seat] = known[found[needed.index(seat)]]
        elif seat in found:
            seats[seat] = known[seat]
        else:
            seats[seat] = name if name in factory.NAMES else "steady"
            absent[seat] = name
    return seats, absent


def substitute_bot_warnings(
    seats: Sequence[SeatOccupant], absent: Mapping[int, str], names: Sequence[str], lang: str
) -> list[str]:
    """A note on each seat whose own bot is `absent`."""
    return [say("ui.stand_in", lang, who=names[seat], bot=say(f"ui.bot_{seats[seat]}", lang)) for seat in absent]


def replaced_bots_warning(
    before: Sequence[str | None], now: Sequence[str | None], names: Sequence[str], lang: str
) -> str:
    """A note on each seat that a bot had `before`, and that another bot or a person has now."""
    return " ".join(
        say("ui.bot_replaced" if new else "ui.bot_unseated", lang, who=who, before=old, now=new)
        for who, old, new in zip(names, before, now, strict=False)
        if old and old != new
    )


def number_duplicates(names: Sequence[str]) -> list[str]:
    """Tells namesakes apart."""
    distinct: list[str] = []
    for name in names:
        numbers = (f"{name[: MAX_NAME_LENGTH - 3]} {number}" for number in count(1))
        free = (each for each in numbers if each not in names and each not in distinct)
        distinct.append(next(free) if names.count(name) > 1 else name)
    return distinct


def misspelt_bots_warning(names: Sequence[str], lang: str) -> str:
    """A note on people whose names are one slip away from a bot's."""
    closest = ((name, closest_match(normalize_name(name), factory.NAMES, cutoff=0.82)) for name in names)
    near_misses = [(name, bot) for name, bot in closest if bot not in (None, normalize_name(name))]
    return " ".join(say("ui.misspelt_bot", lang, name=name, bot=bot) for name, bot in near_misses)
