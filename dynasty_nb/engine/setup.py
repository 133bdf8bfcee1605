"""All that stays fixed through a game, worked out once for an edition and its rules."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from .edition import Edition, Effect, Step
from .errors import error, nearest
from .extras import HOOKS, Extra
from .moves import Card, parse_card, raised
from .rules import Rules


class Income(NamedTuple):
    """What a set of cities brings: its `profit`, and the `bonus_count` by which the markets multiply."""

    profit: int
    bonus_count: int


class Setup:
    def __init__(self, edition: Edition, rules: Rules) -> None:
        self.edition, self.rules = edition, rules
        self.own: dict[str, Effect | Extra] = dict(edition.effects)
        self.hooks = {hook: [extra for extra in rules.extras if extra.kind == hook] for hook in HOOKS}
        deck, timeline = list(edition.deck), list(edition.timeline)
        for extra in rules.extras:
            if extra.id in self.own:
                raise error("reserved_id", value=extra.id, suggestion=f"my_{extra.id}")
            self.own[extra.id] = extra
            deck += [self._new_card(extra, typed) for typed in extra.deck]
            if extra.year is not None:
                later = (at for at, step in enumerate(timeline) if at and (step.year or 0) > extra.year)
                timeline.insert(next(later, len(timeline) - 1), Step(extra.name, extra.year, extra.id))
        self.deck, self.timeline = tuple(deck), tuple(timeline)

        self.order = {city: at for at, city in enumerate(edition.cities)}
        self._steps_of = {id: (city.good, city.steps) for id, city in edition.cities.items()}
        self.every_city = frozenset(edition.cities)
        self.provinces = tuple(city for city in edition.cities if city != edition.capital)

        self.auction = rules.raising == "auction"
        self.one_city_token = rules.city_tokens == "one"
        self.hooks_into_actions = any(self.hooks[hook] for hook in ("trick", "income", "tax"))
        self.pay_at_once = rules.raise_paid_by == "all"
        self.priced_by_hooks = bool(self.hooks["price"])
        self.usual_bids = rules.follow_colour and not self.priced_by_hooks and len(set(deck)) == len(deck)
        self.most_points = 0 if self.auction else max(0, rules.max_value - min(card.value for card in deck))
        # bids[points][card]: the ways to play a card for someone who can afford that many points
        ladders = {
            card: tuple(raised(card, points) for points in range(max(0, rules.max_value - card.value) + 1))
            for card in deck
        }
        self.bids = [{card: ladders[card][: points + 1] for card in deck} for points in range(self.most_points + 1)]
        self.every_raise, self.dearest_raise = self.bids[-1], self.most_points * rules.raise_price

        self.income = lru_cache(maxsize=1 << 14)(self._income)
        self.border = lru_cache(maxsize=1 << 12)(self._border)
        self.gains = lru_cache(maxsize=1 << 12)(self._gains)
        self.rates = lru_cache(maxsize=1 << 10)(lambda markers: tuple(edition.tax[marker] for marker in markers))
        self.tax_rates = lru_cache(maxsize=1 << 12)(self._tax_rates)
        self.known_options: dict[object, Any] = {}  # kept by `options`

    def _new_card(self, extra: Extra, typed: str) -> Card:
        card = parse_card(f"{typed} {extra.id}", {extra.id: extra})
        if card is None or card.action != extra.id or card.colour not in self.edition.colours:
            guess = nearest(typed, [f"{card.colour} {card.value}" for card in self.edition.deck])
            raise error("extra_card", place=extra.id, value=typed, suggestion=guess)
        return card

    def tracks(self, realm: frozenset[str]) -> dict[str, int]:
        """Where the marker of each good that the realm has stands."""
        steps: dict[str, int] = {}
        for good, count in map(self._steps_of.__getitem__, realm):
            steps[good] = steps.get(good, 0) + count
        return steps

    def _income(self, realm: frozenset[str]) -> Income:
        steps, profit = self.tracks(realm), 0
        for id, good in self.edition.goods.items():
            profit += good.value(steps.get(id, 0))
        return Income(profit, len(realm if self.rules.market_bonus == "per_city" else steps))

    def _tax_rates(self, markers: tuple[int, ...], holder: int | None) -> tuple[int, ...]:
        """The per cent of a taxed income that each seat pays to the Yarlyk's holder."""
        by_own_marker = self.rules.tax_rises == "for_payers"
        return tuple(
            0 if holder is None or holder == seat else self.edition.tax[marker if by_own_marker else markers[holder]]
            for seat, marker in enumerate(markers)
        )

    def realm_after(self, realm: frozenset[str], city: str) -> frozenset[str]:
        """The cities of a player who takes one more."""
        return frozenset((city,)) if self.one_city_token else realm | {city}

    def _gains(self, realm: frozenset[str]) -> dict[str, int]:
        """For each city on the realm's border, by how much taking it would change the profit."""
        income, profit = self.income, self.income(realm).profit
        return {city: income(self.realm_after(realm, city)).profit - profit for city in self.border(realm)}

    def _border(self, realm: frozenset[str]) -> tuple[str, ...]:
        if not realm:
            return self.provinces
        neighbours = self.edition.neighbours
        return tuple(sorted(realm.union(*[neighbours[city] for city in realm]) - realm, key=self.order.__getitem__))

    def __reduce__(self) -> tuple[Any, ...]:
        return prepare, (self.edition, self.rules)


@lru_cache(maxsize=32)
def prepare(edition: Edition, rules: Rules) -> Setup:
    return Setup(edition, rules)
