"""All that stays fixed through a game, worked out once for an edition and its rules."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .edition import Edition, Effect, Step
from .errors import brief, error, nearest
from .hooks import HOOKS, Extra
from .hooks.parameters import is_colour
from .moves import Card, parse_card, raised
from .names import SPELLINGS, Lookup, known
from .rules import Rules

REPLACES = "replaces"  # among the names of hooks, it stands for the cards that replace others


class Income(NamedTuple):
    """What a set of cities brings: its `profit`, and the `bonus_count` by which the markets multiply."""

    profit: int
    bonus_count: int


class Setup:
    def __init__(self, edition: Edition, rules: Rules) -> None:
        self.edition, self.rules = edition, rules
        self.own: dict[str, Effect | Extra] = dict(edition.effects)
        deck, timeline = list(edition.deck), list(edition.timeline)
        for extra in rules.extras:
            if extra.id in self.own and extra.id != extra.replaces:
                raise error("reserved_id", value=extra.id, suggestion=f"my_{extra.id}")
            self._check_fit(extra)
            self.own[extra.id] = extra
            deck += [self._new_card(extra, typed) for typed in extra.deck]
            if extra.year is not None:
                later = (at for at, step in enumerate(timeline) if at and (step.year or 0) > extra.year)
                timeline.insert(next(later, len(timeline) - 1), Step(extra.name, extra.year, extra.id))
        self.deck, self.timeline = tuple(deck), tuple(timeline)
        self.of_colour = {colour: frozenset(c for c in deck if c.colour == colour) for colour in edition.colours}
        added = [extra.id for extra in rules.extras if extra.kind in ("card", "event") and not extra.replaces]
        # Every card and event that can be carried out: ours, then the edition's, then the user's.
        self.actions = dict.fromkeys((*SPELLINGS["action"], *SPELLINGS["event"], *edition.effects, *added)).keys()

        self.order = {city: at for at, city in enumerate(edition.cities)}
        self._steps_of = {id: (city.good, city.steps) for id, city in edition.cities.items()}
        self.every_city = frozenset(edition.cities)
        self.provinces = tuple(city for city in edition.cities if city != edition.capital)

        self.auction = rules.raising == "auction"
        self.one_city_token = rules.city_tokens == "one"
        self.pay_at_once = rules.raise_paid_by == "all"
        self._hook_in(())
        self.most_points = 0 if self.auction else max(0, rules.max_value - min(card.value for card in deck))
        # bids[points][card]: the ways to play a card for someone who can afford that many points
        ladders = {
            card: tuple(raised(card, points) for points in range(max(0, rules.max_value - card.value) + 1))
            for card in deck
        }
        self.bids = [{card: ladders[card][: points + 1] for card in deck} for points in range(self.most_points + 1)]
        self.every_raise, self.dearest_raise = self.bids[-1], self.most_points * rules.raise_price

        # Equal realms are one object, as far as can be, so that the caches below find them without comparing cities.
        shared = lru_cache(maxsize=1 << 14)(lambda realm: realm)
        self.toggled = lru_cache(maxsize=1 << 14)(lambda realm, city: shared(realm ^ {city}))
        self.income = lru_cache(maxsize=1 << 14)(self._income)
        self.border = lru_cache(maxsize=1 << 12)(self._border)
        self.rates = lru_cache(maxsize=1 << 10)(lambda markers: tuple(edition.tax[marker] for marker in markers))
        self.tax_rates = lru_cache(maxsize=1 << 12)(self._tax_rates)

    def _hook_in(self, left_out: Collection[str]) -> None:
        extras = self.rules.extras
        self.hooks = hooks = {
            hook: [extra for extra in extras if extra.kind == hook and hook not in left_out] for hook in HOOKS
        }
        self.replaced = {extra.replaces: extra for extra in extras if extra.replaces and REPLACES not in left_out}
        self.scored, self.aimed = bool(hooks["score"]), bool(hooks["targets"])
        self.hooks_into_actions = bool(hooks["trick"] or hooks["income"] or hooks["tax"] or self.replaced)
        self.hooks_into_options = bool(hooks["price"] or hooks["strength"] or hooks["stake"])
        self.usual_stakes = self.rules.action_from == "lead" and not hooks["stake"]
        has_twins = len(set(self.deck)) < len(self.deck)
        self.usual_bids = self.rules.follow_colour and not (self.hooks_into_options or hooks["cards"] or has_twins)
        self.known_options: dict[object, Any] = {}  # kept by `options`
        self._left_out = frozenset(left_out)
        self._lesser: dict[Collection[str], Setup] = {}

    def without(self, hooks: tuple[str, ...]) -> Setup:
        """The same deck and timeline, with no rules on these hooks."""
        if hooks not in self._lesser:
            twin = object.__new__(Setup)
            twin.__dict__.update(self.__dict__)
            twin._hook_in(self._left_out.union(hooks))
            self._lesser[hooks] = twin
        return self._lesser[hooks]

    def _check_fit(self, extra: Extra) -> None:
        if extra.replaces is not None:
            cards = [*SPELLINGS["action"], *(id for id in self.edition.effects if self._has_card(id))]
            if extra.replaces not in cards:
                guess = nearest(extra.replaces, cards)
                raise error("nothing_to_replace", place=extra.id, value=brief(extra.replaces), suggestion=guess)
            for other in self.own.values():
                if isinstance(other, Extra) and other.replaces == extra.replaces:
                    raise error("replaced_twice", one=other.id, other=extra.id, value=extra.replaces)
        colours = self.edition.colours
        for name, default in extra._defaults:
            value = extra.numbers[name]
            if is_colour(default) and (extra.is_ours or value != default) and value not in colours:
                raise error("no_such_colour", rule=extra.name, value=str(value), choices=colours)

    def _has_card(self, action: str) -> bool:
        return any(card.action == action for card in self.edition.deck)

    def find_action(self, typed: object) -> str:
        """A card or event that can be carried out, by its id or by any of its names."""
        if isinstance(typed, str):
            if typed in self.actions:
                return str(typed)
            own = Lookup({id: thing.name for id, thing in self.own.items()}).find(typed)
            found = getattr(self.own.get(own or ""), "replaces", None) or own or known("action").find(typed)
            if found and found in self.actions:
                return found
        raise error("action_expected", value=brief(typed), suggestion=nearest(typed, self.actions))

    def _new_card(self, extra: Extra, typed: str) -> Card:
        card = parse_card(f"{typed} {extra.id}", {extra.id: extra})
        if card is None or card.action != (extra.replaces or extra.id) or card.colour not in self.edition.colours:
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

    def gain(self, realm: frozenset[str], city: str) -> int:
        """By how much taking the city would change the profit."""
        return self.income(self.realm_after(realm, city)).profit - self.income(realm).profit

    def targets(self, realms: Sequence[frozenset[str]], seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation, before users' rules."""
        border = self.border(realms[seat])
        if self.rules.last_city == "safe":
            safe = {city for realm in realms if len(realm) == 1 for city in realm}
            return tuple([city for city in border if city not in safe])
        return border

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
