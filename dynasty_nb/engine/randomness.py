"""Dice, deals and secrets. All are numbered, so a game's place in them is a few integers and copies share one source.

Only `Random.random()` is used: it is the one method whose stream Python promises to keep.
"""

from __future__ import annotations

import random
import secrets
import sys
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import repeat, starmap
from math import floor
from operator import mul
from random import Random

from .errors import error, format_value, is_integer
from .moves import Card

Seed = int | str
Deal = tuple[tuple[Card, ...], ...]
DICE_BATCH_SIZE = 16
MAX_SEED_BITS = 10_000  # Python refuses to print a number that is much longer
_global_random_lock = threading.RLock()


def as_seed(seed: Seed | None) -> Seed:
    """The seed as a string or a plain `int`, or a new random one for None. Anything else is refused."""
    if seed is None:
        return secrets.randbits(48)
    if isinstance(seed, str) and (seed.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in seed)):
        return seed
    if (is_integer(seed) or isinstance(seed, bool)) and int(seed).bit_length() <= MAX_SEED_BITS:
        return int(seed)
    raise error("wrong_type", place="seed", value=format_value(seed), example="7")


def make_rng(seed: Seed, purpose: str) -> Random:
    """A reproducible generator. Each `purpose` gets its own stream from the same seed."""
    return Random(f"{seed}/{purpose}")


@contextmanager
def seed_global_random(seed: Seed) -> Iterator[None]:
    """Seeds `random` and `np.random`, which users' bots and rules draw from, and restores both afterwards."""
    with _global_random_lock, ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):  # the engine must not import it
            restore.callback(numpy.random.set_state, numpy.random.get_state(legacy=False))
            numpy.random.seed(zlib.crc32(str(seed).encode()))
        yield


class _RandomSequence:
    """A stream's numbers by index, so that a deal that Ctrl+C interrupts comes out the same next time."""

    def __init__(self, source: Random) -> None:
        self._source = source
        self._drawn: list[float] = []

    def get_range(self, start: int, count: int) -> list[float]:
        # One call into C draws the numbers and keeps them: no interrupt can come between the two.
        self._drawn.extend(starmap(self._source.random, repeat((), start + count - len(self._drawn))))
        return self._drawn[start : start + count]


class RandomSource:
    """The scripted dice and deals, and after them the seed's."""

    _DICE = "dice"
    _DEALS = "deals"
    _SECRETS = "secrets"

    def __init__(self, seed: Seed, dice: Sequence[int] = (), deals: Sequence[Deal] = ()) -> None:
        self.seed = seed
        self.scripted_dice = len(dice)
        self.scripted_deals = len(deals)
        self.dice = list(dice)
        self.deals = list(deals)

    @cached_property
    def _dice_draws(self) -> _RandomSequence:
        return _RandomSequence(make_rng(self.seed, self._DICE))

    @cached_property
    def _deal_draws(self) -> _RandomSequence:
        return _RandomSequence(make_rng(self.seed, self._DEALS))

    def get_die(self, number: int) -> int:
        dice = self.dice
        while number >= (known := len(dice)):
            draws = self._dice_draws.get_range(known - self.scripted_dice, DICE_BATCH_SIZE)
            dice[known : known + DICE_BATCH_SIZE] = [floor(draw * 6) + 1 for draw in draws]
        return dice[number]

    def get_deal(self, number: int, deck: Sequence[Card], players: int, hand_size: int) -> Deal:
        deals = self.deals
        count = players * hand_size
        while number >= (known := len(deals)):
            draws = self._deal_draws.get_range((known - self.scripted_deals) * count, count)
            stock = list(deck)
            # Each draw picks one of the cards that are left.
            drawn = tuple(map(stock.pop, map(floor, map(mul, draws, range(len(deck), 0, -1)))))
            deals[known : known + 1] = [tuple([drawn[at : at + hand_size] for at in range(0, count, hand_size)])]
        return deals[number]

    def pick_card(self, deal: int, number: int, stock: Sequence[Card]) -> Card:
        """The card that a rule draws, by the number of the deal and that of the draw within it."""
        return stock[floor(make_rng(self.seed, f"{self._DEALS}/{deal}/{number}").random() * len(stock))]

    def pick_secret(self, number: int, options: int) -> int:
        """The index of the option that a rule deals as the secret with this number."""
        return floor(make_rng(self.seed, f"{self._SECRETS}/{number}").random() * options)


class SimulatedRandomSource(RandomSource):
    """For samples and trials. Its streams have other names, so no seed gives a real game's dice or deals."""

    _DICE = "imagined dice"
    _DEALS = "imagined deals"
    _SECRETS = "imagined secrets"
