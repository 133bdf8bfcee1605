"""The value of positions and actions, in coins.

An action's value to a seat is how far it moves that seat ahead of its average rival, counting future income.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from operator import sub
from typing import NamedTuple

from ..engine import DynastyError, Move, Option, View
from ..engine.dice import attack_odds, battle_odds
from ..engine.fastpath.board_snapshot import BoardSnapshot
from ..engine.fastpath.unchecked_view import as_real_view
from ..engine.lookahead import try_action
from ..engine.rules import MARKETS
from .trials import expected_values, lead_over_rivals, seat_of

CITY_RETENTION = 0.8  # the share of a city's future income that its present owner can count on
BOARD_CACHE_SIZE = 200  # enough for one search; a larger one no longer fits the processor's cache
ActionValue = Callable[[View | BoardSnapshot, int], float]


class IncomeForecast(NamedTuple):
    """What users' rules do to the income still to come."""

    steps_per_trick: float = 0.0  # how far they move the time token, on average
    income_factors: Mapping[str, float] = {}  # for the Merchant and each market, how they scale its income


_DEFAULT_FORECAST = IncomeForecast()


class Evaluator:
    """Values positions and actions by formulas. Users' cards and an edition's effects are valued by trials."""

    def __init__(self, initial_view: View, forecast: IncomeForecast = _DEFAULT_FORECAST) -> None:
        """`initial_view` is any view of a game with the same edition, rules and number of players."""
        rules = initial_view.rules
        edition = initial_view.edition
        timeline = initial_view.timeline
        self.rules = rules
        self.edition = edition
        self.timeline = timeline
        players = len(initial_view.seats)
        self.players = players
        self.rival_count = players - 1
        # The slice makes a plain tuple, which unpacks faster than a named one.
        self.income: Callable[[frozenset[str]], tuple[int, int]] = lru_cache(maxsize=1 << 14)(
            lambda owned: initial_view.income_of(owned)[:]
        )
        self.profits = lru_cache(maxsize=64)(self._compute_profits)
        self._income_after_change = lru_cache(maxsize=1 << 14)(self._compute_income_after_change)
        self._best_battle_value = lru_cache(maxsize=64)(
            lambda battles: max(map(self.battle_values.__getitem__, battles))
        )
        self._cached_capture_gains = lru_cache(maxsize=64)(self._compute_capture_gains)
        self._future_income = lru_cache(maxsize=64)(self._compute_future_income)
        added = [extra.id for extra in rules.extras if extra.kind in ("card", "event") and not extra.replaces]
        self.custom_actions = {*edition.effects, *added}
        self.tried_actions = self.custom_actions.copy()  # they have no formula, and are valued by trials
        if any(step.event in self.custom_actions for step in timeline):
            self.tried_actions.add("time")
        self.is_slow = bool(self.tried_actions)
        self.partners: list[set[int]] = [set() for _ in initial_view.seats]
        self.coin_value = [1.0] * players  # what paying one coin costs each seat
        self.volatility = 1.0  # how much luck moves the scores, relative to the default rules
        cards = Counter(card.action for card in initial_view.deck)
        trades = sum(cards[action] * forecast.income_factors.get(action, 1) for action in ("merchant", *MARKETS))
        steps_per_deck = cards["time"] + forecast.steps_per_trick * len(initial_view.deck)
        bonus = sum(cards[market] * getattr(rules, market) for market in MARKETS)
        # For each place of the time token, what a seat can expect from then on:
        self.payouts = []  # how many times it collects its profit
        self.bonuses = []  # the markets' coins for each unit of its bonus count
        self.taxed_payouts = []  # the payouts before the Yarlyk next changes hands
        for time in range(len(timeline)):
            ahead = timeline[time + 1 :]
            decks = len(ahead) / steps_per_deck
            self.payouts.append(decks * trades / players + sum(step.event == "all_collect" for step in ahead))
            self.bonuses.append(decks * bonus / players)
            decks_with_yarlyk = players / (max(cards["yarlyk"], 1) * self.rival_count + cards["time"] * players / 6)
            self.taxed_payouts.append(min(decks, decks_with_yarlyk) * trades / players)
        self.attack_odds = {
            (held, capital): float(attack_odds(rules, held=held, capital=capital))
            for held in (False, True)
            for capital in (False, True)
        }
        self.battle_values = {id: float(battle_odds(battle)) * battle.prize for id, battle in edition.battles.items()}
        self.next_rate = dict(zip(edition.tax, (*edition.tax[1:], edition.tax[-1]), strict=True))
        base_profit = initial_view.income_of([]).profit
        self.city_profits = {city: initial_view.income_of([city]).profit - base_profit for city in edition.cities}
        known: dict[str, ActionValue] = {
            "city": self.best_city_value,
            "key": lambda view, seat: self.best_city_value(view, seat, False),
            "merchant": self.make_trade_value(0),
            **{market: self.make_trade_value(getattr(rules, market)) for market in MARKETS},
            "campaign": self.campaign_value,
            "treasure": lambda view, seat: rules.treasure,
            "gift": lambda view, seat: rules.gift * players,
            "yarlyk": self.yarlyk_value,
            "time": self.time_value,
        }
        # For each card, what winning it is worth, as a function of a view and a seat.
        wanted = (*cards, "city", "key")
        self.action_values = {action: known.get(action) or partial(self.evaluate_by_trial, action) for action in wanted}
        self._best_city_cache: dict[object, tuple[float, float]] = {}

    def territory_value(self, owned: frozenset[str], time: int) -> float:
        """The income that these cities can be expected to bring from this time on."""
        profit, bonus_count = self.income(owned)
        return CITY_RETENTION * (profit * self.payouts[time] + bonus_count * self.bonuses[time])

    def seat_values(self, view: View) -> list[float]:
        """Each seat's coins and the income that it can expect."""
        seat_values: list[float] = [*view.coins]
        if view.phase == "over":
            return seat_values
        territories, taxes = self._future_income(view.realms, view.time, view.tax_rates)
        for seat, territory in enumerate(territories):
            seat_values[seat] += territory
        if (holder := view.yarlyk) is not None:
            for seat, tax in enumerate(taxes):
                seat_values[seat] -= tax
                seat_values[holder] += tax
        return seat_values

    def played_out_values(self, view: View) -> list[float]:
        """`seat_values` for a game that is being played on to measure a rule's effect: they guess at no such effect."""
        return self.seat_values(view)

    def _compute_future_income(
        self, realms: Sequence[frozenset[str]], time: int, tax_rates: Sequence[int]
    ) -> tuple[list[float], list[float]]:
        """For each seat, what its cities will yet bring, and the tax that it will pay under this Yarlyk."""
        territories = []
        taxes = []
        for seat, owned in enumerate(realms):
            territories.append(self.territory_value(owned, time))
            taxes.append(self.income(owned)[0] * tax_rates[seat] / 100 * self.taxed_payouts[time])
        return territories, taxes

    def seat_lead(self, view: View, seat: int) -> float:
        """How far the seat's value is above that of its average rival."""
        return lead_over_rivals(self.seat_values(view), seat)

    def score_and_future(self, view: View) -> tuple[Sequence[float], list[float]]:
        """Each seat's value in two parts: what counts if the game ends now, and what is still to come."""
        coins = view.coins
        return coins, [*map(sub, self.seat_values(view), coins)]

    def evaluate_captures(self, view: View, seat: int, cities: Iterable[str]) -> dict[str, float]:
        """The value of taking each of these cities, with no dice."""
        realms = view.realms
        time = view.time
        owners = view.owners
        changed = self._income_after_change
        own = realms[seat]
        payouts = self.payouts[time]
        bonuses = self.bonuses[time]
        territories = [self.territory_value(owned, time) for owned in realms]
        gains = {}
        for city in cities:
            profit, bonus_count = changed(own, city, True)
            gain = CITY_RETENTION * (profit * payouts + bonus_count * bonuses) - territories[seat]
            if (owner := owners.get(city)) is not None:
                profit, bonus_count = changed(realms[owner], city, False)
                loss = territories[owner] - CITY_RETENTION * (profit * payouts + bonus_count * bonuses)
                gain += loss / self.rival_count
            gains[city] = gain
        return gains

    def _compute_income_after_change(self, owned: frozenset[str], city: str, is_taken: bool) -> tuple[int, int]:
        if not is_taken:
            return self.income(owned - {city})
        return self.income(frozenset((city,)) if self.rules.city_tokens == "one" else owned | {city})

    def _compute_capture_gains(self, left_behind: int) -> list[dict[str, tuple[float, float]]]:
        """For free cities and then for held ones, the profit gained relative to the rivals: by an attack, and with no
        dice.

        `left_behind` is the profit that the seat gives up, if it has only one city token.
        """
        gains: list[dict[str, tuple[float, float]]] = [{}, {}]
        for held in (False, True):
            for city, alone in self.city_profits.items():
                profit = alone + (alone / self.rival_count * held - left_behind)
                gains[held][city] = (profit * self.attack_odds[held, city == self.edition.capital], profit)
        return gains

    def capture_gains(self, view: View | BoardSnapshot, seat: int) -> list[dict[str, tuple[float, float]]]:
        return self._cached_capture_gains(self.income(view.realms[seat])[0] if self.rules.city_tokens == "one" else 0)

    def best_city_value(self, view: View | BoardSnapshot, seat: int, by_dice: bool = True) -> float:
        """The value of the best city to attack, or of the best to take with no dice.

        It is faster and rougher than `evaluate_captures`: it assumes that the goods' tracks rise evenly, and ignores
        bonuses.
        """
        key = (view.realms, seat)
        best = self._best_city_cache.get(key)
        if best is None:
            if len(self._best_city_cache) > BOARD_CACHE_SIZE:
                self._best_city_cache.clear()
            best = self._best_city_cache[key] = self.best_capture_gains(view, seat, view.targets(seat))
        return best[0 if by_dice else 1] * (CITY_RETENTION * self.payouts[view.time])

    def best_capture_gains(self, view: View | BoardSnapshot, seat: int, cities: Iterable[str]) -> tuple[float, float]:
        """The greatest of the `capture_gains` among these cities: by an attack, and with no dice."""
        owners = view.owners
        attack = 0.0
        sure = 0.0
        free, held = self.capture_gains(view, seat)
        for city in cities:
            by_attack, for_sure = held[city] if city in owners else free[city]
            if by_attack > attack:
                attack = by_attack
            if for_sure > sure:
                sure = for_sure
        return attack, sure

    def make_trade_value(self, bonus: int) -> ActionValue:
        income = self.income
        taxed_share = self.players / self.rival_count / 100

        def value(view: View | BoardSnapshot, seat: int) -> float:
            profit, count = income(view.realms[seat])
            return (profit + bonus * count) * (1 - view.tax_rates[seat] * taxed_share)

        return value

    def campaign_value(self, view: View | BoardSnapshot, seat: int) -> float:
        if battles := view.battles:
            return self._best_battle_value(battles)
        return self.action_values["city"](view, seat) if self.rules.campaign == "as_city" else 0.0

    def _compute_profits(self, realms: Sequence[frozenset[str]]) -> tuple[list[int], int]:
        profits = [self.income(owned)[0] for owned in realms]
        return profits, sum(profits)

    def yarlyk_value(self, view: View | BoardSnapshot, seat: int) -> float:
        profits, all_profits = self.profits(view.realms)
        rate = view.tax[seat]
        holder = view.yarlyk
        if holder == seat:
            rate = self.next_rate[rate] - rate
        taxes = (all_profits - profits[seat]) * rate
        if holder is not None and holder != seat:
            taxes += profits[seat] * view.tax_rates[seat]
        return taxes / 100 * self.taxed_payouts[view.time] * self.players / self.rival_count

    def time_value(self, view: View | BoardSnapshot, seat: int) -> float:
        step = self.timeline[view.time + 1]
        if step.event in self.custom_actions:
            return self.evaluate_by_trial("time", view, seat)
        if step.event == "annex":
            return self.action_values["key"](view, seat)
        return (step.amount or 0) if step.event == "gain" else 0.0

    def evaluate_targets(self, view: View, options: Sequence[Option]) -> list[float]:
        """The value of each answer to a built-in action's question, for the seat that is asked."""
        if options[0].stake == "campaign" and view.battles:
            return [(option.chance or 0.0) * (option.gain or 0) for option in options]
        gains = self.evaluate_captures(view, seat_of(view), [option.move for option in options if option.chance])
        return [option.chance * gains[option.move] if option.chance else 0.0 for option in options]

    def known_answer_values(self, view: View) -> dict[Move, float] | None:
        """The value of each answer to a user's question, if it is known without a trial."""
        return None

    def evaluate_by_trial(self, action: str, view: View | BoardSnapshot, seat: int) -> float:
        assert isinstance(view, View)  # one of `tried_actions` is never given a snapshot
        view = as_real_view(view)
        try:
            after = expected_values(partial(try_action, view, seat, action), self.seat_values)
        except DynastyError:
            return 0.0  # a faulty rule is reported when it is really played
        return lead_over_rivals(after, seat) - self.seat_lead(view, seat)


class FormulaEvaluator(Evaluator):
    """Runs no trials: an action that has no formula is taken to be worth half a Treasure."""

    def __init__(self, initial_view: View) -> None:
        super().__init__(initial_view)
        self.tried_actions = set()

    def evaluate_by_trial(self, action: str, view: View | BoardSnapshot, seat: int) -> float:
        return self.rules.treasure / 2
