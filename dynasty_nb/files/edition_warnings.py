"""Finds what is allowed in an edition but is probably a mistake."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..engine import Edition, Rules
from ..engine.errors import Problem, closest_match, format_value, problem
from ..engine.names import SPELLINGS, normalize_name

MAX_STRAY_CARDS = 2  # a colour with more cards than this is not a typo
MAX_EXPECTED_TRICKS = 400  # our long game takes about 230
SUSPICIOUS_RATIO = 50  # times the least profit in the edition
MAX_WORDS_QUOTED = 5
_MIXED_ALPHABETS = re.compile(r"[A-Za-z][\u0400-\u04ff]|[\u0400-\u04ff][A-Za-z]")
_UTF8_AS_1251 = re.compile(r"(?:[РС][^\x00-\x7fА-яё]){2}")  # each Russian letter becomes Р or С and a rare sign


class EditionWarning(UserWarning):
    """An edition has been read, but something in it may not be what was meant."""


def find_edition_warnings(edition: Edition) -> list[Problem]:
    """The likely mistakes in a valid edition."""
    checks = (_check_encoding, _check_colour_typos, _check_joined_numbers, _check_overlaps, _check_game_length)
    return [warning for check in checks for warning in check(edition)]


def _texts(edition: Edition) -> Iterator[str]:
    yield from (*edition.name, *edition.colours)
    for section in (edition.cities, edition.goods, edition.battles, edition.effects):
        yield from (name for entry in section.values() for name in entry.name)
    yield from (name for step in edition.timeline for name in step.name)
    yield from (text for effect in edition.effects.values() for text in (effect.text_en, effect.text_ru))


def _check_encoding(edition: Edition) -> Iterator[Problem]:
    """Any bytes can be read as Windows-1251, so a file in another encoding opens, with "Köln" as "Kцln"."""
    words = dict.fromkeys(word for text in _texts(edition) for word in text.split())
    for id, pattern in (("garbled", _UTF8_AS_1251), ("two_alphabets", _MIXED_ALPHABETS)):
        if found := list(filter(pattern.search, words)):
            yield problem(id, words=[*map(format_value, found[:MAX_WORDS_QUOTED])])
            return


def _check_colour_typos(edition: Edition) -> Iterator[Problem]:
    counts = Counter(card.colour for card in edition.deck)
    usual = {
        normalize_name(word): colour
        for colour, count in counts.items()
        if count > MAX_STRAY_CARDS
        for word in SPELLINGS["colour"].get(colour, [colour])
    }
    for colour, count in counts.items():
        if count > MAX_STRAY_CARDS or colour in SPELLINGS["colour"]:
            continue
        cutoff = 0.7 if len(colour) == 4 else 0.6  # "rad" and "graan" are typos, but "grey" is not one for "green"
        if meant := closest_match(colour, usual, cutoff):
            yield problem("lone_colour", value=colour, count=count, other=usual[meant])


def _check_joined_numbers(edition: Edition) -> Iterator[Problem]:
    """A space may separate thousands, so "0, 50 100, 150" is read with 50100 in it."""
    least = min((value for good in edition.goods.values() for value in good.track if value), default=0)
    for good in edition.goods.values():
        track = good.track
        for before, value, after in zip((0, *track), track, (*track[1:], track[-1]), strict=False):
            first, second = divmod(value, 1000)
            could_be_two = before <= first <= second <= after and value > SUSPICIOUS_RATIO * least
            if value >= 1000 and (could_be_two or value > SUSPICIOUS_RATIO * after > 0):
                yield problem("joined_numbers", good=good.name, value=value, first=first, second=second)
                break


def _check_overlaps(edition: Edition) -> Iterator[Problem]:
    first_at: dict[tuple[int, int], str] = {}
    for city, (x, y) in edition.places.items():
        if (other := first_at.setdefault((round(x), round(y)), city)) != city:
            yield problem("same_place", one=edition.cities[other].name, other=edition.cities[city].name)
            return


def expected_tricks(edition: Edition) -> int:
    """An estimate of a game's length, assuming that Time cards are led as often as any others."""
    return round((len(edition.timeline) - 1) * len(edition.deck) / _count_time_cards(edition))


def _count_time_cards(edition: Edition) -> int:
    return sum(card.action == "time" for card in edition.deck)


def _check_game_length(edition: Edition) -> Iterator[Problem]:
    if len(edition.timeline) == 2:
        yield problem("ends_at_once")
    elif expected_tricks(edition) < Rules.hand_size:
        yield problem("brief_game", tricks=expected_tricks(edition))
    if (count := _count_time_cards(edition)) == 1:
        yield problem("one_time_card")
    elif (tricks := expected_tricks(edition)) > MAX_EXPECTED_TRICKS:
        yield problem("endless_game", count=count, cards=len(edition.deck), tricks=round(tricks, -1))
