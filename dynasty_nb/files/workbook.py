"""Editions in `.xlsx` workbooks."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import openpyxl
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from ..engine.edition import Edition
from ..engine.errors import DynastyError, Problem, brief, error, nearest, problem
from ..engine.words import fold
from .sheets import COLUMNS, Row, from_sheets, to_sheets
from .vocabulary import known

MAX_UNPACKED_BYTES = 30_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 60
Cells = dict[int, Any]


def _book_to_write_in(earlier: bytes | None) -> Any:
    if earlier is not None:
        with suppress(DynastyError), _opening(earlier):  # what is no workbook has no sheets to keep
            return openpyxl.load_workbook(io.BytesIO(earlier))
    book = openpyxl.Workbook()
    book.remove(book.active)
    return book


def write_workbook(edition: Edition, earlier: bytes | None = None) -> bytes:
    """Our sheets are written afresh, under the titles that they had in the `earlier` workbook; its others are kept."""
    book = _book_to_write_in(earlier)
    titles = {known("key").find(sheet.title): sheet.title for sheet in book.worksheets}
    for part, rows in to_sheets(edition).items():
        title, place = titles.get(part, part), None
        if part in titles:
            place = book.index(book[title])
            book.remove(book[title])
        sheet, columns = book.create_sheet(title, place), COLUMNS[part]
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
                    cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _filled_rows(sheet: Any) -> Iterator[tuple[int, Cells]]:
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), 1):
        cells = {}
        for at, cell in enumerate(row):
            if isinstance(cell.value, int | float) and "%" in cell.number_format.replace('"%"', "").replace("\\%", ""):
                cells[at] = f"{cell.value * 100:.10g}%"
            elif cell.value is not None and fold(cell.value):
                cells[at] = cell.value
        if number > MAX_ROWS:
            raise error("too_many_rows", place=sheet.title, limit=MAX_ROWS)
        if cells:
            yield number, cells


@contextmanager
def _opening(content: bytes) -> Iterator[None]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise error("workbook_too_big", limit=MAX_UNPACKED_BYTES // 1_000_000)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns about styles that it does not know
            yield
    except DynastyError:
        raise
    except Exception as failure:  # a damaged archive fails in openpyxl with errors of every type
        raise error("workbook_damaged", reason=brief(failure)) from None


def cells_of(content: bytes) -> dict[str, list[tuple[int, Cells]]]:
    """For each sheet, its filled rows with their numbers."""
    with _opening(content):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return {sheet.title: list(_filled_rows(sheet)) for sheet in book.worksheets}


def _read_sheet(title: str, sheet: str, rows: list[tuple[int, Cells]], problems: list[Problem]) -> dict[str, Row]:
    allowed = (*COLUMNS[sheet], *(("name",) if "en" in COLUMNS[sheet] else ()))
    scores = [len({known("key").find(value) for value in cells.values()} & {*allowed}) for _, cells in rows[:30]]
    if not any(scores):
        if rows:
            problems.append(problem("no_header", place=title, columns=COLUMNS[sheet]))
        return {}
    start = scores.index(max(scores))
    header_number, header = rows[start]
    columns: dict[int, str] = {}
    for at, value in header.items():
        key, place = known("key").find(value), f"{title}!{get_column_letter(at + 1)}{header_number}"
        if key == "notes":
            continue
        if key is None or key not in allowed:
            problems.append(problem("unknown_key", place=place, value=brief(value), suggestion=nearest(value, allowed)))
        elif key in columns.values():
            problems.append(problem("twice", place=place, value=brief(value)))
        else:
            columns[at] = key
    read = {}
    for number, cells in rows[start + 1 :]:
        for at in cells.keys() - header.keys():
            place = f"{title}!{get_column_letter(at + 1)}{number}"
            problems.append(problem("no_column", place=place, value=brief(cells[at])))
        row = {columns[at]: value for at, value in cells.items() if at in columns}
        if row and cells != header:
            read[f"{title}!{number}"] = row
    return read


def read_workbook(content: bytes) -> Edition:
    sheets: dict[str, dict[str, Row]] = {}
    problems: list[Problem] = []
    others = []
    for title, rows in cells_of(content).items():
        sheet = known("key").find(title)
        if sheet is None or sheet not in COLUMNS:
            others += [title] if rows else []
        elif sheet in sheets:
            problems.append(problem("twice", value=title))
        else:
            sheets[sheet] = _read_sheet(title, sheet, rows, problems)
    # Other sheets are the owner's notes, unless one of ours is missing: then one of them may be misspelt.
    for title in others if (missing := COLUMNS.keys() - sheets.keys()) else ():
        problems.append(problem("unknown_sheet", value=title, suggestion=nearest(title, sorted(missing))))
    return from_sheets(sheets, tuple(problems))
