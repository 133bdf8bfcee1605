"""A box that is being entered: rows that need not make a valid edition yet, with undo."""

from __future__ import annotations

import copy
import itertools
from typing import Any

from ..engine.edition import Edition
from ..engine.errors import error
from ..files.sheets import COLUMNS, Row, Sheets, from_sheets, to_sheets
from ..text import say

# The columns that hold the ids of a sheet's rows.
REFERENCES = {
    "cities": (("routes", "from"), ("routes", "to"), ("about", "capital")),
    "goods": (("cities", "good"),),
    "effects": (("deck", "action"), ("timeline", "event")),
}


class Draft:
    def __init__(self, edition: Edition) -> None:
        self.sheets: Sheets = to_sheets(edition)
        self.history: list[Sheets] = []

    def edition(self, lang: str) -> Edition:
        """The edition, or an error that lists every problem by sheet and row."""
        return from_sheets(
            {
                sheet: {f"{say(f'editor.{sheet}', lang)} {number}": row for number, row in enumerate(rows, 1)}
                for sheet, rows in self.sheets.items()
            }
        )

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
