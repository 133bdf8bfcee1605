"""A draft of an edition, and the edits that can be made to it and undone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from ..engine import Edition, error
from ..engine.names import normalize_name
from ..files.sheets import COLUMNS, Row, Sheets
from .paste import merge_pasted
from .paste_parser import parse_pasted_rows
from .rows import OTHER_LANGUAGE, REFERENCES, generate_id, has_generated_id, row_ids, row_lookup, to_draft_sheets
from .validation import ValidationResult, validate_sheets

MapPosition = tuple[float, float]  # on the map, in per cent


class Draft:
    """The sheets being edited. An edit replaces lists and rows and never mutates them, so `history` can share them."""

    def __init__(self, edition: Edition) -> None:
        self.sheets: Sheets = to_draft_sheets(edition)
        self.history: list[Sheets] = []
        self._removed: list[Row] = []
        self._last_validation: tuple[Sheets, str, ValidationResult] | None = None

    def validate(self, lang: str) -> ValidationResult:
        """Checks the draft. The result is cached until the next edit."""
        last = self._last_validation
        if last is None or last[0] is not self.sheets or last[1] != lang:
            last = (self.sheets, lang, validate_sheets(self.sheets, self._removed, lang))
            self._last_validation = last
        return last[2]

    def to_edition(self, lang: str) -> Edition:
        """Builds the edition, or raises an error that lists every problem by sheet and row."""
        edition, failure, _, _ = self.validate(lang)
        if failure:
            raise failure.with_traceback(None)
        assert edition is not None
        return edition

    def undo(self) -> None:
        """Takes back the last edit, if there is one."""
        self.sheets = self.history.pop() if self.history else self.sheets

    def replace(self, sheets: Sheets) -> None:
        """Replaces all the sheets, as one edit."""
        self.history.append(self.sheets)
        self.sheets = sheets

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Groups edits into one step of undo. If one of them fails, all are taken back."""
        before = self.sheets
        steps = len(self.history)
        try:
            yield
        except BaseException:
            self.sheets = before
            raise
        finally:
            self.history[steps:] = [] if self.sheets is before else [before]

    def _set_rows(self, sheet: str, rows: list[Row]) -> None:
        self.replace(self.sheets | {sheet: rows})

    def _update_row(self, sheet: str, at: int, **cells: object) -> None:
        rows = list(self.sheets[sheet])
        rows[at] = {column: value for column, value in (rows[at] | cells).items() if value != ""}
        self._set_rows(sheet, rows)

    def set_cell(self, sheet: str, at: int, column: str, value: object) -> str | None:
        """Sets one cell. If it changes a name or a text, the other language's is cleared, and its old text returned."""
        row = self.sheets[sheet][at]
        cells = {column: value} | ({"x": "", "y": ""} if column in ("lat", "lon") and value != "" else {})
        outdated = None
        if column in OTHER_LANGUAGE and value and normalize_name(value) != normalize_name(row.get(column, value)):
            outdated = row.get(OTHER_LANGUAGE[column])
            cells[OTHER_LANGUAGE[column]] = ""
        with self.transaction():
            if column == "id":
                self._set_id(sheet, at, str(value))
            else:
                self._update_row(sheet, at, **cells)
            if column in ("en", "ru") and sheet in ("cities", "goods") and value and has_generated_id(sheet, row):
                self._set_id(sheet, at, generate_id(sheet, row_ids(self.sheets[sheet]), value))
        return outdated

    def _set_id(self, sheet: str, at: int, id: str) -> None:
        rows = self.sheets[sheet]
        old = rows[at].get("id")
        if not normalize_name(id) or normalize_name(id) in row_ids([*rows[:at], *rows[at + 1 :]]):
            raise error("reserved_id", value=id)
        self._update_row(sheet, at, id=id)
        for other, key in REFERENCES.get(sheet, ()):
            self._set_rows(other, [row | {key: id} if row.get(key) == old else row for row in self.sheets[other]])

    def add_row(self, sheet: str, at: int, place: MapPosition | None = None) -> int:
        """Adds a row after row `at`, with values that keep the edition playable, and returns its index.

        A new city that is given no `place` gets a route to the city in row `at`.
        """
        with self.transaction():
            if sheet == "cities" and not self.sheets["goods"]:
                self.add_row("goods", 0)
            rows = self.sheets[sheet]
            cities = [city.get("id") for city in self.sheets["cities"]]
            current = rows[at] if rows else {}
            goods = self.sheets["goods"]
            defaults: dict[str, Row] = {
                "cities": {"good": current.get("good") or (goods and goods[0].get("id"))},
                "routes": dict(zip(("from", "to"), cities, strict=False)),
                "goods": {"track": "0, 50, 100, 150"},
                "deck": dict(current),
                "battles": {"faces": "5, 6", "prize": 300},
                "timeline": {"event": "nothing"},
                "tax": {"rate": min(100, 10 * len(rows) + 10)},
                "effects": {"who": "winner", "gains": 100},
            }
            new = defaults[sheet]
            if "id" in COLUMNS[sheet]:
                new["id"] = generate_id(sheet, row_ids(rows))
            if place:
                new["x"], new["y"] = place
            elif sheet == "cities" and current:
                self._set_rows("routes", [*self.sheets["routes"], {"from": current.get("id"), "to": new["id"]}])
            if sheet == "cities" and not rows:
                self._update_row("about", 0, capital=new["id"])
            last = len(rows) - 1 if sheet == "timeline" and rows else len(rows)  # the end of the game stays last
            where = last if sheet == "tax" or place else min(at + 1, last)
            self._set_rows(sheet, [*rows[:where], new, *rows[where:]])
        return where

    def remove_row(self, sheet: str, at: int) -> int:
        """Removes a row, and a city's routes with it. Returns the index of the nearest remaining row."""
        rows = list(self.sheets[sheet])
        self._removed.append(gone := rows.pop(at))
        routes = self.sheets["routes"]
        if sheet == "cities":
            names = row_lookup(self.sheets["cities"])
            routes = [route for route in routes if gone.get("id") not in map(names.find, route.values())]
        self.replace(self.sheets | {"routes": routes} | {sheet: rows})
        return max(0, min(at, len(rows) - 1))

    def swap_rows(self, sheet: str, at: int, other: int) -> int:
        """Swaps two rows, and returns the new index of row `at`."""
        rows = list(self.sheets[sheet])
        rows[at], rows[other] = rows[other], rows[at]
        self._set_rows(sheet, rows)
        return other

    def toggle_route(self, start: str, end: str) -> int | None:
        """Removes the route between two cities if there is one. Otherwise adds it, and returns its index."""
        routes = self.sheets["routes"]
        names = row_lookup(self.sheets["cities"])
        kept = [route for route in routes if set(map(names.find, route.values())) != {start, end}]
        self._set_rows("routes", kept if len(kept) < len(routes) else [*routes, {"from": start, "to": end}])
        return None if len(kept) < len(routes) else len(routes)

    def move_cities(self, places: Mapping[str, MapPosition]) -> None:
        """Sets the positions of these cities on the map."""
        cells = {city: {"x": x, "y": y} for city, (x, y) in places.items()}
        self._set_rows("cities", [row | cells.get(str(row.get("id")), {}) for row in self.sheets["cities"]])

    def change_deck(self, change: Callable[[list[Row]], list[Row]]) -> None:
        """Replaces the deck's rows with what `change` returns for them."""
        self._set_rows("deck", change(self.sheets["deck"]))

    def paste(self, sheet: str, block: str, replace: bool = False) -> int:
        """Merges cells copied from a spreadsheet into a sheet, or replaces its rows. Returns how many were pasted."""
        rows = parse_pasted_rows(block, sheet)
        earlier = self.sheets[sheet]
        self.replace(merge_pasted(self.sheets, sheet, rows, replace))
        self._removed += earlier if replace else []
        return len(rows)
