"""Checks of what users' rules return. Each gives the value in the form that the engine uses."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import Any

from ..errors import MAX_LIST_LENGTH, error, format_value, is_integer
from ..moves import Card

Number = int | float
DECIMALS = 6  # so that 0.1 + 0.2 equals 0.3, and shows as that
MAX_MAGNITUDE = 10**15  # bots calculate in floats


def check_coins(amount: object) -> int:
    """The amount rounded down to whole coins. It must be a finite number that is not negative."""
    if type(amount) is int and 0 <= amount <= MAX_MAGNITUDE:
        return amount
    if isinstance(amount, bool) or not isinstance(amount, Real) or not 0 <= float(amount) < math.inf:
        raise error("bad_amount", value=format_value(amount))
    return int(math.floor(amount))  # noqa: RUF046 (numpy's `floor` gives a float)


def check_number(answer: Any, message: str) -> Number:
    """The answer as an `int` if it is whole, and otherwise as a rounded `float`."""
    is_number: bool = type(answer) in (int, float) or (isinstance(answer, Real) and not isinstance(answer, bool))
    if not is_number or not abs(answer) <= MAX_MAGNITUDE:
        raise error(message, value=format_value(answer))
    if answer == int(answer):
        return int(answer)
    rounded = round(float(answer), DECIMALS)
    return int(rounded) if rounded.is_integer() else rounded


def _check_strings(answer: object, message: str) -> Sequence[str]:
    """The answer as a list of strings. A single string counts as a list of one."""
    if isinstance(answer, str):
        return [answer]
    if type(answer) is not list and not isinstance(answer, Iterable):
        raise error(message, value=format_value(answer))
    words: list[str] = answer if type(answer) is list else [*islice(answer, MAX_LIST_LENGTH)]
    for word in words:
        if not isinstance(word, str):
            raise error(message, value=format_value(answer))
    return words


def check_cards(answer: object, hand: Sequence[Card]) -> list[Card]:
    """The cards that the answer lists, in the order of the hand and without repeats."""
    named = _check_strings(answer, "cards_expected")
    for card in named:
        if card not in hand:
            raise error("not_of_the_hand", value=format_value(card))
    if not named:
        raise error("no_legal_card")
    return [card for card in dict.fromkeys(hand) if card in named]


def check_cities(answer: object, every_city: Collection[str], find_city: Callable[[str], str]) -> set[str]:
    """The ids of the cities that the answer lists. `find_city` looks up any that are not given by id."""
    return {city if city in every_city else find_city(city) for city in _check_strings(answer, "cities_expected")}


def is_seat_list(answer: Any, players: int) -> bool:
    """Whether the answer is one valid seat, or a collection of one or more valid seats."""
    seats = list(answer) if isinstance(answer, list | tuple | set | frozenset | range) else [answer]
    return bool(seats) and all(is_integer(seat) and 0 <= seat < players for seat in seats)
