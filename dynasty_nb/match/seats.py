"""Who sits where, and under what name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from ..bots import factory
from ..bots.factory import BotLike
from ..engine.errors import brief, checked_list, checked_number, error, is_whole
from ..engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from ..engine.names import fold
from ..files.saves import TableNotes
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
            factory.make(player)
            names.append(factory.name_of(player)[:MAX_NAME])
        elif fold(player) in factory.NAMES:
            seats.append(fold(player))
            names.append(say(f"ui.bot_{fold(player)}", lang))
        else:
            seats.append(None)
            names.append(say("ui.learner", lang) if player == "You" else player)
    return numbered(names), seats


def is_own_bot(seat: Seat) -> bool:
    return seat is not None and not isinstance(seat, str)


def reseated(notes: TableNotes, count: int, known: Sequence[Seat]) -> tuple[list[Seat], dict[int, str]]:
    """A saved game's seats, and by seat the names of the users' bots that are not `known` and so have a stand-in.

    A save knows a bot only by its name, so namesakes, such as two objects of one class, are seated in their order.
    """
    names = notes.bots if len(notes.bots) == count else [None] * count
    at_hand = {seat: factory.name_of(bot) for seat, bot in enumerate(known) if bot is not None and is_own_bot(bot)}
    own = notes.own_bots
    if own is None:
        own = [seat for seat, name in enumerate(names) if name in at_hand.values()]
    wanted = {seat: name for seat, name in enumerate(names) if name and (seat in own or name not in factory.NAMES)}
    seats: list[Seat] = list(names)
    absent = {}
    for seat, name in wanted.items():
        needed, found = ([at for at, each in bots.items() if each == name] for bots in (wanted, at_hand))
        if len(found) == len(needed):
            seats[seat] = known[found[needed.index(seat)]]
        elif seat in found:
            seats[seat] = known[seat]
        else:
            seats[seat], absent[seat] = name if name in factory.NAMES else "steady", name
    return seats, absent


def stand_ins(seats: Sequence[Seat], absent: Mapping[int, str], names: Sequence[str], lang: str) -> list[str]:
    """A note on each seat whose own bot is `absent`."""
    return [say("ui.stand_in", lang, who=names[seat], bot=say(f"ui.bot_{seats[seat]}", lang)) for seat in absent]


def replaced_bots(before: Sequence[str | None], now: Sequence[str | None], names: Sequence[str], lang: str) -> str:
    """A note on each seat that a bot had `before`, and that another bot or a person has now."""
    return " ".join(
        say("ui.bot_replaced" if new else "ui.bot_unseated", lang, who=who, before=old, now=new)
        for who, old, new in zip(names, before, now, strict=False)
        if old and old != new
    )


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
    slips = [(name, bot) for name in names for bot in factory.NAMES if typos_between(fold(name), bot, 1) == 1]
    return " ".join(say("ui.misspelt_bot", lang, name=name, bot=bot) for name, bot in slips)
