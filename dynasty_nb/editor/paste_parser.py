"""Parses cells that were copied from a spreadsheet into the rows of one sheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence

from ..engine import Name, error
from ..engine.errors import format_value
from ..engine.names import NameLookup, normalize_name
from ..files import fields
from ..files.edition_reader import LIMITS
from ..files.sheets import COLUMNS, Row, is_error_value
from ..files.vocabulary import vocabulary
from ..text import catalogue

# The order of the columns if there is no header row. A `name` or a `text` may be in either language.
DEFAULT_COLUMNS = {
    "cities": ("name", "good", "steps", "lat", "lon"),
    "routes": ("from", "to"),
    "goods": ("name", "track"),
    "deck": ("colour", "value", "action", "count"),
    "battles": ("name", "faces", "prize", "year"),
    "timeline": ("year", "name", "event", "amount"),
    "tax": ("rate",),
    "effects": ("name", "text", "who", "gains", "pays", "per", "party", "taxed"),
}
_NAME_HEADINGS = {
    "cities": ("city", "town", "город"),
    "goods": ("good", "product", "товар"),
    "battles": ("battle", "битва"),
}
_HEADING_ALIASES = {
    "good": ("product", "goods"),
    "faces": ("wins on", "roll", "rolls", "кубик", "бросок"),
    "prize": ("reward",),
    "count": ("copies", "number", "кол-во", "штук"),
}
MAX_TITLE_LINES = 3
Line = tuple[int, list[str]]  # its number, and its cells


def detect_language(words: object) -> str:
    """Returns "ru" for a text with any Cyrillic letter, and otherwise "en"."""
    return "ru" if re.search("[а-яё]", normalize_name(words)) else "en"


def _detect_delimiter(block: str, sheet: str) -> str:
    """A cell may contain commas, so a comma is the delimiter only if it separates the headings in the first line."""
    first = block.strip().partition("\n")[0].split(",")
    has_commas = len(first) > 1 and all(_heading_lookup(sheet).find(cell.strip(' "\r')) for cell in first)
    return "\t" if "\t" in block else "," if has_commas else ";"


def _split_lines(block: str, delimiter: str) -> list[Line]:
    try:
        table = list(csv.reader(io.StringIO(block.lstrip("\ufeff"), newline=""), delimiter=delimiter, strict=True))
    except csv.Error:  # a name that merely starts with a quotation mark
        table = [line.split(delimiter) for line in block.splitlines()]
    lines = [(number, [" ".join(cell.split()) for cell in cells]) for number, cells in enumerate(table, 1)]
    lines = [(number, cells) for number, cells in lines if any(map(normalize_name, cells))]
    if not lines:
        raise error("nothing_pasted")
    for number, cells in lines:
        for cell in filter(is_error_value, cells):
            raise error("pasted_error", line=number, value=cell)
    indent = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in lines)
    return [(number, cells[indent:]) for number, cells in lines]


def _heading_lookup(sheet: str) -> NameLookup:
    """A lookup that finds a column from its heading in a workbook, or from its label in the editor."""
    words = vocabulary()["key"]
    labels = catalogue("editor")
    columns = {*COLUMNS[sheet], *DEFAULT_COLUMNS[sheet], "notes"}
    aliases = {**_HEADING_ALIASES, "name": _NAME_HEADINGS.get(sheet, ()), "rate": words["tax"]}
    return NameLookup(
        {key: [*words.get(key, ()), *labels.get(f"column_{key}", ()), *aliases.get(key, ())] for key in columns}
    )


def _parse_header(sheet: str, cells: Sequence[str]) -> list[str] | None:
    """The column that each cell names, or None if the cells are not a header row."""
    headings = _heading_lookup(sheet)
    found = [headings.find(cell) or "" for cell in cells]
    if sheet == "goods":  # a track may take several columns, headed by the number of cities
        found = [column or ("track" if at and found[0] else "") for at, column in enumerate(found)]
    unknown = [cell for cell, column in zip(cells, found, strict=True) if cell and not column]
    if not any(found) or (unknown and sum(map(bool, found)) < 2):
        return None
    for cell in unknown:
        columns = [Name(*catalogue("editor")[f"column_{column}"]) for column in DEFAULT_COLUMNS[sheet]]
        raise error("pasted_heading", value=format_value(cell), columns=columns)
    for cell, column in zip(cells, found, strict=True):
        if column not in ("", "track", "notes") and found.count(column) > 1:
            raise error("twice", value=format_value(cell))
    return found


def _parse_row(line: Line, columns: Sequence[str]) -> Row:
    number, cells = line
    row: Row = {}
    for at, cell in enumerate(cells):
        column = columns[at] if at < len(columns) else "track" if columns[-1] == "track" else ""
        if cell and not column:
            raise error("pasted_too_wide", line=number, value=format_value(cell))
        if cell and column == "track" and column in row:
            row[column] += f", {cell}"
        elif cell and column != "notes":
            row[{"name": detect_language(cell), "text": f"text_{detect_language(cell)}"}.get(column, column)] = cell
    return row


def _parse_deck_grid(lines: Sequence[Line]) -> Iterator[Row]:
    """Reads a deck that is laid out with colours along one side, values along the other, and actions in the cells."""
    (_, (_, *across)), *rest = lines
    for number, (side, *cells) in rest:
        for at, cell in enumerate(cells):
            if cell and not (side and at < len(across) and across[at]):
                raise error("pasted_too_wide", line=number, value=format_value(cell))
            for action in filter(None, re.split(r" ?[,;/+] ?", cell)):
                colour, value = (across[at], side) if side.isdecimal() else (side, across[at])
                counted = re.fullmatch(r"(?P<before>\d+) ?[x×х*]? (.+)|(.+?) ?[x×х*] ?(?P<after>\d+)", action)
                count = counted["before"] or counted["after"] if counted else 1
                name = counted[2] or counted[3] if counted else action
                yield {"colour": colour, "value": value, "action": name, "count": count}


def _is_grid(lines: Sequence[Line]) -> bool:
    across = [cell for cell in lines[0][1][1:] if cell]
    down = [cells[0] for _, cells in lines[1:]]
    has_values_across, has_values_down = (all(map(str.isdecimal, side)) for side in (across, down))
    return bool(down) and len(across) > 1 and has_values_across != has_values_down


def parse_pasted_rows(block: str, sheet: str) -> list[Row]:
    """Returns the pasted rows. The cells keep their text as it was typed, and are checked later, by validation."""
    lines = _split_lines(block, _detect_delimiter(block, sheet))
    titles = next((at for at, (_, cells) in enumerate(lines) if sum(map(bool, cells)) > 1), 0)
    if 0 < titles <= MAX_TITLE_LINES and _parse_header(sheet, lines[titles][1]):
        lines = lines[titles:]
    header = _parse_header(sheet, lines[0][1])
    if header:
        rows = [row for line in lines[1:] if (row := _parse_row(line, header))]
    elif sheet == "deck" and _is_grid(lines):
        rows = list(_parse_deck_grid(lines))
    elif sheet == "tax":
        rows = [{"rate": rate} for _, cells in lines for cell in cells for rate in fields.parse_list(cell)]
    else:
        rows = [row for line in lines if (row := _parse_row(line, DEFAULT_COLUMNS[sheet]))]
    if not rows:
        raise error("nothing_pasted")
    copies = [fields.parse_int(row.pop("count", 1), high=LIMITS[sheet]) for row in rows]
    if sum(copies) > LIMITS[sheet]:
        raise error("over_limit", count=sum(copies), limit=LIMITS[sheet])
    return [dict(row) for row, count in zip(rows, copies, strict=True) for _ in range(count)]
