"""Follows the coins of a played game back to the tricks that brought them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from ...engine import BANK, Card, Event, Game


@dataclass
class WonTrick:
    """A trick, and the `coins` that its winner got from it by the end of the game, after tax.

    A city brings its part of its owner's profit for as long as they hold it. The Yarlyk brings the tax that is paid
    until the next Yarlyk trick. Raises are not subtracted. `steps_left`, the winner's `tax` marker and everyone's
    `purses` and `profits` are as they were before the action. `target` is the city that was aimed at, and `was_held` is
    whether a rival had it.
    """

    led: Card
    leader: int
    winner: int
    steps_left: int
    tax: int
    purses: tuple[int, ...]
    profits: tuple[int, ...]
    coins: float = 0.0
    target: str | None = None
    was_held: bool = False


class _Ledger:
    """Reads a game's events in order. It assumes the default edition, in which a city always adds the same profit."""

    def __init__(self, game: Game) -> None:
        self.tricks: list[WonTrick] = []
        self._city_profits = {city: game.income_of([city]).profit for city in game.edition.cities}
        self._last_step = len(game.timeline) - 1
        self._time = 0
        self._purses = [game.rules.start_coins for _ in game.seats]
        starts = game.moves[: len(game.seats)]
        self._profits = [self._city_profits[city] for city in starts]
        self._markers = [game.edition.tax[0] for _ in game.seats]
        self._holder: int | None = None
        self._yarlyk_trick: WonTrick | None = None
        self._captures: dict[str, WonTrick] = {}  # for each city, the trick by which its owner got it
        self._owners: dict[str, int] = dict(zip(starts, game.seats, strict=True))

    def read(self, event: Event) -> None:
        seat = cast(int, event.seat)
        if event.kind == "trick":
            standings = tuple(self._purses), tuple(self._profits)
            led = event.plays[0]
            trick = WonTrick(led.card, led.seat, seat, self._last_step - self._time, self._markers[seat], *standings)
            self.tricks.append(trick)
            if event.action == "yarlyk":
                self._yarlyk_trick = trick
        elif event.kind == "pay":
            self._pay(event, seat, cast(int, event.other))
        elif event.kind == "time":
            self._time = event.amount
        elif event.kind == "marker":
            self._markers[seat] = event.amount
        elif event.kind == "yarlyk":
            self._holder = event.seat
        elif city := event.city:
            self._attack(seat, city, event.kind == "capture")

    def _attack(self, seat: int, city: str, is_taken: bool) -> None:
        self.tricks[-1].target = city
        self.tricks[-1].was_held = city in self._owners
        if not is_taken:
            return
        if city in self._owners:
            self._profits[self._owners[city]] -= self._city_profits[city]
        self._owners[city] = seat
        self._profits[seat] += self._city_profits[city]
        self._captures[city] = self.tricks[-1]

    def _pay(self, event: Event, payer: int, payee: int) -> None:
        for seat, change in ((payer, -event.amount), (payee, event.amount)):
            if seat != BANK:
                self._purses[seat] += change
        if payee == BANK:
            return
        if event.is_tax:
            cast(WonTrick, self._yarlyk_trick).coins += event.amount
            return
        is_taxed = event.is_income and self._holder not in (None, payee)
        kept = 1 - self._markers[cast(int, self._holder)] / 100 if is_taxed else 1
        if event.rule != "all_collect":  # everyone collects, whoever has won the Time card
            self.tricks[-1].coins += event.amount * kept
        if any(part == "profit" for part, _ in event.income_parts):
            for city, trick in self._captures.items():
                if trick.winner == payee:
                    trick.coins += self._city_profits[city] * kept


def trace_earnings(game: Game) -> list[WonTrick]:
    """Every trick of a game that was played from the start, with the default rules and edition."""
    ledger = _Ledger(game)
    for event in game.outcomes:
        ledger.read(event)
    return ledger.tricks
