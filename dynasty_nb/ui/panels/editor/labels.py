"""The labels of a draft's rows, and the choices for each column."""

from __future__ import annotations

from collections.abc import Collection

from ....editor.rows import has_generated_id, is_named, row_name
from ....files.sheets import Row, Sheets
from ....files.vocabulary import keyword_name, vocabulary
from ....text import say

DropdownOptions = list[tuple[str, object]]
_REFERENCED_SHEETS = {"from": "cities", "to": "cities", "capital": "cities", "good": "goods", "event": "effects"}
CHOICE_COLUMNS = (*_REFERENCED_SHEETS, "who", "per", "party", "taxed")
_SUMMARY_COLUMNS = {
    "about": ("capital",),
    "cities": ("good",),
    "routes": ("from", "to"),
    "goods": ("track",),
    "battles": ("faces", "prize"),
    "timeline": ("year", "event", "amount"),
    "tax": ("rate",),
    "effects": ("who",),
}


def column_options(sheets: Sheets, column: str, lang: str) -> DropdownOptions:
    """The choices for a column. There are none unless it is one of the `CHOICE_COLUMNS`."""
    if column == "taxed":
        return [(keyword_name("answer", str(answer).lower())(lang), answer) for answer in (False, True)]
    if column not in CHOICE_COLUMNS:
        return []
    built_in = [(keyword_name(column, id)(lang), id) for id in vocabulary().get(column, ())]
    sheet = _REFERENCED_SHEETS.get(column, "")
    return built_in + [(row_display_name(sheet, row, lang), row.get("id")) for row in sheets.get(sheet, ())]


def row_display_name(sheet: str, row: Row, lang: str) -> str:
    """The row's name, or a placeholder if it has none yet."""
    return say("editor.unnamed", lang) if has_generated_id(sheet, row) and not is_named(row) else row_name(row, lang)


def row_labels(sheets: Sheets, sheet: str, faulty: Collection[int], lang: str) -> DropdownOptions:
    """A numbered summary of each row, with its index. The `faulty` rows get a warning sign."""
    names = {
        column: {value: label for label, value in column_options(sheets, column, lang)}
        for column in _SUMMARY_COLUMNS[sheet]
    }
    labels: DropdownOptions = []
    for at, row in enumerate(sheets[sheet]):
        cells = [known.get(row.get(column)) or str(row.get(column, "")) for column, known in names.items()]
        summary = " · ".join(filter(None, [row_display_name(sheet, row, lang), *cells])) or say("editor.blank", lang)
        labels.append((f"{at + 1}. {summary}{' ⚠' if at in faulty else ''}", at))
    return labels
