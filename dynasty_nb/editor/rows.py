"""Helpers for the names and ids of a draft's rows."""

from __future__ import annotations

import itertools
from collections.abc import Collection

from ..engine import Edition
from ..engine.names import NameLookup, builtin_lookup, normalize_name
from ..files.sheets import COLUMNS, Row, Sheets, to_sheets
from .paste_parser import detect_language

# For each sheet, the (sheet, column) pairs that refer to its rows by id.
REFERENCES = {
    "cities": (("routes", "from"), ("routes", "to"), ("about", "capital")),
    "goods": (("cities", "good"),),
    "effects": (("deck", "action"), ("timeline", "event")),
}
OTHER_LANGUAGE = {"en": "ru", "ru": "en", "text_en": "text_ru", "text_ru": "text_en"}


def row_name(row: Row, lang: str) -> str:
    """The row's name in `lang`, or else in the other language, or else its id."""
    return str(row.get(lang) or row.get("en") or row.get("ru") or row.get("id") or "")


def is_named(row: Row) -> bool:
    """Whether the row has a name in either language."""
    return bool(row.get("en") or row.get("ru"))


def strip_fallback_names(sheets: Sheets) -> Sheets:
    """Removes the names that an edition fills in by itself: copies of the other language's name, of an id or number."""

    def strip(sheet: str, number: int, row: Row) -> Row:
        name = row.get("en")
        if name is None or name != row.get("ru"):
            return row
        is_id = name == row.get("id") and has_generated_id(sheet, row)
        is_unnamed = name == str(number) if sheet == "timeline" else is_id
        fallbacks = ("en", "ru") if is_unnamed else (OTHER_LANGUAGE[detect_language(name)],)
        return {column: value for column, value in row.items() if column not in fallbacks}

    return {sheet: [strip(sheet, number, row) for number, row in enumerate(rows, 1)] for sheet, rows in sheets.items()}


def to_draft_sheets(edition: Edition) -> Sheets:
    """The sheets with which a draft of this edition starts."""
    return strip_fallback_names(to_sheets(edition))


def blank_sheets() -> Sheets:
    """The sheets of an empty edition. It has only the default tax track, and the timeline's first and last steps."""
    sheets: Sheets = {sheet: [] for sheet in COLUMNS}
    tax = [{"rate": rate} for rate in Edition.default().tax]
    return sheets | {"about": [{}], "tax": tax, "timeline": [{"event": "nothing"}, {"event": "end"}]}


def has_generated_id(sheet: str, row: Row) -> bool:
    """Whether the row's id is a numbered one from `generate_id`, such as "cities_3"."""
    return str(row.get("id", "")).removeprefix(f"{sheet}_").isdecimal() and str(row["id"]).startswith(sheet)


def generate_id(sheet: str, taken: Collection[str], name: object = "") -> str:
    """An id that is not among the normalized ids `taken`. It is made from `name` if possible, and else numbered."""
    wanted = normalize_name(name)
    is_reserved = any(builtin_lookup(kind).find(wanted) for kind in ("move", "action", "event"))
    if wanted.replace(" ", "").replace("-", "").isalnum() and wanted not in taken and not is_reserved:
        return wanted.replace(" ", "_")
    return next(id for n in itertools.count(len(taken) + 1) if normalize_name(id := f"{sheet}_{n}") not in taken)


def row_ids(rows: Collection[Row]) -> set[str]:
    """The rows' ids, normalized."""
    return {normalize_name(row.get("id", "")) for row in rows}


def row_lookup(rows: Collection[Row]) -> NameLookup:
    """A lookup that finds a row's id from that id or from either of its names."""
    return NameLookup({str(row.get("id")): [str(row[key]) for key in ("en", "ru") if key in row] for row in rows})
