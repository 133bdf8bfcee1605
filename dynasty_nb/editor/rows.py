"""The rows of a draft, and their names."""

from __future__ import annotations

import itertools
from collections.abc import Collection

from ..engine.edition import Edition
from ..engine.names import NameLookup, builtin_lookup, normalize_name
from ..files.sheets import COLUMNS, Row, Sheets, to_sheets
from .paste_parser import detect_language

# The columns that hold the ids of a sheet's rows.
REFERENCES = {
    "cities": (("routes", "from"), ("routes", "to"), ("about", "capital")),
    "goods": (("cities", "good"),),
    "effects": (("deck", "action"), ("timeline", "event")),
}
OTHER_LANGUAGE = {"en": "ru", "ru": "en", "text_en": "text_ru", "text_ru": "text_en"}


def row_name(row: Row, lang: str) -> str:
    return str(row.get(lang) or row.get("en") or row.get("ru") or row.get("id") or "")


def is_named(row: Row) -> bool:
    return bool(row.get("en") or row.get("ru"))


def strip_fallback_names(sheets: Sheets) -> Sheets:
    """As a draft holds them: a name that merely stands in for the other language's, or for none, is left out."""

    def own(sheet: str, number: int, row: Row) -> Row:
        name = row.get("en")
        if name is None or name != row.get("ru"):
            return row
        is_no_name = (
            name == str(number) if sheet == "timeline" else name == row.get("id") and has_generated_id(sheet, row)
        )
        stand_ins = ("en", "ru") if is_no_name else (OTHER_LANGUAGE[detect_language(name)],)
        return {column: value for column, value in row.items() if column not in stand_ins}

    return {sheet: [own(sheet, number, row) for number, row in enumerate(rows, 1)] for sheet, rows in sheets.items()}


def to_draft_sheets(edition: Edition) -> Sheets:
    return strip_fallback_names(to_sheets(edition))


def blank_sheets() -> Sheets:
    """Only what every box has: the article's tax track, and a first and a last step of time."""
    sheets: Sheets = {sheet: [] for sheet in COLUMNS}
    tax = [{"rate": rate} for rate in Edition.default().tax]
    return sheets | {"about": [{}], "tax": tax, "timeline": [{"event": "nothing"}, {"event": "end"}]}


def has_generated_id(sheet: str, row: Row) -> bool:
    return str(row.get("id", "")).removeprefix(f"{sheet}_").isdecimal() and str(row["id"]).startswith(sheet)


def generate_id(sheet: str, taken: Collection[str], name: object = "") -> str:
    """From the name, if that will do. Those `taken` are folded."""
    wanted = normalize_name(name)
    is_reserved = any(builtin_lookup(kind).find(wanted) for kind in ("move", "action", "event"))
    if wanted.replace(" ", "").replace("-", "").isalnum() and wanted not in taken and not is_reserved:
        return wanted.replace(" ", "_")
    return next(id for n in itertools.count(len(taken) + 1) if normalize_name(id := f"{sheet}_{n}") not in taken)


def row_ids(rows: Collection[Row]) -> set[str]:
    return {normalize_name(row.get("id", "")) for row in rows}


def row_lookup(rows: Collection[Row]) -> NameLookup:
    return NameLookup({str(row.get("id")): [str(row[key]) for key in ("en", "ru") if key in row] for row in rows})
