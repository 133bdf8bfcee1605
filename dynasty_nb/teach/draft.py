"""A box that is being entered: rows that need not make a valid edition yet, with undo."""

from __future__ import annotations

import copy
import itertools
import re
from collections.abc import Mapping
from typing import Any

from ..engine.edition import Edition
from ..engine.errors import DynastyError, Problem, error
from ..files.sheets import COLUMNS, Row, Sheets, from_sheets, to_sheets
from ..files.vocabulary import vocabulary, word_for
from ..text import catalogue, say

# The columns that hold the ids of a sheet's rows.
REFERENCES = {
    "cities": (("routes", "from"), ("routes", "to"), ("about", "capital")),
    "goods": (("cities", "good"),),
    "effects": (("deck", "action"), ("timeline", "event")),
}
_PROBLEMS_THAT_QUOTE_IDS = (
    *("route_shape", "card_shape", "amount_unused"),
    *("not_in_cities", "not_in_goods", "unknown_action", "unknown_event"),
)


def row_name(row: Row, lang: str) -> str:
    return str(row.get(lang) or row.get("en") or row.get("ru") or row.get("id") or "")


def _label(key: str, lang: str) -> str:
    """Of a sheet or a column."""
    known = (each for each in (key, f"column_{key}") if each in catalogue("editor"))
    return next((say(f"editor.{each}", lang) for each in known), key)


def _worded(found: Problem, names: Mapping[str, str], lang: str) -> Problem:
    def named(ids: object) -> str:
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), str(ids).strip())

    args = dict(found.args)
    if "key" in args:
        args["key"] = _label(args["key"], lang)
    if found.id == "route_shape":
        args["value"] = re.sub(r"[][']|None", "", args["value"]).replace(", ", " — ")
    if found.id in _PROBLEMS_THAT_QUOTE_IDS:
        args |= {name: named(args[name]) for name in ("value", "event") if name in args}
    place = " › ".join(_label(part, lang) for part in found.place.split(" › ")) if found.place else found.place
    return found._replace(args=args, place=place, suggestion=found.suggestion and named(found.suggestion))


class Draft:
    def __init__(self, edition: Edition) -> None:
        self.sheets: Sheets = to_sheets(edition)
        self.history: list[Sheets] = []

    def edition(self, lang: str) -> Edition:
        """The edition, or an error that lists every problem by sheet and row, in the editor's words."""
        labelled = {
            sheet: {f"{say(f'editor.{sheet}', lang)} {number}": row for number, row in enumerate(rows, 1)}
            for sheet, rows in self.sheets.items()
        }
        try:
            return from_sheets(labelled)
        except DynastyError as failure:
            names = self._names(lang)
            raise DynastyError(*(_worded(found, names, lang) for found in failure.problems)) from None

    def _names(self, lang: str) -> dict[str, str]:
        """For each id that the form shows as a name; also of a row that has been removed."""
        names = {id: word_for(kind, id)(lang) for kind in ("action", "event") for id in vocabulary()[kind]}
        for sheets in (*self.history, self.sheets):
            rows = (row for sheet in REFERENCES for row in sheets.get(sheet, ()) if "id" in row)
            names |= {str(row["id"]): row_name(row, lang) for row in rows}
        return names

    def _begin(self) -> None:
        self.history.append(self.sheets)
        self.sheets = copy.deepcopy(self.sheets)

    def undo(self) -> None:
        self.sheets = self.history.pop() if self.history else self.sheets

    def replace(self, sheets: Sheets) -> None:
        self._begin()
        self.sheets = sheets

    def set(self, sheet: str, at: int, column: str, value: Any) -> None:
        if column == "id" and (not value or any(row.get("id") == value for row in self.sheets[sheet])):
            raise error("reserved_id", value=value)
        self._begin()
        row = self.sheets[sheet][at]
        old = row.pop(column, None)
        row |= {} if value == "" else {column: value}
        for other, key in REFERENCES.get(sheet, ()) if column == "id" else ():
            for referring in self.sheets[other]:
                referring |= {key: value} if referring.get(key) == old else {}

    def add(self, sheet: str, at: int) -> int:
        """Adds a row after row `at`, filled in so that the box stays playable. Returns its place."""
        self._begin()
        rows, cities = self.sheets[sheet], [city.get("id") for city in self.sheets["cities"]]
        model = rows[at] if rows else {}
        new: Row = {
            "cities": {"good": model.get("good", "")},
            "routes": dict(zip(("from", "to"), cities, strict=False)),
            "goods": {"track": "0, 50, 100, 150"},
            "deck": dict(model),
            "battles": {"faces": "5, 6", "prize": 300},
            "timeline": {"event": "nothing"},
            "tax": {"rate": min(100, 10 * len(rows) + 10)},
            "effects": {"who": "winner", "gains": 100},
        }[sheet]
        if "id" in COLUMNS[sheet]:
            taken = {row.get("id") for row in rows}
            new["id"] = next(id for n in itertools.count(len(rows) + 1) if (id := f"{sheet}_{n}") not in taken)
        if sheet == "cities" and model:
            self.sheets["routes"].append({"from": model.get("id"), "to": new["id"]})
        place = len(rows) if sheet == "tax" else min(at + 1, len(rows) - (sheet == "timeline" and bool(rows)))
        rows.insert(place, new)
        return place

    def remove(self, sheet: str, at: int) -> None:
        self._begin()
        gone = self.sheets[sheet].pop(at)
        if sheet == "cities":
            self.sheets["routes"] = [route for route in self.sheets["routes"] if gone.get("id") not in route.values()]

    def swap(self, sheet: str, at: int, other: int) -> None:
        self._begin()
        rows = self.sheets[sheet]
        rows[at], rows[other] = rows[other], rows[at]

    def toggle_route(self, start: str, end: str) -> None:
        self._begin()
        routes = self.sheets["routes"]
        kept = [route for route in routes if set(route.values()) != {start, end}]
        self.sheets["routes"] = kept if len(kept) < len(routes) else [*routes, {"from": start, "to": end}]
