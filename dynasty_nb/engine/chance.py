"""Dice and deals. Both are numbered, so a game's place in them is two integers and copies share one `Chance`.

Only `Random.random()` is used: it is the one method whose stream Python promises to keep.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import floor
from random import Random

from .moves import Card

Seed = int | str
Deal = tuple[tuple[Card, ...], ...]


def stream(seed: Seed, purpose: str) -> Random:
    return Random(f"{seed}/{purpose}")


class Chance:
    def __init__(self, seed: Seed, dice: Sequence[int] = (), deals: Sequence[Deal] = ()) -> None:
        self.seed = seed
        self.scripted_dice, self.scripted_deals = len(dice), len(deals)
        self.dice = list(dice)
        self.deals = list(deals)

    @cached_property
    def _dice_stream(self) -> Random:
        return stream(self.seed, "dice")

    @cached_property
    def _deal_stream(self) -> Random:
        return stream(self.seed, "deals")

    def die(self, number: int) -> int:
        dice = self.dice
        while number >= len(dice):
            dice.append(floor(self._dice_stream.random() * 6) + 1)
        return dice[number]

    def deal(self, number: int, deck: Sequence[Card], players: int, hand_size: int) -> Deal:
        while number >= len(self.deals):
            random, stock, size = self._deal_stream.random, list(deck), len(deck)
            drawn = tuple([stock.pop(floor(random() * left)) for left in range(size, size - players * hand_size, -1)])
            self.deals.append(tuple([drawn[at : at + hand_size] for at in range(0, len(drawn), hand_size)]))
        return self.deals[number]
