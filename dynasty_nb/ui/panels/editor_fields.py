"""How the editor words a draft's rows, and what it offers for each column."""

from __future__ import annotations

from typing import Any

from ...files.sheets import Row, Sheets
from ...files.vocabulary import vocabulary, word_for
from ...teach.draft import row_name
from ...text import say

Options = list[tuple[str, Any]]
_ROWS_OF = {
    "from": "cities",
    "to": "cities",
    "capital": "cities",
    "good": "goods",
    "action": "effects",
    "event": "effects",
}
_SUMMARIES = {
    "about": ("capital",),
    "cities": ("good",),
    "routes": ("from", "to"),
    "goods": ("track",),
    "deck": ("colour", "value", "action"),
    "battles": ("faces", "prize"),
    "timeline": ("year", "event", "amount"),
    "tax": ("rate",),
    "effects": ("who",),
}


def options(sheets: Sheets, column: str, lang: str) -> Options | None:
    """The choices for a column; None where anything can be typed."""
    if column == "taxed":
        return [(word_for("answer", str(answer).lower())(lang), answer) for answer in (False, True)]
    if column not in (*_ROWS_OF, "who", "per", "party"):
        return None
    built_in = [(word_for(column, id)(lang), id) for id in vocabulary().get(column, ())]
    return built_in + [(row_name(row, lang), row.get("id")) for row in sheets.get(_ROWS_OF.get(column, ""), ())]


def typed_form(row: Row, column: str, lang: str) -> str:
    value = str(row.get(column, ""))
    return word_for("colour", value)(lang) if column == "colour" else value


def row_labels(sheets: Sheets, sheet: str, lang: str) -> Options:
    names = {
        column: {value: label for label, value in options(sheets, column, lang) or ()} for column in _SUMMARIES[sheet]
    }
    labels = []
    for at, row in enumerate(sheets[sheet]):
        cells = [known.get(row.get(column)) or typed_form(row, column, lang) for column, known in names.items()]
        labels.append(
            (f"{at + 1}. {' · '.join(filter(None, [row_name(row, lang), *cells])) or say('editor.blank', lang)}", at)
        )
    return labels
