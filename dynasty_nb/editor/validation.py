"""What is wrong with a draft, in the editor's words and by sheet and row, and what of it can be drawn."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ..engine.edition import City, Edition, Good
from ..engine.errors import DynastyError, Problem, problem
from ..engine.names import Name
from ..files import fields
from ..files.edition_warnings import find_edition_warnings
from ..files.sheets import Row, Sheets, from_sheets
from ..files.vocabulary import keyword_name, vocabulary
from ..text import catalogue, say
from .rows import REFERENCES, has_generated_id, is_named, row_lookup, row_name

MAX_CITIES_LISTED = 12
_PROBLEMS_THAT_QUOTE_IDS = (
    *("route_shape", "card_shape", "amount_unused"),
    *("not_in_cities", "not_in_goods", "unknown_action", "unknown_event"),
)
_EDITOR_PROBLEM_IDS = {"unknown_action": "no_such_action_yet", "unknown_event": "no_such_event_yet"}
_NO_GOOD = "<none>"
Value = TypeVar("Value")


class ValidationResult(NamedTuple):
    """The `edition` and any `found_warnings` about it, or else the `failure`. `invalid_rows` are the places of rows, by
    sheet.
    """

    edition: Edition | None
    failure: DynastyError | None
    warnings: list[Problem]
    invalid_rows: dict[str, set[int]]


def _label(key: str, lang: str) -> str:
    """Of a sheet or a column."""
    known = (each for each in (key, f"column_{key}") if each in catalogue("editor"))
    return next((say(f"editor.{each}", lang) for each in known), key)


def _reword_problem(found: Problem, names: Mapping[str, str], lang: str) -> Problem:
    def named(ids: object) -> str:
        return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), str(ids).strip())

    args = dict(found.args)
    if args.get("key") == "capital" or (
        found.id == "not_in_cities" and say("editor.about", lang) in (found.place or "")
    ):
        return problem("no_capital_yet")
    if "key" in args:
        args["key"] = _label(args["key"], lang)
    if found.id == "route_shape":
        args["value"] = re.sub(r"[][']|None", "", args["value"]).replace(", ", " — ")
    if found.id in _PROBLEMS_THAT_QUOTE_IDS:
        args |= {name: named(args[name]) for name in ("value", "event") if name in args}
    place = " › ".join(_label(part, lang) for part in found.place.split(" › ")) if found.place else found.place
    id = _EDITOR_PROBLEM_IDS.get(found.id, found.id)
    return found._replace(id=id, args=args, place=place, suggestion=found.suggestion and named(found.suggestion))


def _deck_cell_label(card: Row, lang: str) -> str:
    """The deck is shown as a grid, so its rows have no numbers that a user could see."""
    return f"{keyword_name('colour', str(card.get('colour', '?')))(lang)} {card.get('value', '?')}"


def _merge_unreachable(problems: list[Problem]) -> list[Problem]:
    """While a map is being drawn, most cities have no route yet."""
    islands = [found.args["city"] for found in problems if found.id == "unreachable"]
    names = [*islands[:MAX_CITIES_LISTED], *["…"] * (len(islands) > MAX_CITIES_LISTED)]
    others = [found for found in problems if found.id != "unreachable"]
    return [problem("no_routes_yet", cities=names), *others] if islands else others


def validate_sheets(sheets: Sheets, removed: list[Row], lang: str) -> ValidationResult:
    """Rows that were `removed` may still be referred to, and are then called by their names."""
    titles = {sheet: say(f"editor.{sheet}", lang) for sheet in sheets}
    labelled = {
        sheet: {f"{titles[sheet]} {number}": row for number, row in enumerate(rows, 1)}
        for sheet, rows in sheets.items()
    }
    unnamed = {
        sheet: places
        for sheet in REFERENCES
        if (
            places := {at for at, row in enumerate(sheets[sheet]) if not is_named(row) and has_generated_id(sheet, row)}
        )
    }
    nameless = [problem("no_name_yet", place=titles[sheet], count=len(each)) for sheet, each in unnamed.items()]
    try:
        edition = from_sheets(labelled)
    except DynastyError as failure:
        problems = list(failure.problems)
    else:
        found_warnings = find_edition_warnings(edition)
        is_brief = any(warning.id in ("ends_at_once", "brief_game") for warning in found_warnings)
        return ValidationResult(
            edition, None, nameless + found_warnings, unnamed | ({"timeline": set()} if is_brief else {})
        )
    rows_at = {label: (sheet, at) for sheet, rows in labelled.items() for at, label in enumerate(rows)}
    faulty = unnamed
    for found in problems:
        label = (found.place or "about").split(" › ")[0]
        if label in rows_at:
            faulty.setdefault(rows_at[label][0], set()).add(rows_at[label][1])
        elif label in sheets:
            faulty.setdefault(label, set())
    names = {id: keyword_name(kind, id)(lang) for kind in ("action", "event") for id in vocabulary()[kind]}
    rows = [*removed, *(row for sheet in REFERENCES for row in sheets[sheet])]
    names |= {str(row["id"]): row_name(row, lang) for row in rows if "id" in row}
    cells = {label: f"{titles['deck']}, {_deck_cell_label(card, lang)}" for label, card in labelled["deck"].items()}
    placed = [found._replace(place=cells.get(found.place or "", found.place)) for found in problems]
    worded = [_reword_problem(found, names, lang) for found in _merge_unreachable(placed)]
    return ValidationResult(None, DynastyError(*worded, *nameless), [], faulty)


def _parse_or_none(reader: Callable[[Any], Value], value: object) -> Value | None:
    try:
        return None if value is None else reader(value)
    except DynastyError:
        return None


def _name(row: Row) -> Name:
    en, ru = (_parse_or_none(fields.parse_text, row.get(lang)) or "" for lang in ("en", "ru"))
    return Name.with_fallback(en, ru, "?")


def preview_edition(sheets: Sheets) -> Edition:
    """Enough for the map, whatever is wrong, and no more. Its cities have their rows' ids."""
    goods = {
        str(row.get("id")): Good(_name(row), _parse_or_none(fields.parse_track, row.get("track")) or (0,))
        for row in sheets["goods"]
    }
    good_names = row_lookup(sheets["goods"])
    city_names = row_lookup(sheets["cities"])
    cities: dict[str, City] = {}
    places: dict[str, tuple[float, float]] = {}
    for row in sheets["cities"]:
        lat, lon = (
            _parse_or_none(partial(fields.parse_degrees, limit=most), row.get(key))
            for key, most in (("lat", 90), ("lon", 180))
        )
        x, y = (_parse_or_none(fields.parse_map_coordinate, row.get(key)) for key in ("x", "y"))
        steps = _parse_or_none(partial(fields.parse_int, high=100), row.get("steps"))
        good = good_names.find(row.get("good", "")) or _NO_GOOD
        cities[str(row.get("id"))] = City(_name(row), good, 1 if steps is None else steps, lat, lon)
        places |= {} if x is None or y is None else {str(row.get("id")): (x, y)}
    if any(city.good == _NO_GOOD for city in cities.values()):
        goods[_NO_GOOD] = Good(Name("?", "?"), (0,))
    routes: dict[frozenset[str], tuple[str, str]] = {}
    for row in sheets["routes"]:
        start, end = (city_names.find(row.get(key, "")) for key in ("from", "to"))
        if start and end and start != end:
            routes.setdefault(frozenset((start, end)), (start, end))
    capital = city_names.find(sheets["about"][0].get("capital", "")) or ""
    return Edition(Name("", ""), capital, (), tuple(routes.values()), goods, cities, {}, (), (), {}, places)
