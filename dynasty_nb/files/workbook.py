"""Editions in `.xlsx` workbooks."""

from __future__ import annotations

import io
from contextlib import suppress

import openpyxl
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from ..engine import DynastyError, Edition
from ..engine.errors import Problem, closest_match, format_value, problem
from .sheets import COLUMNS, Row, from_sheets, to_sheets
from .vocabulary import keyword_lookup
from .workbook_cells import Rows, UnreadableCell, guard_workbook, read_cells

_UNREADABLE_CELL_PROBLEMS = ("formula_not_worked_out", "error_in_cell")


def _open_or_create_workbook(earlier: bytes | None) -> openpyxl.Workbook:
    if earlier is not None:
        with suppress(DynastyError), guard_workbook(earlier):  # a file that is not a workbook has no sheets to keep
            return openpyxl.load_workbook(io.BytesIO(earlier))
    book = openpyxl.Workbook()
    book.remove(book.active)
    return book


def write_workbook(edition: Edition, earlier: bytes | None = None) -> bytes:
    """The edition as a workbook. An `earlier` one keeps its sheets' titles and order, and any other sheets."""
    book = _open_or_create_workbook(earlier)
    titles = {keyword_lookup("key").find(sheet.title): sheet.title for sheet in book.worksheets}
    for part, rows in to_sheets(edition).items():
        title = titles.get(part, part)
        place = None
        if part in titles:
            place = book.index(book[title])
            book.remove(book[title])
        sheet = book.create_sheet(title, place)
        columns = [column for column in COLUMNS[part] if edition.places or column not in ("x", "y")]
        sheet.append(columns)
        sheet.freeze_panes = "A2"
        for at, column in enumerate(columns, 1):
            sheet.cell(1, at).font = Font(bold=True)
            width = max(len(str(row.get(column, ""))) for row in [*rows, {column: column}])
            sheet.column_dimensions[get_column_letter(at)].width = min(50, max(12, width + 3))
            for number, row in enumerate(rows, 2):
                cell = sheet.cell(number, at, row.get(column))
                if isinstance(cell.value, str):
                    # A name such as "=1+1" must not become a formula, nor "5, 6" a number.
                    cell.data_type = "s"
                    cell.number_format = "@"
                    cell.quotePrefix = True
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _read_sheet(title: str, sheet: str, rows: Rows, problems: list[Problem]) -> dict[str, Row]:
    def cell_name(at: int, number: int) -> str:
        return f"{title}!{get_column_letter(at + 1)}{number}"

    allowed = (*COLUMNS[sheet], *(("name",) if "en" in COLUMNS[sheet] else ()))
    numbers = list(rows)
    find_key = keyword_lookup("key").find
    scores = [len({*map(find_key, rows[at].values())} & {*allowed}) for at in numbers[:30]]
    if not any(scores):
        if rows:
            problems.append(problem("no_header", place=title, columns=COLUMNS[sheet]))
        return {}
    header_number, *below = numbers[scores.index(max(scores)) :]
    header = rows[header_number]
    columns: dict[int, str] = {}
    for at, value in header.items():
        key = find_key(value)
        place = cell_name(at, header_number)
        if key == "notes":
            continue
        if isinstance(value, UnreadableCell):
            problems.append(problem(value.problem, place=place, value=format_value(value.text)))
        elif key is None or key not in allowed:
            guess = closest_match(value, allowed)
            problems.append(problem("unknown_key", place=place, value=format_value(value), suggestion=guess))
        elif key in columns.values():
            problems.append(problem("twice", place=place, value=format_value(value)))
        else:
            columns[at] = key
    read = {}
    for number in below:
        cells = rows[number]
        row = {}
        for at, value in cells.items():
            shown = format_value(value.text if isinstance(value, UnreadableCell) else value)
            if at not in header:
                problems.append(problem("no_column", place=cell_name(at, number), value=shown))
            elif at in columns and isinstance(value, UnreadableCell):
                problems.append(problem(value.problem, place=cell_name(at, number), value=shown))
            elif at in columns:
                row[columns[at]] = value
        if row and cells != header:
            read[f"{title}!{number}"] = row
    return read


def read_workbook(content: bytes) -> Edition:
    """The edition in a workbook. Errors name the sheet and the cell."""
    sheets: dict[str, dict[str, Row]] = {}
    problems: list[Problem] = []
    others = []
    for title, rows in read_cells(content).items():
        sheet = keyword_lookup("key").find(title)
        if sheet is None or sheet not in COLUMNS:
            others += [title] if rows else []
        elif sheet in sheets:
            problems.append(problem("twice", value=title))
        else:
            sheets[sheet] = _read_sheet(title, sheet, rows, problems)
    # Other sheets are the owner's notes, unless one of ours is missing: then one of them may be misspelt.
    for title in others if (missing := COLUMNS.keys() - sheets.keys()) else ():
        problems.append(problem("unknown_sheet", value=title, suggestion=closest_match(title, sorted(missing))))
    if any(found.id in _UNREADABLE_CELL_PROBLEMS for found in problems):
        raise DynastyError(*problems)  # all else that is wrong may only follow from those cells
    return from_sheets(sheets, tuple(problems))
