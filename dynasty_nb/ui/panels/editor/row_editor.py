"""One of a box's lists, and a form for the row that is selected."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import ipywidgets as w

from ....files.sheets import COLUMNS, Sheets
from ....match.jobs import Action
from ....render.fragments import text
from ...widgets.tools import Kit, reveal
from . import labels

_IN_FORMS = [
    column for sheet, columns in COLUMNS.items() if sheet != "deck" for column in columns if column != "format"
]


class RowEditor:
    def __init__(self, kit: Kit, sheets: Sheets, on_select: Action, on_edit: Callable[[str, Any], None]) -> None:
        self._kit, self._on_edit = kit, on_edit
        self.list = kit.watch(w.Select(rows=7), on_select, "dy-rows")
        columns = sorted(dict.fromkeys(_IN_FORMS), key=lambda column: (column == "id", column != kit.lang))
        self._fields = {column: self._field(sheets, column) for column in columns}
        self.form = kit.box([part for pair in self._fields.values() for part in pair], "dy-fields")

    def _field(self, sheets: Sheets, column: str) -> tuple[w.HTML, Any]:
        kit = self._kit
        control = w.Text(continuous_update=False) if labels.options(sheets, column, kit.lang) is None else w.Dropdown()
        label = kit.html(text(kit.say(f"editor.column_{column}")), "dy-label")
        return label, kit.watch(control, partial(self._edited, column), f"dy-field-{column}")

    def _edited(self, column: str) -> None:
        value = self._fields[column][1].value
        if self.selected is not None:
            self._on_edit(column, value.strip() if isinstance(value, str) else value)

    @property
    def selected(self) -> int | None:
        at: int | None = self.list.value
        return at

    def ask_for_name(self) -> None:
        self._fields[self._kit.lang][1].focus()

    def show(self, sheets: Sheets, sheet: str, faulty: Collection[int], select: int | None) -> None:
        """With no row to `select`, the selection stays where it is, or as near as the list allows."""
        kit, rows = self._kit, sheets[sheet]
        wanted = min((self.selected or 0) if select is None else select, len(rows) - 1)
        kit.set_options(self.list, labels.row_labels(sheets, sheet, faulty, kit.lang), wanted)
        row = rows[wanted] if rows else {}
        for column, (label, control) in self._fields.items():
            shown = bool(rows) and column in COLUMNS[sheet]
            reveal(label, shown)
            reveal(control, shown)
            if shown and (choices := labels.options(sheets, column, kit.lang)) is not None:
                value = row.get(column, choices[0][1] if choices and sheet == "effects" else "")
                unknown = [] if value in [choice[1] for choice in choices] else [(f"{value} (?)", value)]
                kit.set_options(control, choices + unknown, value)
            elif shown:
                with kit.quietly():
                    control.value = str(row.get(column, ""))
