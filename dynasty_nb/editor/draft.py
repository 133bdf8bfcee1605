"""The edits of a draft, with undo."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..engine.edition import Edition
from ..engine.errors import error
from ..engine.names import normalize_name
from ..files.sheets import COLUMNS, Row, Sheets
from .paste import merge_pasted
from .paste_parser import parse_pasted_rows
from .rows import OTHER_LANGUAGE, REFERENCES, generate_id, has_generated_id, row_ids, row_lookup, to_draft_sheets
from .validation import ValidationResult, validate_sheets

MapPosition = tuple[float, float]  # on the map, in per cent


def _with_cells(row: Row, **cells: Any) -> Row:
    """An empty cell is left out."""
    return {column: value for column, value in (row | cells).items() if value != ""}


class Draft:
    """An edit makes new lists and rows and changes none, so that the `history` can share the rest."""

    def __init__(self, edition: Edition) -> None:
        self.sheets: Sheets = to_draft_sheets(edition)
        self.history: list[Sheets] = []
        self._removed: list[Row] = []
        self._validation_cache: tuple[Sheets, str, ValidationResult] | None = None

    def validate(self, lang: str) -> ValidationResult:
        if (
            self._validation_cache is None
            or self._validation_cache[0] is not self.sheets
            or self._validation_cache[1] != lang
        ):
            self._validation_cache = self.sheets, lang, validate_sheets(self.sheets, self._removed, lang)
        return self._validation_cache[2]

    def to_edition(self, lang: str) -> Edition:
        """The edition, or an error that lists every problem by sheet and row, in the editor's words."""
        edition, failure, _, _ = self.validate(lang)
        if failure:
            raise failure.with_traceback(None)
        assert edition is not None
        return edition

    def undo(self) -> None:
        self.sheets = self.history.pop() if self.history else self.sheets

    def replace(self, sheets: Sheets) -> None:
        self.history.append(self.sheets)
        self.sheets = sheets

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The edits within are undone together, and none stays if one fails."""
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

    def _update_row(self, sheet: str, at: int, **cells: Any) -> None:
        rows = list(self.sheets[sheet])
        rows[at] = _with_cells(rows[at], **cells)
        self._set_rows(sheet, rows)

    def set_cell(self, sheet: str, at: int, column: str, value: Any) -> str | None:
        """A new name or text outdates the other language's, which is then emptied and returned."""
        row = self.sheets[sheet][at]
        outdated = None
        with self.transaction():
            if column == "id":
                self._set_id(sheet, at, value)
                return None
            cells = {column: value} | ({"x": "", "y": ""} if column in ("lat", "lon") and value != "" else {})
            if (
                column in OTHER_LANGUAGE
                and value
                and column in row
                and normalize_name(value) != normalize_name(row[column])
            ):
                outdated = row.get(OTHER_LANGUAGE[column])
                cells[OTHER_LANGUAGE[column]] = ""
            self._update_row(sheet, at, **cells)
            if column in ("en", "ru") and sheet in ("cities", "goods") and value and has_generated_id(sheet, row):
                self._set_id(sheet, at, generate_id(sheet, row_ids(self.sheets[sheet]), value))
        return outdated

    def _set_id(self, sheet: str, at: int, id: str) -> None:
        rows = self.sheets[sheet]
        old = self.sheets[sheet][at].get("id")
        if not normalize_name(id) or normalize_name(id) in row_ids([*rows[:at], *rows[at + 1 :]]):
            raise error("reserved_id", value=id)
        self._update_row(sheet, at, id=id)
        for other, key in REFERENCES.get(sheet, ()):
            self._set_rows(other, [row | {key: id} if row.get(key) == old else row for row in self.sheets[other]])

    def add_row(self, sheet: str, at: int, place: MapPosition | None = None) -> int:
        """Adds a row after row `at`, filled in so that the box stays playable, and returns where it is.

        A city that has no `place` is joined to that of row `at`.
        """
        with self.transaction():
            if sheet == "cities" and not self.sheets["goods"]:
                self.add_row("goods", 0)
            rows = self.sheets[sheet]
            cities = [city.get("id") for city in self.sheets["cities"]]
            model = rows[at] if rows else {}
            goods = self.sheets["goods"]
            usual: dict[str, Row] = {
                "cities": {"good": model.get("good") or (goods and goods[0].get("id"))},
                "routes": dict(zip(("from", "to"), cities, strict=False)),
                "goods": {"track": "0, 50, 100, 150"},
                "deck": dict(model),
                "battles": {"faces": "5, 6", "prize": 300},
                "timeline": {"event": "nothing"},
                "tax": {"rate": min(100, 10 * len(rows) + 10)},
                "effects": {"who": "winner", "gains": 100},
            }
            new = usual[sheet]
            if "id" in COLUMNS[sheet]:
                new["id"] = generate_id(sheet, row_ids(rows))
            if place:
                new["x"], new["y"] = place
            elif sheet == "cities" and model:
                self._set_rows("routes", [*self.sheets["routes"], {"from": model.get("id"), "to": new["id"]}])
            if sheet == "cities" and not rows:
                self._update_row("about", 0, capital=new["id"])
            last = len(rows) - (sheet == "timeline" and bool(rows))
            where = last if sheet == "tax" or place else min(at + 1, last)
            self._set_rows(sheet, [*rows[:where], new, *rows[where:]])
        return where

    def remove_row(self, sheet: str, at: int) -> int:
        """Returns the row that is then nearest."""
        rows = list(self.sheets[sheet])
        self._removed.append(gone := rows.pop(at))
        changed = {sheet: rows}
        if sheet == "cities":
            names = row_lookup(self.sheets["cities"])
            ends = ((route, {names.find(end) for end in route.values()}) for route in self.sheets["routes"])
            changed["routes"] = [route for route, joined in ends if gone.get("id") not in joined]
        self.replace(self.sheets | changed)
        return max(0, min(at, len(rows) - 1))

    def swap_rows(self, sheet: str, at: int, other: int) -> int:
        rows = list(self.sheets[sheet])
        rows[at], rows[other] = rows[other], rows[at]
        self._set_rows(sheet, rows)
        return other

    def toggle_route(self, start: str, end: str) -> int | None:
        """Returns the row of a route that it has added."""
        routes = self.sheets["routes"]
        names = row_lookup(self.sheets["cities"])
        kept = [route for route in routes if set(map(names.find, route.values())) != {start, end}]
        self._set_rows("routes", kept if len(kept) < len(routes) else [*routes, {"from": start, "to": end}])
        return None if len(kept) < len(routes) else len(routes)

    def move_cities(self, places: Mapping[str, MapPosition]) -> None:
        def placed(row: Row) -> Row:
            return row | dict(zip("xy", places.get(str(row.get("id")), ()), strict=False))

        self._set_rows("cities", [placed(row) for row in self.sheets["cities"]])

    def change_deck(self, change: Callable[[list[Row]], list[Row]]) -> None:
        self._set_rows("deck", change(self.sheets["deck"]))

    def paste(self, sheet: str, block: str, replace: bool = False) -> int:
        """Takes a block of cells from a spreadsheet, and returns how many rows it had."""
        rows = parse_pasted_rows(block, sheet)
        earlier = self.sheets[sheet]
        self.replace(merge_pasted(self.sheets, sheet, rows, replace))
        self._removed += earlier if replace else []
        return len(rows)
