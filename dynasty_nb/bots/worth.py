"""What positions and actions are worth, in coins.

An action's worth to a seat is how far it moves that seat ahead of its average rival, counting future income.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from ..engine.errors import DynastyError
from ..engine.lookahead import Trial, try_action, try_target
from ..engine.options import Option, attack_odds, battle_odds
from ..engine.rules import MARKETS
from ..engine.view import View

CITY_KEPT = 0.8  # the share of a city's future income that its present owner can count on
# Rounded from a logistic fit of who wins, over games between three "steady" bots under the default rules.
MARKER_WORTH, LUCK, LUCK_PER_PAYOUT = 1.8, 90, 90
TRIAL_DICE = ((1, 4, 6), (2, 1, 5), (3, 6, 2), (4, 2, 4), (5, 3, 1), (6, 5, 3))
MOST_TRIED_TARGETS = 12
_CACHE_SIZE = 50_000
Worth = Callable[[View, int], float]


class Appraiser:
    def __init__(self, opening: View) -> None:
        """`opening` is any view of a game like those that it will see: the same box, rules and number of players."""
        rules, edition, timeline = opening.rules, opening.edition, opening.timeline
        self.rules, self.edition, self.timeline = rules, edition, timeline
        self.players = players = len(opening.seats)
        self.rivals = players - 1
        self.income = lru_cache(maxsize=1 << 14)(lambda realm: tuple(opening.income_of(realm)))
        self.unfamiliar = {*edition.effects, *(extra.id for extra in rules.extras)}
        cards = Counter(card.action for card in opening.deck)
        trades = cards["merchant"] + sum(cards[market] for market in MARKETS)
        bonus = sum(cards[market] * getattr(rules, market) for market in MARKETS)
        self.payouts, self.bonuses, self.reign = [], [], []  # by time: what a seat can expect until the end
        for time in range(len(timeline)):
            ahead = timeline[time + 1 :]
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
        self.next_rate = dict(zip(edition.tax, (*edition.tax[1:], edition.tax[-1]), strict=True))
        landless = opening.income_of([]).profit
        self.alone = {city: opening.income_of([city]).profit - landless for city in edition.cities}
        self.known: dict[str, Worth] = {
            "city": lambda view, seat: self.best_city(view, seat)[0],
            "key": lambda view, seat: self.best_city(view, seat)[1],
            "merchant": self.trade(0),
            **{market: self.trade(getattr(rules, market)) for market in MARKETS},
            "campaign": self.campaign,
            "treasure": lambda view, seat: rules.treasure,
            "gift": lambda view, seat: rules.gift * players,
            "yarlyk": self.yarlyk,
            "time": self.time,
        }
        # Under users' hooks our formulas may be wrong, so those actions are tried instead.
        hooks = {extra.kind for extra in rules.extras}
        if hooks & {"income", "tax"}:
            self.known = {id: worth for id, worth in self.known.items() if id not in ("merchant", *MARKETS)}
        self.plain_captures = "capture" not in hooks
        if not self.plain_captures:
            del self.known["city"], self.known["key"]
        self._best_cities: dict[object, tuple[float, float]] = {}

    def realm(self, realm: frozenset[str], time: int) -> float:
        profit, bonus_count = self.income(realm)
        return CITY_KEPT * (profit * self.payouts[time] + bonus_count * self.bonuses[time])

    def fortunes(self, view: View) -> list[float]:
        """Each seat's score and the income that it can expect."""
        if view.over:
            return list(view.scores)
        time, realms = view.time, view.realms
        fortunes = [score + self.realm(realm, time) for score, realm in zip(view.scores, realms, strict=True)]
        if (holder := view.yarlyk) is not None:
            for seat, realm in enumerate(realms):
                tax = self.income(realm)[0] * view.tax_rate(seat) / 100 * self.reign[time]
                fortunes[seat] -= tax
                fortunes[holder] += tax
        return fortunes

    def lead(self, view: View, seat: int) -> float:
        fortunes = self.fortunes(view)
        return (fortunes[seat] * self.players - sum(fortunes)) / self.rivals

    def prospects(self, view: View, seat: int, edge: float) -> float:
        """Roughly, the seat's chance to win, if better play will yet bring it `edge` coins.

        A lead counts for more as the income still to come shrinks.
        """
        if view.over:
            return (seat in view.winners) / len(view.winners)
        payouts = self.payouts[view.time]
        fortunes = [
            fortune + MARKER_WORTH * rate * payouts for fortune, rate in zip(self.fortunes(view), view.tax, strict=True)
        ]
        fortunes[seat] += edge
        top, spread = max(fortunes), LUCK + LUCK_PER_PAYOUT * payouts
        weights = [math.exp((fortune - top) / spread) for fortune in fortunes]
        return weights[seat] / sum(weights)

    def worth_of(self, action: str) -> Worth:
        """What winning the action is worth, as a function of a view and a seat."""
        return self.known.get(action) or partial(self.by_trial, action)

    def city(self, view: View, seat: int, city: str, owner: int | None) -> float:
        """What taking a city for sure is worth."""
        realms, time = view.realms, view.time
        mine = realms[seat]
        after = frozenset((city,)) if self.rules.city_tokens == "one" else mine | {city}
        gain = self.realm(after, time) - self.realm(mine, time)
        if owner is not None:
            theirs = realms[owner]
            gain += (self.realm(theirs, time) - self.realm(theirs - {city}, time)) / self.rivals
        return gain

    def best_city(self, view: View, seat: int) -> tuple[float, float]:
        """The worth of the best city to attack, and of the best to take with no dice.

        Quicker than `city` for each target: it takes the tracks to be even, and ignores the bonus count.
        """
        key = (view.realms, seat)
        best = self._best_cities.get(key)
        if best is None:
            capital, owners, attack, sure = self.edition.capital, view.owners, 0.0, 0.0
            left_behind = view.profit(seat) if self.rules.city_tokens == "one" else 0
            for city in view.targets(seat):
                profit: float = self.alone[city]
                held = city in owners
                profit += profit / self.rivals * held - left_behind
                if profit > sure:
                    sure = profit
                profit *= self.odds[held, city == capital]
                if profit > attack:
                    attack = profit
            if len(self._best_cities) > _CACHE_SIZE:
                self._best_cities.clear()
            best = self._best_cities[key] = (attack, sure)
        future = CITY_KEPT * self.payouts[view.time]
        return best[0] * future, best[1] * future

    def trade(self, bonus: int) -> Worth:
        income, taxed_share = self.income, self.players / self.rivals / 100

        def worth(view: View, seat: int) -> float:
            profit, count = income(view.realms[seat])
            return (profit + bonus * count) * (1 - view.tax_rate(seat) * taxed_share)

        return worth

    def campaign(self, view: View, seat: int) -> float:
        if battles := view.battles:
            return max(map(self.battle_worth.__getitem__, battles))
        return self.worth_of("city")(view, seat) if self.rules.campaign == "as_city" else 0.0

    def yarlyk(self, view: View, seat: int) -> float:
        income = self.income
        profits = [income(realm)[0] for realm in view.realms]
        rate = view.tax[seat]
        if view.yarlyk == seat:
            rate = self.next_rate[rate] - rate
        taxes = (sum(profits) - profits[seat]) * rate + profits[seat] * view.tax_rate(seat)
        return taxes / 100 * self.reign[view.time] * self.players / self.rivals

    def time(self, view: View, seat: int) -> float:
        step = self.timeline[view.time + 1]
        if step.event in self.unfamiliar:
            return self.by_trial("time", view, seat)
        if step.event == "annex":
            return self.worth_of("key")(view, seat)
        return (step.amount or 0) if step.event == "gain" else 0.0

    def targets(self, view: View, options: Sequence[Option]) -> list[float]:
        """What each answer to the open question is worth to the seat that is asked."""
        question = view.question
        assert question is not None
        seat = question.seat
        if question.action in self.unfamiliar or not self.plain_captures:
            return [self._tried(view, seat, partial(try_target, view, option.move)) for option in options]
        if question.kind == "battle":
            return [self.battle_worth[option.move] for option in options]
        owners = view.owners
        return [
            option.chance * self.city(view, seat, option.move, owners.get(option.move)) if option.chance else 0.0
            for option in options
        ]

    def by_trial(self, action: str, view: View, seat: int) -> float:
        return self._tried(view, seat, partial(try_action, view, seat, action))

    def _tried(self, view: View, seat: int, attempt: Callable[[tuple[int, ...]], Trial]) -> float:
        leads = []
        try:
            for dice in TRIAL_DICE:
                after = attempt(dice)
                leads.append(self._settled(after, seat))
                if not after.used_dice:
                    break
        except DynastyError:
            return 0.0  # a faulty rule is reported when it is really played, not when it is thought about
        return sum(leads) / len(leads) - self.lead(view, seat)

    def _settled(self, trial: Trial, seat: int) -> float:
        """The seat's lead once the open question is answered in the best way for whoever is asked."""
        if (question := trial.question) is None:
            return self.lead(trial, seat)
        outcomes = []
        for move in trial.legal_moves()[-MOST_TRIED_TARGETS:]:
            ends = []
            for dice in TRIAL_DICE:
                end = try_target(trial, move, dice)
                used_dice = end.used_dice
                for _ in range(MOST_TRIED_TARGETS):  # later questions get their first answer
                    if end.question is None:
                        break
                    end = try_target(end, end.legal_moves()[0], dice)
                    used_dice |= end.used_dice
                ends.append(end)
                if not used_dice:
                    break
            outcomes.append([sum(self.lead(end, who) for end in ends) / len(ends) for who in (question.seat, seat)])
        return max(outcomes)[1]
