"""A workbook's cells as a person sees them: formulas by their results, and a merged cell in each of its rows."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet

from ..engine import DynastyError, error
from ..engine.errors import format_value
from ..engine.names import normalize_name
from .sheets import is_error_value

MAX_UNPACKED_BYTES = 30_000_000
MAX_ROWS = 20_000  # that hold anything
MAX_COLUMNS = 60
Cells = dict[int, object]  # of one row, by their column from 0
Rows = dict[int, Cells]  # those that hold anything, by their number
# openpyxl reports merged cells only if it loads a sheet whole, and then makes an object for each cell of the range.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
# A program that cannot calculate stores 0 for every formula, and asks Excel to work them out on opening.
_NOT_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")


class UnreadableCell(NamedTuple):
    """A cell with an error or an uncalculated formula: the id of the `problem` to report, and the cell's `text`."""

    problem: str
    text: str


@contextmanager
def guard_workbook(content: bytes) -> Iterator[None]:
    """Refuses a workbook that is too big, and turns openpyxl's failures within into errors of ours."""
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
        raise error("workbook_damaged", reason=format_value(failure)) from None


def _open_reader(content: bytes, results: bool) -> ExcelReader:
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=results)
    reader.read()
    return reader


def _stored_cells(sheet: Worksheet) -> Iterator[tuple[int, int, ReadOnlyCell]]:
    sheet.reset_dimensions()
    above = None
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), 1):
        if row is not above:  # one empty row stands for all those of a gap, which may be a million
            yield from ((number, at, cell) for at, cell in enumerate(row) if cell is not EMPTY_CELL)
        above = row


def _read_formulas(sheet: Worksheet) -> dict[tuple[int, int], str]:
    cells = _stored_cells(sheet)
    return {(row, at): str(getattr(c.value, "text", c.value)) for row, at, c in cells if c.data_type == "f"}


def _cell_value(cell: ReadOnlyCell, formula: str | None, is_calculated: bool) -> object:
    """None for an empty cell."""
    value = cell.value
    if formula and ((value is None and cell.data_type != "str") or (value == 0 and not is_calculated)):
        return UnreadableCell("formula_not_worked_out", formula)
    if value is None or not normalize_name(value):
        return None
    if cell.data_type == "e" or (is_error_value(value) and cell.number_format != "@"):
        return UnreadableCell("error_in_cell", str(value))
    if isinstance(value, int | float) and "%" in cell.number_format.replace('"%"', "").replace("\\%", ""):
        return f"{value * 100:.10g}%"
    return value


def _read_rows(sheet: Worksheet, formulas: dict[tuple[int, int], str], is_calculated: bool) -> Rows:
    rows: Rows = {}
    for number, at, cell in _stored_cells(sheet):
        if (value := _cell_value(cell, formulas.get((number, at)), is_calculated)) is not None:
            rows.setdefault(number, {})[at] = value
            _check_row_count(sheet, rows)
    return rows


def _check_row_count(sheet: Worksheet, rows: Rows) -> None:
    if len(rows) > MAX_ROWS:
        raise error("too_many_rows", place=sheet.title, limit=MAX_ROWS)


def _expand_merged_cells(rows: Rows, ranges: list[bytes]) -> Rows:
    """Copies each merged cell's value down its rows.

    An otherwise empty row is kept only if it is merged in full, as a merged cell may extend below the table.
    """
    last = max(rows, default=0) + MAX_COLUMNS
    shared = dict[int, Cells]()
    for left, top, _, bottom in sorted({range_boundaries(each.decode()) for each in ranges}):
        if (value := rows.get(top, {}).get(left - 1)) is not None:
            for number in range(top + 1, min(bottom, last, top + MAX_ROWS) + 1):
                if left - 1 in shared.setdefault(number, {}):
                    break  # only a damaged file has overlapping ranges
                shared[number][left - 1] = value
    whole: Rows = {}
    for number in sorted(rows.keys() | shared.keys()):
        cells = rows.get(number, {}) | shared.get(number, {})
        if number in rows or cells == whole.get(number - 1):
            whole[number] = cells
    return whole


def read_cells(content: bytes) -> dict[str, Rows]:
    """The rows of each sheet, under its title."""
    with guard_workbook(content):
        results = _open_reader(content, results=True)
        formulas = None
        parts = {sheet.name: link.target for sheet, link in results.parser.find_sheets()}
        is_calculated = not _NOT_CALCULATED.search(results.archive.read(results.parser.workbook_part_name))
        sheets = {}
        for sheet in results.wb.worksheets:
            source = results.archive.read(parts[sheet.title])
            typed = {}
            if _FORMULA.search(source):
                formulas = formulas or _open_reader(content, results=False)
                typed = _read_formulas(formulas.wb[sheet.title])
            sheets[sheet.title] = _expand_merged_cells(_read_rows(sheet, typed, is_calculated), _MERGED.findall(source))
            _check_row_count(sheet, sheets[sheet.title])
        return sheets
