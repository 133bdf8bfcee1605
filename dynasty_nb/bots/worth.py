"""What positions and actions are worth, in coins. Reads the public state only.

An action's worth to a seat is how far it moves that seat ahead of its average rival, counting future income.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..engine.actions import MARKETS
from ..engine.errors import DynastyError
from ..engine.moves import PASS, Move
from ..engine.odds import attack_odds, battle_odds
from ..engine.setup import Setup
from ..engine.state import State
from ..engine.trial import try_action, try_target

CITY_KEPT = 0.8  # the share of a city's future income that its present owner can count on
# Rounded from a logistic fit of who wins, over games between three "steady" bots under the default rules.
MARKER_WORTH, LUCK, LUCK_PER_PAYOUT = 1.8, 90, 90
TRIAL_DICE = ((1, 4, 6), (2, 1, 5), (3, 6, 2), (4, 2, 4), (5, 3, 1), (6, 5, 3))
MOST_TRIED_TARGETS = 12
_CACHE_SIZE = 50_000


class Appraiser:
    def __init__(self, setup: Setup, players: int) -> None:
        self.setup, self.players, self.rivals = setup, players, players - 1
        rules, edition = setup.rules, setup.edition
        cards = Counter(card.action for card in setup.deck)
        trades = cards["merchant"] + sum(cards[market] for market in MARKETS)
        bonus = sum(cards[market] * getattr(rules, market) for market in MARKETS)
        self.payouts, self.bonuses, self.reign = [], [], []  # by time: what a seat can expect until the end
        for time in range(len(setup.timeline)):
            ahead = setup.timeline[time + 1 :]
            decks = len(ahead) / cards["time"]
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
        landless = setup.income(frozenset())[0]
        self.alone = {city: setup.income(frozenset((city,)))[0] - landless for city in edition.cities}
        self.known: dict[str, Callable[[State, int], float]] = {
            "city": lambda state, seat: self.best_city(state, seat)[0],
            "key": lambda state, seat: self.best_city(state, seat)[1],
            "merchant": self.trade(0),
            **{market: self.trade(getattr(rules, market)) for market in MARKETS},
            "campaign": self.campaign,
            "treasure": lambda state, seat: rules.treasure,
            "gift": lambda state, seat: rules.gift * players,
            "yarlyk": self.yarlyk,
            "time": self.time,
        }
        # Under users' hooks our formulas may be wrong, so those actions are tried instead.
        if setup.hooks["income"] or setup.hooks["tax"]:
            self.known = {id: worth for id, worth in self.known.items() if id not in ("merchant", *MARKETS)}
        self.plain_captures = not setup.hooks["capture"]
        if not self.plain_captures:
            del self.known["city"], self.known["key"]
        self._cache: dict[tuple[Any, ...], Any] = {}

    def _remember(self, key: tuple[Any, ...], value: Any) -> Any:
        if len(self._cache) > _CACHE_SIZE:
            self._cache.clear()
        self._cache[key] = value
        return value

    def realm(self, realm: frozenset[str], time: int) -> float:
        profit, bonus_count = self.setup.income(realm)
        return CITY_KEPT * (profit * self.payouts[time] + bonus_count * self.bonuses[time])

    def fortunes(self, state: State) -> list[float]:
        """Each seat's coins and the income that it can expect."""
        if state.phase == "over":
            return list(state.coins)
        fortunes = [state.coins[seat] + self.realm(realm, state.time) for seat, realm in enumerate(state.realms)]
        if (holder := state.yarlyk) is not None:
            for seat, realm in enumerate(state.realms):
                tax = self.setup.income(realm)[0] * state.tax_rate(seat) / 100 * self.reign[state.time]
                fortunes[seat] -= tax
                fortunes[holder] += tax
        return fortunes

    def lead(self, state: State, seat: int) -> float:
        fortunes = self.fortunes(state)
        return (fortunes[seat] * self.players - sum(fortunes)) / self.rivals

    def prospects(self, state: State, seat: int, edge: float) -> float:
        """Roughly, the seat's chance to win, if better play will yet bring it `edge` coins.

        A lead counts for more as the income still to come shrinks.
        """
        if state.phase == "over":
            most = max(state.coins)
            return (state.coins[seat] == most) / state.coins.count(most)
        payouts, rates = self.payouts[state.time], self.setup.edition.tax
        fortunes = [
            fortune + MARKER_WORTH * rates[marker] * payouts
            for fortune, marker in zip(self.fortunes(state), state.markers, strict=True)
        ]
        fortunes[seat] += edge
        top, spread = max(fortunes), LUCK + LUCK_PER_PAYOUT * payouts
        weights = [math.exp((fortune - top) / spread) for fortune in fortunes]
        return weights[seat] / sum(weights)

    def action(self, state: State, seat: int, action: str) -> float:
        known = self.known.get(action)
        return known(state, seat) if known else self.by_trial(state, seat, action)

    def city(self, state: State, seat: int, city: str) -> float:
        """What taking a city for sure is worth."""
        mine, time, owner = state.realms[seat], state.time, state.owners.get(city)
        after = frozenset((city,)) if self.setup.rules.city_tokens == "one" else mine | {city}
        gain = self.realm(after, time) - self.realm(mine, time)
        if owner is not None:
            theirs = state.realms[owner]
            gain += (self.realm(theirs, time) - self.realm(theirs - {city}, time)) / self.rivals
        return gain

    def best_city(self, state: State, seat: int) -> tuple[float, float]:
        """The worth of the best city to attack, and of the best to take with no dice.

        Quicker than `city` for each target: it takes the tracks to be even, and ignores the bonus count.
        """
        key = (state.realms, seat)
        best = self._cache.get(key)
        if best is None:
            edition, owners, attack, sure = self.setup.edition, state.owners, 0.0, 0.0
            left_behind = self.setup.income(state.realms[seat])[0] if self.setup.rules.city_tokens == "one" else 0
            for city in state.targets(seat):
                profit: float = self.alone[city]
                held = city in owners
                profit += profit / self.rivals * held - left_behind
                if profit > sure:
                    sure = profit
                profit *= self.odds[held, city == edition.capital]
                if profit > attack:
                    attack = profit
            best = self._remember(key, (attack, sure))
        future = CITY_KEPT * self.payouts[state.time]
        return best[0] * future, best[1] * future

    def trade(self, bonus: int) -> Callable[[State, int], float]:
        income, taxed_share = self.setup.income, self.players / self.rivals / 100

        def worth(state: State, seat: int) -> float:
            profit, count = income(state.realms[seat])
            return (profit + bonus * count) * (1 - state.tax_rate(seat) * taxed_share)

        return worth

    def campaign(self, state: State, seat: int) -> float:
        if state.battles:
            return max(map(self.battle_worth.__getitem__, state.battles))
        return self.action(state, seat, "city") if self.setup.rules.campaign == "as_city" else 0.0

    def yarlyk(self, state: State, seat: int) -> float:
        income, steps = self.setup.income, self.setup.edition.tax
        profits = [income(realm)[0] for realm in state.realms]
        marker = state.markers[seat]
        rate = steps[marker]
        if state.yarlyk == seat:
            rate = steps[min(marker + 1, len(steps) - 1)] - rate
        taxes = (sum(profits) - profits[seat]) * rate + profits[seat] * state.tax_rate(seat)
        return taxes / 100 * self.reign[state.time] * self.players / self.rivals

    def time(self, state: State, seat: int) -> float:
        step = self.setup.timeline[state.time + 1]
        if step.event in self.setup.own:
            return self.by_trial(state, seat, "time")
        if step.event == "annex":
            return self.action(state, seat, "key")
        return (step.amount or 0) if step.event == "gain" else 0.0

    def target(self, state: State, move: Move) -> float:
        """What an answer to the open question is worth to the seat that is asked."""
        question, seat = state.question, state.to_move
        assert question is not None
        if question.rule in self.setup.own or not self.plain_captures:
            return self._tried(state, seat, lambda dice: try_target(state, move, dice))
        if move == PASS:
            return 0.0
        if question.kind == "battle":
            return self.battle_worth[move]
        sure = question.rule in ("key", "annex")
        odds = 1.0 if sure else self.odds[move in state.owners, move == self.setup.edition.capital]
        return odds * self.city(state, seat, move)

    def by_trial(self, state: State, seat: int, action: str) -> float:
        return self._tried(state, seat, lambda dice: try_action(state, seat, action, dice))

    def _tried(self, state: State, seat: int, attempt: Callable[[tuple[int, ...]], State]) -> float:
        leads = []
        try:
            for dice in TRIAL_DICE:
                after = attempt(dice)
                leads.append(self._settled(after, seat))
                if after.rolled == state.rolled:
                    break
        except DynastyError:
            return 0.0  # a faulty rule is reported when it is really played, not when it is thought about
        return sum(leads) / len(leads) - self.lead(state, seat)

    def _settled(self, state: State, seat: int) -> float:
        """The seat's lead once the open question is answered in the best way for whoever is asked."""
        if state.question is None:
            return self.lead(state, seat)
        outcomes = []
        for move in state.legal[-MOST_TRIED_TARGETS:]:
            ends = []
            for dice in TRIAL_DICE:
                end = try_target(state, move, dice)
                for _ in range(MOST_TRIED_TARGETS):  # later questions get their first answer
                    end = try_target(end, end.legal[0], dice) if end.question else end
                ends.append(end)
                if end.rolled == state.rolled:
                    break
            outcomes.append([sum(self.lead(end, who) for end in ends) / len(ends) for who in (state.to_move, seat)])
        return max(outcomes)[1]


@lru_cache(maxsize=16)
def appraiser(setup: Setup, players: int) -> Appraiser:
    return Appraiser(setup, players)
