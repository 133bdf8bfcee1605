"""`GameConfig`: all that stays fixed through a game, worked out once for an edition and its rules."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from .edition import Edition, Effect, TimelineStep
from .errors import check_list, closest_match, error, format_value
from .hooks import HOOKS, Extra, Hook
from .hooks.lint import lint_colours, lint_ids
from .hooks.parameters import is_colour
from .hooks.purity import reads_only_card
from .hooks.step_limit import warn_about_rule
from .moves import Card, make_card, parse_card, raise_card
from .names import SPELLINGS, NameLookup, builtin_lookup
from .rules import Rules

REPLACES: Final = "replaces"  # in a list of hooks, it stands for the cards that replace others
BID_HOOKS: tuple[Hook, ...] = ("cards", "strength", "price", "stake")


class Income(NamedTuple):
    """What a set of cities brings: its `profit`, and the `bonus_count` by which the markets multiply."""

    profit: int
    bonus_count: int


class GameConfig:
    """The deck, timeline and hooks with users' extras added, and cached look-ups. Get one from `get_config`."""

    # An instance dictionary with this many names is slower to read.
    __slots__ = (
        "_city_goods", "_disabled_hooks", "_reduced_configs", "actions", "all_bids", "all_cities", "bids_by_points",
        "border", "city_order", "custom", "deck", "edition", "has_action_hooks", "has_auction", "has_fixed_bids",
        "has_lead_hooks", "has_one_city_token", "has_plain_options", "has_plain_tricks", "has_score_hooks",
        "has_target_hooks", "hooks", "income", "known_strengths", "marker_rates", "max_points", "max_raise_price",
        "pays_at_once", "replacements", "rules", "start_cities", "tax_rates", "timeline", "toggle_city",
    )  # fmt: skip

    def __init__(self, edition: Edition, rules: Rules) -> None:
        self.edition = edition
        self.rules = rules
        self.custom: dict[str, Effect | Extra] = dict(edition.effects)
        deck = list(edition.deck)
        timeline = list(edition.timeline)
        for extra in rules.extras:
            if extra.id in self.custom and extra.id != extra.replaces:
                raise error("reserved_id", value=extra.id, suggestion=f"my_{extra.id}")
            self._check_extra(extra)
            self.custom[extra.id] = extra
            deck += [self._parse_extra_card(extra, typed) for typed in extra.deck]
            if extra.year is not None:
                later = (at for at, step in enumerate(timeline) if at and (step.year or 0) > extra.year)
                timeline.insert(next(later, len(timeline) - 1), TimelineStep(extra.name, extra.year, extra.id))
        self.deck = tuple(deck)
        self.timeline = tuple(timeline)
        added = [extra.id for extra in rules.extras if extra.kind in ("card", "event") and not extra.replaces]
        # Every card and event that can be carried out: ours, then the edition's, then the user's.
        self.actions = dict.fromkeys((*SPELLINGS["action"], *SPELLINGS["event"], *edition.effects, *added)).keys()

        self.city_order = {city: at for at, city in enumerate(edition.cities)}
        self._city_goods = {id: (city.good, city.steps) for id, city in edition.cities.items()}
        self.all_cities = frozenset(edition.cities)
        self.start_cities = tuple(city for city in edition.cities if city != edition.capital)

        self.has_auction = rules.raising == "auction"
        self.has_one_city_token = rules.city_tokens == "one"
        self.pays_at_once = rules.raise_paid_by == "all"
        self._index_hooks(())
        self.max_points = 0 if self.has_auction else max(0, rules.max_value - min(card.value for card in deck))
        # bids_by_points[points][card]: the ways to play a card for someone who can afford that many points
        raises = {
            card: tuple(raise_card(card, points) for points in range(max(0, rules.max_value - card.value) + 1))
            for card in deck
        }
        self.bids_by_points = [
            {card: raises[card][: points + 1] for card in deck} for points in range(self.max_points + 1)
        ]
        self.all_bids = self.bids_by_points[-1]
        self.max_raise_price = self.max_points * rules.raise_price

        # Equal sets of cities are made one object, so that caches find them without comparing their members.
        intern = lru_cache(maxsize=1 << 14)(lambda owned: owned)
        self.toggle_city = lru_cache(maxsize=1 << 14)(lambda owned, city: intern(owned ^ {city}))
        self.income = lru_cache(maxsize=1 << 14)(self._compute_income)
        self.border = lru_cache(maxsize=1 << 12)(self._compute_border)
        self.marker_rates = lru_cache(maxsize=1 << 10)(lambda markers: tuple(edition.tax[marker] for marker in markers))
        self.tax_rates = lru_cache(maxsize=1 << 12)(self._compute_tax_rates)

    def _index_hooks(self, left_out: Collection[str]) -> None:
        extras = self.rules.extras
        rules = [part for extra in extras for part in (extra, *extra.parts) if part.kind not in left_out]
        hooks = {hook: [rule for rule in rules if rule.kind == hook] for hook in HOOKS}
        self.hooks = hooks
        self.replacements = {extra.replaces: extra for extra in extras if extra.replaces and REPLACES not in left_out}
        self.has_score_hooks = bool(hooks["score"])
        self.has_target_hooks = bool(hooks["targets"])
        self.has_lead_hooks = bool(hooks["lead"])
        self.has_action_hooks = bool(hooks["trick"] or hooks["income"] or hooks["tax"] or self.replacements)
        # Whether `fastpath` may list the bids, and whether it may list their options.
        self.has_plain_tricks = (
            self.rules.follow_colour
            and len(set(self.deck)) == len(self.deck)
            and not any(hooks[hook] for hook in BID_HOOKS)
        )
        self.has_plain_options = self.has_plain_tricks and not hooks["roll"]
        # Whether a bid's strength depends only on the card and the led colour, and its price and stake are plain.
        self.has_fixed_bids = not hooks["price"] and not hooks["stake"] and all(map(reads_only_card, hooks["strength"]))
        self.known_strengths: dict[object, float | None] = {}  # filled only if it `has_fixed_bids`
        self._disabled_hooks = frozenset(left_out)
        self._reduced_configs: dict[Collection[str], GameConfig] = {}

    def without_hooks(self, hooks: tuple[str, ...]) -> GameConfig:
        """The same deck and timeline, with no rules on these hooks."""
        if hooks not in self._reduced_configs:
            clone = object.__new__(GameConfig)
            for name in self.__slots__:
                setattr(clone, name, getattr(self, name))
            clone._index_hooks(self._disabled_hooks.union(hooks))
            self._reduced_configs[hooks] = clone
        return self._reduced_configs[hooks]

    def _check_extra(self, extra: Extra) -> None:
        if extra.replaces is not None:
            cards = [*SPELLINGS["action"], *(id for id in self.edition.effects if self._has_card(id))]
            if extra.replaces not in cards:
                guess = closest_match(extra.replaces, cards)
                raise error("nothing_to_replace", place=extra.id, value=format_value(extra.replaces), suggestion=guess)
            for other in self.custom.values():
                if isinstance(other, Extra) and other.replaces == extra.replaces:
                    raise error("replaced_twice", one=other.id, other=extra.id, value=extra.replaces)
        colours = self.edition.colours
        cities = NameLookup({id: city.name for id, city in self.edition.cities.items()})
        for warning in (*lint_colours(extra, colours), *lint_ids(extra, cities)):
            warn_about_rule(warning)
        for name, default in extra._defaults:
            value = extra.numbers[name]
            if is_colour(default) and (extra.is_from_shelf or value != default) and value not in colours:
                raise error("no_such_colour", rule=extra.name, value=str(value), choices=colours)

    def _has_card(self, action: str) -> bool:
        return any(card.action == action for card in self.edition.deck)

    def find_action(self, typed: object) -> str:
        """A card or event that can be carried out, by its id or by any of its names."""
        if isinstance(typed, str):
            if typed in self.actions:
                return str(typed)
            own = NameLookup({id: thing.name for id, thing in self.custom.items()}).find(typed)
            found = getattr(self.custom.get(own or ""), "replaces", None) or own or builtin_lookup("action").find(typed)
            if found and found in self.actions:
                return found
        raise error("action_expected", value=format_value(typed), suggestion=closest_match(typed, self.actions))

    def find_cities(self, cities: Iterable[str]) -> frozenset[str]:
        """The ids of cities that are given by id or by name."""
        if isinstance(cities, frozenset) and cities <= self.all_cities:
            return cities
        return frozenset(map(self.edition.find_city, check_list(cities, "cities")))

    def _parse_extra_card(self, extra: Extra, typed: str) -> Card:
        card = parse_card(f"{typed} {extra.id}", {extra.id: extra})
        colours = self.edition.colours
        if card and extra.is_from_shelf and card.colour not in colours:  # its user cannot change the shelf's cards
            colour = colours[extra.deck.index(typed) % len(colours)]
            card = make_card(colour, card.value, card.action, 0)
        if card is None or card.action != (extra.replaces or extra.id) or card.colour not in self.edition.colours:
            guess = closest_match(typed, [f"{card.colour} {card.value}" for card in self.edition.deck])
            raise error("extra_card", place=extra.id, value=typed, suggestion=guess)
        return card

    def tracks(self, owned: frozenset[str]) -> dict[str, int]:
        """For each good that these cities have, how many steps its marker has moved."""
        steps: dict[str, int] = {}
        for good, count in map(self._city_goods.__getitem__, sorted(owned)):
            steps[good] = steps.get(good, 0) + count
        return steps

    def _compute_income(self, owned: frozenset[str]) -> Income:
        steps = self.tracks(owned)
        profit = 0
        for id, good in self.edition.goods.items():
            profit += good.value(steps.get(id, 0))
        return Income(profit, len(owned if self.rules.market_bonus == "per_city" else steps))

    def _compute_tax_rates(self, markers: tuple[int, ...], holder: int | None) -> tuple[int, ...]:
        """The per cent of a taxed income that each seat pays to the Yarlyk's holder."""
        by_own_marker = self.rules.tax_rises == "for_payers"
        return tuple(
            0 if holder is None or holder == seat else self.edition.tax[marker if by_own_marker else markers[holder]]
            for seat, marker in enumerate(markers)
        )

    def profit_gain(self, owned: frozenset[str], city: str) -> int:
        """By how much the profit would change with a city that is not yet `owned`."""
        after = frozenset((city,)) if self.has_one_city_token else self.toggle_city(owned, city)
        return self.income(after).profit - self.income(owned).profit

    def targets(self, realms: Sequence[frozenset[str]], seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation, before users' rules."""
        border = self.border(realms[seat])
        if self.rules.last_city == "safe":
            safe = {city for owned in realms if len(owned) == 1 for city in owned}
            return tuple([city for city in border if city not in safe])
        return border

    def _compute_border(self, owned: frozenset[str]) -> tuple[str, ...]:
        """The cities next to these. A player with no city may aim at any but the capital."""
        if not owned:
            return self.start_cities
        neighbours = self.edition.neighbours
        return tuple(
            sorted(owned.union(*[neighbours[city] for city in owned]) - owned, key=self.city_order.__getitem__)
        )

    def __reduce__(self) -> tuple[object, ...]:
        return get_config, (self.edition, self.rules)


@lru_cache(maxsize=32)
def get_config(edition: Edition, rules: Rules) -> GameConfig:
    """A cached `GameConfig`, so that games with an equal edition and equal rules share their look-ups."""
    return GameConfig(edition, rules)
