"""Lists a draft's problems by sheet and row, and builds a preview of the map from the parts that are valid."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from ..engine import DynastyError, Edition, Name
from ..engine.edition import City, Good
from ..engine.errors import Problem, problem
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
    """The `edition` and its `warnings`, or else the `failure`. `invalid_rows` has the rows' indexes, by sheet."""

    edition: Edition | None
    failure: DynastyError | None
    warnings: list[Problem]
    invalid_rows: dict[str, set[int]]


def _label(key: str, lang: str) -> str:
    """The editor's label for a sheet or a column."""
    known = (each for each in (key, f"column_{key}") if each in catalogue("editor"))
    return next((say(f"editor.{each}", lang) for each in known), key)


def _reword_problem(found: Problem, names: Mapping[str, str], lang: str) -> Problem:
    """Words a problem for the editor, with labels and `names` in place of the keys and ids of a file."""

    def named(ids: object) -> str:
        return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), str(ids).strip())

    args = dict(found.args)
    is_on_about_sheet = say("editor.about", lang) in (found.place or "")
    if args.get("key") == "capital" or (found.id == "not_in_cities" and is_on_about_sheet):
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
    """Names a card by its colour and value, as the deck is shown as a grid with no row numbers."""
    return f"{keyword_name('colour', str(card.get('colour', '?')))(lang)} {card.get('value', '?')}"


def _merge_unreachable(problems: list[Problem]) -> list[Problem]:
    """Reports all unreachable cities as one problem, as there are many while a map is being drawn."""
    unreachable = [found.args["city"] for found in problems if found.id == "unreachable"]
    names = [*unreachable[:MAX_CITIES_LISTED], "…"] if len(unreachable) > MAX_CITIES_LISTED else unreachable
    others = [found for found in problems if found.id != "unreachable"]
    return [problem("no_routes_yet", cities=names), *others] if unreachable else others


def _unnamed_rows(sheet: str, rows: list[Row]) -> set[int]:
    return {at for at, row in enumerate(rows) if not is_named(row) and has_generated_id(sheet, row)}


def validate_sheets(sheets: Sheets, removed: list[Row], lang: str) -> ValidationResult:
    """Checks the sheets. `removed` are deleted rows, so that a problem that refers to one can give its name."""
    titles = {sheet: say(f"editor.{sheet}", lang) for sheet in sheets}
    labelled = {
        sheet: {f"{titles[sheet]} {number}": row for number, row in enumerate(rows, 1)}
        for sheet, rows in sheets.items()
    }
    invalid = {sheet: unnamed for sheet in REFERENCES if (unnamed := _unnamed_rows(sheet, sheets[sheet]))}
    nameless = [problem("no_name_yet", place=titles[sheet], count=len(each)) for sheet, each in invalid.items()]
    try:
        edition = from_sheets(labelled)
    except DynastyError as failure:
        problems = failure.problems
    else:
        warnings = find_edition_warnings(edition)
        if any(warning.id in ("ends_at_once", "brief_game") for warning in warnings):
            invalid["timeline"] = set()
        return ValidationResult(edition, None, nameless + warnings, invalid)
    rows_at = {label: (sheet, at) for sheet, rows in labelled.items() for at, label in enumerate(rows)}
    for found in problems:
        label = (found.place or "about").split(" › ")[0]
        if label in rows_at:
            invalid.setdefault(rows_at[label][0], set()).add(rows_at[label][1])
        elif label in sheets:
            invalid.setdefault(label, set())
    names = {id: keyword_name(kind, id)(lang) for kind in ("action", "event") for id in vocabulary()[kind]}
    rows = [*removed, *(row for sheet in REFERENCES for row in sheets[sheet])]
    names |= {str(row["id"]): row_name(row, lang) for row in rows if "id" in row}
    cells = {label: f"{titles['deck']}, {_deck_cell_label(card, lang)}" for label, card in labelled["deck"].items()}
    placed = [found._replace(place=cells.get(found.place or "", found.place)) for found in problems]
    worded = [_reword_problem(found, names, lang) for found in _merge_unreachable(placed)]
    return ValidationResult(None, DynastyError(*worded, *nameless), [], invalid)


def _parse_or_none(reader: Callable[[object], Value], value: object) -> Value | None:
    try:
        return None if value is None else reader(value)
    except DynastyError:
        return None


def _name(row: Row) -> Name:
    en, ru = (_parse_or_none(fields.parse_text, row.get(lang)) or "" for lang in ("en", "ru"))
    return Name.with_fallback(en, ru, "?")


def preview_edition(sheets: Sheets) -> Edition:
    """A partial edition that is only good for drawing the map. It skips invalid cells, and keeps the rows' ids."""
    goods = {
        str(row.get("id")): Good(_name(row), _parse_or_none(fields.parse_track, row.get("track")) or (0,))
        for row in sheets["goods"]
    }
    good_names = row_lookup(sheets["goods"])
    city_names = row_lookup(sheets["cities"])
    cities: dict[str, City] = {}
    places: dict[str, tuple[float, float]] = {}
    for row in sheets["cities"]:
        lat = _parse_or_none(partial(fields.parse_degrees, limit=90), row.get("lat"))
        lon = _parse_or_none(partial(fields.parse_degrees, limit=180), row.get("lon"))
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
