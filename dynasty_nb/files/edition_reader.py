"""Turns plain data into an `Edition`, or lists everything that is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from ..engine import Card, DynastyError, Edition, Name, error
from ..engine.edition import EDITION_FORMAT, Battle, City, Effect, Good, TimelineStep
from ..engine.errors import Problem, closest_match, format_value, problem
from ..engine.moves import make_card
from ..engine.names import NameLookup, normalize_name
from ..text import MAX_PROBLEMS_SHOWN
from . import fields
from .reading import check_format
from .vocabulary import keyword_lookup, vocabulary

LIMITS = {
    "cities": 1000,
    "routes": 10_000,
    "goods": 100,
    "battles": 500,
    "effects": 500,
    "timeline": 1000,
    "tax": 100,
    "deck": 2000,
}
MIN_CARDS = 12  # two hands of six
MAX_CARD_VALUE = 99
_REQUIRED_KEYS = ("capital", "tax", "routes", "goods", "cities", "deck", "timeline")
_OPTIONAL_KEYS = ("format", "name", "battles", "effects")

Data = Mapping[str, object]
DataPath = tuple[str | int, ...]
Route = tuple[str, str]
Entry = TypeVar("Entry", bound=fields.NamedEntry)
Value = TypeVar("Value")


def _entry_name(entry: fields.NamedEntry, fallback: str) -> Name:
    return Name.with_fallback(entry.en, entry.ru, entry.name or fallback)


def _connected_components(neighbours: Mapping[str, set[str]]) -> Iterator[set[str]]:
    """The groups of cities that routes join. networkx would do it, but is slow to import, above all in a browser."""
    seen: set[str] = set()
    for first in neighbours:
        if first not in seen:
            component = {first}
            frontier = {first}
            while frontier := {near for city in frontier for near in neighbours[city]} - component:
                component |= frontier
            seen |= component
            yield component


def _is_reserved(id: str, section: str) -> bool:
    """Whether the id is blank, or would be mistaken for one of the game's own words in a move or a card."""
    if section == "effects" and ("+" in id or keyword_lookup("action").find(id) or keyword_lookup("event").find(id)):
        return True
    return not normalize_name(id) or bool(keyword_lookup("move").find(id))


class EditionReader:
    """Reads one edition. It goes on after a problem, so that a user sees all of them at once."""

    def __init__(self, places: Mapping[DataPath, str] | None = None, problems: Collection[Problem] = ()) -> None:
        """`places` gives paths in the data labels such as "cities!4". `problems` are those found so far."""
        self._path_labels = places or {}
        self._problems = list(problems)
        self._city_positions: dict[str, tuple[float, float]] = {}

    def _report(self, place: DataPath, *problems: Problem) -> None:
        cut = next((cut for cut in range(len(place), 0, -1) if place[:cut] in self._path_labels), 0)
        parts = [self._path_labels[place[:cut]]] if cut else []
        parts += [f"#{part + 1}" if isinstance(part, int) else format_value(part) for part in place[cut:]]
        self._problems += [found._replace(place=" › ".join(parts)) for found in problems]

    def _try_parse(self, place: DataPath, reader: Callable[[object], Value], value: object) -> Value | None:
        try:
            return reader(value)
        except DynastyError as failure:
            self._report(place, *failure.problems)
            return None

    def _read_keys(self, place: DataPath, raw: object, allowed: Collection[str]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, value in self._read_mapping(place, raw).items():
            id = keyword_lookup("key").find(key)
            if id is None or id not in allowed:
                guess = closest_match(key, allowed)
                self._report(place, problem("unknown_key", value=format_value(key), suggestion=guess))
            elif id in found:
                self._report(place, problem("twice", value=format_value(key)))
            elif value is not None and not (isinstance(value, str) and not value.strip()):
                found[id] = value
        return found

    def _read_mapping(self, place: DataPath, raw: object) -> Mapping[str, object]:
        if isinstance(raw, Mapping):
            return raw
        self._report(place, problem("table_expected", value=format_value(raw)))
        return {}

    def _read_list(self, place: DataPath, raw: object) -> list[object]:
        if isinstance(raw, list | tuple):
            return list(raw)
        self._report(place, problem("list_expected", value=format_value(raw)))
        return []

    def _read_entry(self, place: DataPath, values: dict[str, object], model: type[Entry]) -> Entry:
        """The entry, keeping the valid fields of a faulty one so that other entries can still refer to it."""
        try:
            return model.model_validate(values)
        except ValidationError as failure:
            valid: dict[str, Any] = {k: v for k, v in values.items() if isinstance(v, str)}
            for detail in failure.errors():
                key = str(detail["loc"][0])
                cause = detail.get("ctx", {}).get("error")
                valid[key] = None
                if isinstance(cause, DynastyError):
                    self._report((*place, key), *cause.problems)
                else:
                    self._report(place, problem("missing_key", key=key))
            blanks: dict[str, Any] = {k: None for k, field in model.model_fields.items() if field.is_required()}
            return model.model_construct(None, **(blanks | values | valid))

    def _read_entries(self, data: Data, section: str, model: type[Entry]) -> dict[str, tuple[str, Name, Entry]]:
        """The entries of a section by id: the key as it was typed, the name and the entry."""
        found: dict[str, tuple[str, Name, Entry]] = {}
        seen = set()
        for key, value in self._read_mapping((section,), data.get(section, {})).items():
            place = (section, key)
            typed = self._try_parse(place, fields.parse_text, key)
            if typed is None:
                continue
            id = "_".join(map(normalize_name, typed.split("_")))
            if _is_reserved(id, section):
                self._report(place, problem("reserved_id", value=typed))
            elif normalize_name(id) in seen:
                self._report(place, problem("twice", value=typed))
            seen.add(normalize_name(id))
            entry = self._read_entry(place, self._read_keys(place, value, model.model_fields), model)
            name = _entry_name(entry, typed)
            found[id] = (key, Name(str(name.en), str(name.ru)), entry)
        return found

    def _resolve_reference(self, place: DataPath, lookup: NameLookup, word: object, missing: str) -> str:
        if word is None:
            return ""
        found = lookup.find_all(word)
        if len(found) > 1:
            self._report(place, problem("ambiguous", value=format_value(word), choices=found))
        elif not found:
            suggestion = lookup.closest_match(word) if len(self._problems) < MAX_PROBLEMS_SHOWN else None
            self._report(place, problem(missing, value=format_value(word), suggestion=suggestion))
        return found[0] if len(found) == 1 else ""

    def read(self, raw: Mapping[str, object]) -> Edition:
        """The edition, or a `DynastyError` with every problem."""
        data = self._read_keys((), raw, (*_REQUIRED_KEYS, *_OPTIONAL_KEYS))
        check_format(data, EDITION_FORMAT)
        _check_limits(data)
        for key in _REQUIRED_KEYS:
            if key not in data:
                self._report((), problem("missing_key", key=key))
        title = data.get("name", {})
        title = self._read_keys(("name",), title, ("en", "ru")) if isinstance(title, Mapping) else {"name": title}
        good_entries = self._read_entries(data, "goods", fields.GoodEntry).items()
        goods = {id: Good(name, entry.track) for id, (_, name, entry) in good_entries}
        battle_entries = self._read_entries(data, "battles", fields.BattleEntry).items()
        battles = {id: Battle(name, entry.year, entry.faces, entry.prize) for id, (_, name, entry) in battle_entries}
        effects = self._read_effects(data)
        cities, routes, capital = self._read_board(data, goods)
        edition = Edition(
            name=_entry_name(self._read_entry(("name",), title, fields.NamedEntry), "Dynasty"),
            capital=capital,
            tax=self._read_tax(data["tax"]) if "tax" in data else (),
            routes=routes,
            goods=goods,
            cities=cities,
            battles=battles,
            deck=self._read_deck(data["deck"], effects) if "deck" in data else (),
            timeline=self._read_timeline(data["timeline"], effects) if "timeline" in data else (),
            effects=effects,
            places=self._city_positions,
        )
        if self._problems:
            raise DynastyError(*self._problems)
        return edition

    def _read_tax(self, raw: object) -> tuple[int, ...]:
        typed = self._try_parse(("tax",), fields.parse_list, raw)
        rates = [self._try_parse(("tax", at), fields.parse_percent, rate) for at, rate in enumerate(typed or ())]
        valid = [rate for rate in rates if rate is not None]
        if typed == [] or valid != sorted(set(valid)):
            self._report(("tax",), problem("tax_steps"))
        return tuple(valid)

    def _read_effects(self, data: Data) -> dict[str, Effect]:
        effects = {}
        for id, (key, name, entry) in self._read_entries(data, "effects", fields.EffectEntry).items():
            if entry.gains is not None and entry.pays is not None:
                self._report(("effects", key), problem("gains_and_pays"))
            if entry.taxed is True and (entry.pays is not None or entry.party != "bank"):
                self._report(("effects", key), problem("taxed_effect"))
            effects[id] = Effect(name, **{field: value for field, value in entry if field not in ("en", "ru", "name")})
        return effects

    def _read_board(self, data: Data, goods: Mapping[str, Good]) -> tuple[dict[str, City], tuple[Route, ...], str]:
        """The cities, the routes and the capital."""
        entries = self._read_entries(data, "cities", fields.CityEntry)
        good_names = NameLookup({id: good.name for id, good in goods.items()})
        cities = {}
        for id, (key, name, entry) in entries.items():
            typed_good = entry.good if goods else None  # a lack of goods is reported once, and not for each city
            good = self._resolve_reference(("cities", key, "good"), good_names, typed_good, "not_in_goods")
            if len(entry.model_fields_set & {"lat", "lon"}) == 1:
                self._report(("cities", key), problem("half_coordinates"))
            if len(entry.model_fields_set & {"x", "y"}) == 1:
                self._report(("cities", key), problem("half_place"))
            elif entry.x is not None and entry.y is not None:
                self._city_positions[id] = entry.x, entry.y
            cities[id] = City(name, good, entry.steps, entry.lat, entry.lon)
        if "goods" in data and not goods:
            self._report(("goods",), problem("no_goods"))
        if "cities" in data and len(cities) < 3:
            self._report(("cities",), problem("few_cities"))
        if not cities:
            return {}, (), ""
        names = NameLookup({id: city.name for id, city in cities.items()})
        capital = self._resolve_reference(("capital",), names, data.get("capital"), "not_in_cities")
        neighbours: dict[str, set[str]] = {id: set() for id in cities}
        routes = []
        for at, route in enumerate(self._read_list(("routes",), data.get("routes", []))):
            if not isinstance(route, list | tuple) or len(route) != 2 or any(end is None for end in route):
                self._report(("routes", at), problem("route_shape", value=format_value(route)))
                continue
            start, end = (self._resolve_reference(("routes", at), names, word, "not_in_cities") for word in route)
            if start and start == end:
                self._report(("routes", at), problem("route_shape", value=format_value(route)))
            elif start and end and end not in neighbours[start]:
                neighbours[start].add(end)
                neighbours[end].add(start)
                routes.append((start, end))
        largest_component = max(_connected_components(neighbours), key=len)
        for id, (key, name, _) in entries.items():
            if id not in largest_component and "routes" in data:
                self._report(("cities", key), problem("unreachable", city=name))
        return cities, tuple(routes), capital

    def _read_deck(self, raw: object, effects: Mapping[str, Effect]) -> tuple[Card, ...]:
        actions = NameLookup({**vocabulary()["action"], **{id: effect.name for id, effect in effects.items()}})
        suits: dict[str, list[Card]] = {}
        for key, cards in self._read_mapping(("deck",), raw).items():
            place = ("deck", key)
            colour = keyword_lookup("colour").find(key)
            colour = colour or normalize_name(self._try_parse(place, fields.parse_text, key) or "")
            if not re.fullmatch(r"[^\d+]+", colour):
                self._report(place, problem("colour_name", value=format_value(key)))
            for at, typed in enumerate(self._read_list(place, cards)):
                found = re.fullmatch(r"(\d{1,9})(?:[.,]00?)?(?![\d.,]) ?(.+)", normalize_name(typed))
                if not found or int(found[1]) > MAX_CARD_VALUE:
                    self._report((*place, at), problem("card_shape", value=format_value(typed), limit=MAX_CARD_VALUE))
                    continue
                action = self._resolve_reference((*place, at), actions, found[2], "unknown_action")
                suits.setdefault(colour, []).append(make_card(colour, int(found[1]), action, 0))
        deck = tuple(card for cards in suits.values() for card in cards)
        if not any(card.action == "time" for card in deck):
            self._report(("deck",), problem("no_time_card"))
        if len(deck) < MIN_CARDS:
            self._report(("deck",), problem("few_cards", count=len(deck), least=MIN_CARDS))
        return deck

    def _read_timeline(self, raw: object, effects: Mapping[str, Effect]) -> tuple[TimelineStep, ...]:
        events = NameLookup({**vocabulary()["event"], **{id: effect.name for id, effect in effects.items()}})
        steps = []
        listed = self._read_list(("timeline",), raw)
        for at, value in enumerate(listed):
            place = ("timeline", at)
            values = self._read_keys(place, value, fields.StepEntry.model_fields)
            entry = self._read_entry(place, values, fields.StepEntry)
            event = self._resolve_reference((*place, "event"), events, entry.event, "unknown_event")
            if event in ("gain", "all_pay") and "amount" not in values:
                self._report(place, problem("missing_key", key="amount"))
            elif event and event not in ("gain", "all_pay") and entry.amount:
                self._report(place, problem("amount_unused", event=event))
            if event == "end" and at < len(listed) - 1:
                self._report(place, problem("early_end"))
            steps.append(TimelineStep(_entry_name(entry, str(at + 1)), entry.year, event, entry.amount))
        if len(steps) < 2 or all(step.event != "end" for step in steps):
            self._report(("timeline",), problem("no_end"))
        return tuple(steps)


def _check_limits(data: Mapping[str, object]) -> None:
    for section, limit in LIMITS.items():
        value = data.get(section)
        size = len(value) if isinstance(value, Mapping | list | tuple) else 0
        if section == "deck" and isinstance(value, Mapping):
            size = max(size, sum(len(cards) for cards in value.values() if isinstance(cards, list | tuple)))
        if size > limit:
            raise error("over_limit", place=section, count=size, limit=limit)
