"""What positions and actions are worth, in coins.

An action's worth to a seat is how far it moves that seat ahead of its average rival, counting future income.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from operator import sub
from typing import NamedTuple

from ..engine.errors import DynastyError
from ..engine.fastpath.board_snapshot import Board
from ..engine.lookahead import try_action, try_target
from ..engine.options import Option, attack_odds, battle_odds
from ..engine.rules import MARKETS
from ..engine.view import View
from .trials import Attempt, expected, lead_of, picks_of_cards

CITY_KEPT = 0.8  # the share of a city's future income that its present owner can count on
BOARDS_KEPT = 200  # enough for one search; a larger cache is slower, as it does not stay in the processor's
Worth = Callable[[View | Board, int], float]


class Forecast(NamedTuple):
    """What users' rules do to the income still to come."""

    steps_per_trick: float = 0.0  # by which they move the time token
    yields: Mapping[str, float] = {}  # for each trade, the factor by which they change it


_AS_PRINTED = Forecast()


class Appraiser:
    def __init__(self, opening: View, forecast: Forecast = _AS_PRINTED) -> None:
        """`opening` is any view of a game like those that it will see: the same box, rules and number of players."""
        rules, edition, timeline = opening.rules, opening.edition, opening.timeline
        self.rules, self.edition, self.timeline = rules, edition, timeline
        self.players = players = len(opening.seats)
        self.rivals = players - 1
        # Plain tuples unpack the quickest.
        self.income: Callable[[frozenset[str]], tuple[int, int]] = lru_cache(maxsize=1 << 14)(
            lambda realm: opening.income_of(realm)[:]
        )
        self._profits = lru_cache(maxsize=64)(self._work_out_profits)
        self._income_after_change = lru_cache(maxsize=1 << 14)(self._work_out_income_after_change)
        self._best_battle = lru_cache(maxsize=64)(lambda battles: max(map(self.battle_worth.__getitem__, battles)))
        self._prizes = lru_cache(maxsize=64)(self._work_out_prizes)
        self._outlook = lru_cache(maxsize=64)(self._work_out_outlook)
        added = [extra.id for extra in rules.extras if extra.kind in ("card", "event") and not extra.replaces]
        self.unfamiliar = {*edition.effects, *added}
        self.is_slow = bool(self.unfamiliar)  # what has no formula is valued by trial
        self.partners: list[set[int]] = [set() for _ in opening.seats]
        self.coin_worth = [1.0] * players
        self.luck = 1.0  # how far chance moves a fortune, against the plain game
        self._own = {*edition.effects, *(extra.id for extra in rules.extras)}
        cards = Counter(card.action for card in opening.deck)
        trades = sum(cards[action] * forecast.yields.get(action, 1) for action in ("merchant", *MARKETS))
        steps_per_deck = cards["time"] + forecast.steps_per_trick * len(opening.deck)
        bonus = sum(cards[market] * getattr(rules, market) for market in MARKETS)
        self.payouts, self.bonuses, self.reign = [], [], []  # by time: what a seat can expect until the end
        for time in range(len(timeline)):
            ahead = timeline[time + 1 :]
            decks = len(ahead) / steps_per_deck
            self.payouts.append(decks * trades / players + sum(step.event == "all_collect" for step in ahead))
            self.bonuses.append(decks * bonus / players)
            reign = players / (max(cards["yarlyk"], 1) * self.rivals + cards["time"] * players / 6)
            self.reign.append(min(decks, reign) * trades / players)
        self.odds = {
            (held, capital): float(attack_odds(rules, held=held, capital=capital))
            for held in (False, True)
            for capital in (False, True)
        }
        self.battle_worth = {id: float(battle_odds(battle)) * battle.prize for id, battle in edition.battles.items()}
        self.next_rate = dict(zip(edition.tax, (*edition.tax[1:], edition.tax[-1]), strict=True))
        landless = opening.income_of([]).profit
        self.alone = {city: opening.income_of([city]).profit - landless for city in edition.cities}
        known: dict[str, Worth] = {
            "city": self.best_city,
            "key": lambda view, seat: self.best_city(view, seat, False),
            "merchant": self.trade(0),
            **{market: self.trade(getattr(rules, market)) for market in MARKETS},
            "campaign": self.campaign,
            "treasure": lambda view, seat: rules.treasure,
            "gift": lambda view, seat: rules.gift * players,
            "yarlyk": self.yarlyk,
            "time": self.time,
        }
        # For each card, what winning it is worth, as a function of a view and a seat.
        wanted = (*cards, "city", "key")
        self.worths = {action: known.get(action) or partial(self.by_trial, action) for action in wanted}
        self._best_cities: dict[object, tuple[float, float]] = {}

    def realm(self, realm: frozenset[str], time: int) -> float:
        profit, bonus_count = self.income(realm)
        return CITY_KEPT * (profit * self.payouts[time] + bonus_count * self.bonuses[time])

    def fortunes(self, view: View) -> list[float]:
        """Each seat's coins and the income that it can expect."""
        fortunes: list[float] = [*view.coins]
        if view.phase == "over":
            return fortunes
        estates, taxes = self._outlook(view.realms, view.time, view.tax_rates)
        for seat, estate in enumerate(estates):
            fortunes[seat] += estate
        if (holder := view.yarlyk) is not None:
            for seat, tax in enumerate(taxes):
                fortunes[seat] -= tax
                fortunes[holder] += tax
        return fortunes

    def _work_out_outlook(
        self, realms: Sequence[frozenset[str]], time: int, tax_rates: Sequence[int]
    ) -> tuple[list[float], list[float]]:
        """For each seat, what its cities will yet bring, and the tax that it will pay under this Yarlyk."""
        estates, taxes = [], []
        for seat, realm in enumerate(realms):
            estates.append(self.realm(realm, time))
            taxes.append(self.income(realm)[0] * tax_rates[seat] / 100 * self.reign[time])
        return estates, taxes

    def lead(self, view: View, seat: int) -> float:
        return lead_of(self.fortunes(view), seat)

    def score_and_future(self, view: View) -> tuple[Sequence[float], list[float]]:
        """Each seat's fortune in two parts: what counts if the game ends now, and what is still to come."""
        coins = view.coins
        return coins, [*map(sub, self.fortunes(view), coins)]

    def cities(self, view: View, seat: int, cities: Iterable[str]) -> dict[str, float]:
        """What taking each of these cities for sure is worth."""
        realms, time, owners, changed = view.realms, view.time, view.owners, self._income_after_change
        own, payouts, bonuses = realms[seat], self.payouts[time], self.bonuses[time]
        estates, gains = [self.realm(realm, time) for realm in realms], {}
        for city in cities:
            profit, bonus_count = changed(own, city, True)
            gain = CITY_KEPT * (profit * payouts + bonus_count * bonuses) - estates[seat]  # `realm`, without the call
            if (owner := owners.get(city)) is not None:
                profit, bonus_count = changed(realms[owner], city, False)
                gain += (estates[owner] - CITY_KEPT * (profit * payouts + bonus_count * bonuses)) / self.rivals
            gains[city] = gain
        return gains

    def _work_out_income_after_change(self, realm: frozenset[str], city: str, is_taken: bool) -> tuple[int, int]:
        if not is_taken:
            return self.income(realm - {city})
        return self.income(frozenset((city,)) if self.rules.city_tokens == "one" else realm | {city})

    def _work_out_prizes(self, left_behind: int) -> list[dict[str, tuple[float, float]]]:
        """For free cities and then for held ones, the profit gained on the rivals: by an attack, and for sure."""
        prizes: list[dict[str, tuple[float, float]]] = [{}, {}]
        for held in (False, True):
            for city, alone in self.alone.items():
                profit = alone + (alone / self.rivals * held - left_behind)
                prizes[held][city] = (profit * self.odds[held, city == self.edition.capital], profit)
        return prizes

    def prizes(self, view: View | Board, seat: int) -> list[dict[str, tuple[float, float]]]:
        return self._prizes(self.income(view.realms[seat])[0] if self.rules.city_tokens == "one" else 0)

    def best_city(self, view: View | Board, seat: int, by_dice: bool = True) -> float:
        """The worth of the best city to attack, or of the best to take with no dice.

        Quicker than `city` for each target: it takes the tracks to be even, and ignores the bonus count.
        """
        key = (view.realms, seat)
        best = self._best_cities.get(key)
        if best is None:
            owners, attack, sure = view.owners, 0.0, 0.0
            free, held = self.prizes(view, seat)
            for city in view.targets(seat):
                by_attack, for_sure = held[city] if city in owners else free[city]
                if by_attack > attack:
                    attack = by_attack
                if for_sure > sure:
                    sure = for_sure
            if len(self._best_cities) > BOARDS_KEPT:
                self._best_cities.clear()
            best = self._best_cities[key] = (attack, sure)
        return best[0 if by_dice else 1] * (CITY_KEPT * self.payouts[view.time])

    def trade(self, bonus: int) -> Worth:
        income, taxed_share = self.income, self.players / self.rivals / 100

        def worth(view: View | Board, seat: int) -> float:
            profit, count = income(view.realms[seat])
            return (profit + bonus * count) * (1 - view.tax_rates[seat] * taxed_share)

        return worth

    def campaign(self, view: View | Board, seat: int) -> float:
        if battles := view.battles:
            return self._best_battle(battles)
        return self.worths["city"](view, seat) if self.rules.campaign == "as_city" else 0.0

    def _work_out_profits(self, realms: Sequence[frozenset[str]]) -> tuple[list[int], int]:
        profits = [self.income(realm)[0] for realm in realms]
        return profits, sum(profits)

    def yarlyk(self, view: View | Board, seat: int) -> float:
        (profits, all_profits), rate, holder = self._profits(view.realms), view.tax[seat], view.yarlyk
        if holder == seat:
            rate = self.next_rate[rate] - rate
        taxes = (all_profits - profits[seat]) * rate
        if holder is not None and holder != seat:
            taxes += profits[seat] * view.tax_rates[seat]
        return taxes / 100 * self.reign[view.time] * self.players / self.rivals

    def time(self, view: View | Board, seat: int) -> float:
        step = self.timeline[view.time + 1]
        if step.event in self.unfamiliar:
            return self.by_trial("time", view, seat)
        if step.event == "annex":
            return self.worths["key"](view, seat)
        return (step.amount or 0) if step.event == "gain" else 0.0

    def has_formula(self, view: View) -> bool:
        """Whether the open question is one of the built-in cards'."""
        return view.question is not None and view.question.action not in self._own

    def targets(self, view: View, options: Sequence[Option]) -> list[float]:
        """What each answer to the open question is worth to the seat that is asked."""
        seat, first = view.to_move or 0, options[0]
        if first.stake in self._own:
            return self._answers(view, seat, options)
        if first.stake == "campaign" and view.battles:
            return [self.battle_worth[option.move] for option in options]
        gains = self.cities(view, seat, [option.move for option in options if option.chance])
        return [option.chance * gains[option.move] if option.chance else 0.0 for option in options]

    def _answers(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        if view.question and view.question.kind == "card":
            try:
                return picks_of_cards(view, [option.move for option in options], self.fortunes)
            except DynastyError:
                return [0.0] * len(options)
        return [self._tried(view, seat, partial(try_target, view, option.move)) for option in options]

    def by_trial(self, action: str, position: View | Board, seat: int) -> float:
        view = position.view if isinstance(position, Board) else position
        return self._tried(view, seat, partial(try_action, view, seat, action))

    def _tried(self, view: View, seat: int, attempt: Attempt) -> float:
        try:
            return lead_of(expected(attempt, self.fortunes), seat) - self.lead(view, seat)
        except DynastyError:
            return 0.0  # a faulty rule is reported when it is really played, not when it is thought about
