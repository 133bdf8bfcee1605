"""Converts an edition to and from sheets of rows, the form that a workbook and the editor use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..engine import Edition
from ..engine.errors import Problem, format_value, problem
from ..engine.names import normalize_name
from .edition_reader import DataPath, EditionReader

COLUMNS = {
    "about": ("en", "ru", "capital", "format"),
    "cities": ("id", "en", "ru", "good", "steps", "lat", "lon", "x", "y"),
    "routes": ("from", "to"),
    "goods": ("id", "en", "ru", "track"),
    "deck": ("colour", "value", "action"),
    "battles": ("id", "en", "ru", "year", "faces", "prize"),
    "timeline": ("year", "en", "ru", "event", "amount"),
    "tax": ("rate",),
    "effects": ("id", "en", "ru", "text_en", "text_ru", "who", "gains", "pays", "per", "party", "taxed"),
}
Row = dict[str, Any]
Sheets = dict[str, list[Row]]
_ERROR_VALUE = re.compile(
    r"#(?:(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|ССЫЛКА|ССЫЛ|ЗНАЧ|ДЕЛ/0|ЧИСЛО|ПУСТО)!|NAME\?|ИМЯ\?|N/A|Н/Д)"
    r"|(?:Err|Ошибка):\d{3}"
)


def is_error_value(value: object) -> bool:
    """Whether it is what a spreadsheet shows for a formula that has failed, such as #REF!."""
    return isinstance(value, str) and _ERROR_VALUE.fullmatch(value.strip()) is not None


def to_sheets(edition: Edition) -> Sheets:
    """The rows of each sheet, each row a dictionary by column."""
    data = edition.to_data()
    sheets = {
        "about": [data["name"] | {"capital": edition.capital, "format": data["format"]}],
        "routes": [{"from": start, "to": end} for start, end in edition.routes],
        "deck": [{"colour": card.colour, "value": card.value, "action": card.action} for card in edition.deck],
        "timeline": data["timeline"],
        "tax": [{"rate": rate} for rate in edition.tax],
    }
    for section in ("cities", "goods", "battles", "effects"):
        sheets[section] = [
            {"id": id} | {k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in entry.items()}
            for id, entry in data[section].items()
        ]
    return {sheet: sheets[sheet] for sheet in COLUMNS}


def from_sheets(sheets: Mapping[str, Mapping[str, Row]], found: tuple[Problem, ...] = ()) -> Edition:
    """The edition in these sheets. Each row's key is its label in error messages; `found` are earlier problems."""
    data: dict[str, Any] = {}
    places: dict[DataPath, str] = {}
    problems = list(found)
    for sheet, rows in sheets.items():
        if sheet != "about":
            data[sheet] = [] if sheet in ("routes", "timeline", "tax") else {}
        for label, row in rows.items():
            if sheet == "about":
                if "name" in data:
                    problems.append(problem("one_row", place=label))
                    continue
                data |= {key: row[key] for key in ("capital", "format") if key in row}
                data["name"] = {key: row[key] for key in ("en", "ru", "name") if key in row}
                data["name"] = data["name"].get("name", data["name"])
                places["capital",] = places["name",] = label
            elif sheet == "deck":
                colour = format_value(row.get("colour", ""))
                cards = data[sheet].setdefault(colour, [])
                places.setdefault((sheet, colour), label)
                places[sheet, colour, len(cards)] = label
                cards.append(f"{row.get('value', '')} {row.get('action', '')}")
            elif isinstance(data[sheet], list):
                places[sheet, len(data[sheet])] = label
                shapes = {"routes": [row.get("from"), row.get("to")], "tax": row.get("rate"), "timeline": row}
                data[sheet].append(shapes[sheet])
            else:
                id = str(next((row[key] for key in ("id", "en", "ru", "name") if key in row), ""))
                if not normalize_name(id):
                    problems.append(problem("missing_key", place=label, key="id"))
                elif id in data[sheet]:
                    problems.append(problem("twice", place=label, value=format_value(id)))
                else:
                    places[sheet, id] = label
                    data[sheet][id] = {key: value for key, value in row.items() if key != "id"}
    return EditionReader(places, problems).read(data)
