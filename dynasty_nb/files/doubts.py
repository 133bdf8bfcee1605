"""What is allowed in a box, but is more likely a slip than a wish."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..engine.edition import Edition
from ..engine.errors import Problem, problem
from ..engine.words import SPELLINGS, fold
from ..text.typos import typos_between

MOST_STRAY_CARDS = 2  # of a colour that is taken for a slip
LONGEST_GAME = 400  # tricks; our long game takes about 230
ODD_JUMP = 50  # times the least profit in the box


class BoxWarning(UserWarning):
    """A box has been read, but something in it may not be what was meant."""


def doubts_about(edition: Edition) -> list[Problem]:
    return [*_stray_colours(edition), *_joined_numbers(edition), *_hidden_cities(edition), *_endless_game(edition)]


def _stray_colours(edition: Edition) -> Iterator[Problem]:
    counts = Counter(card.colour for card in edition.deck)
    usual = [colour for colour, count in counts.items() if count > MOST_STRAY_CARDS]
    for colour, count in counts.items():
        if count > MOST_STRAY_CARDS or colour in SPELLINGS["colour"]:
            continue
        most = 2 if len(colour) > 4 else 1
        for other in usual:
            if any(typos_between(colour, fold(word), most) <= most for word in SPELLINGS["colour"].get(other, [other])):
                yield problem("lone_colour", value=colour, count=count, other=other)
                break


def _joined_numbers(edition: Edition) -> Iterator[Problem]:
    """A space may part the thousands, so "0, 50 100, 150" is read with 50100 in it."""
    least = min((value for good in edition.goods.values() for value in good.track if value), default=0)
    for good in edition.goods.values():
        track = good.track
        for before, value, after in zip((0, *track), track, (*track[1:], track[-1]), strict=False):
            first, second = divmod(value, 1000)
            could_be_two = value >= 1000 and before <= first <= second <= after
            if (could_be_two and value > ODD_JUMP * least) or (value >= 1000 and value > ODD_JUMP * after > 0):
                yield problem("joined_numbers", good=good.name, value=value, first=first, second=second)
                break


def _hidden_cities(edition: Edition) -> Iterator[Problem]:
    first_at: dict[tuple[int, int], str] = {}
    for city, (x, y) in edition.places.items():
        if (other := first_at.setdefault((round(x), round(y)), city)) != city:
            yield problem("same_place", one=edition.cities[other].name, other=edition.cities[city].name)
            return


def expected_tricks(edition: Edition) -> int:
    """Time moves when a Time card is led, which is as often as any other if nobody avoids it."""
    return round((len(edition.timeline) - 1) * len(edition.deck) / _time_cards(edition))


def _time_cards(edition: Edition) -> int:
    return sum(card.action == "time" for card in edition.deck)


def _endless_game(edition: Edition) -> Iterator[Problem]:
    if (count := _time_cards(edition)) == 1:
        yield problem("one_time_card")
    elif (tricks := expected_tricks(edition)) > LONGEST_GAME:
        yield problem("endless_game", count=count, cards=len(edition.deck), tricks=round(tricks, -1))
