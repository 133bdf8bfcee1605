"""One of a box's lists, and a form for the row that is selected."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import ipywidgets as w

from ....files.sheets import COLUMNS, Sheets
from ....match.jobs import Callback
from ...widgets.tools import PanelTools, set_visible
from . import labels
from .model import EditorModel

_FORM_COLUMNS = [
    column for sheet, columns in COLUMNS.items() if sheet != "deck" for column in columns if column != "format"
]


class RowEditor:
    def __init__(
        self,
        tools: PanelTools,
        model: EditorModel,
        sheets: Sheets,
        on_select: Callback,
        on_edit: Callable[[str, Any], None],
    ) -> None:
        self._tools = tools
        self._on_edit = on_edit
        self.list = tools.bind(w.Select(rows=7), model, "row", "dy-rows", on_change=on_select)
        columns = sorted(dict.fromkeys(_FORM_COLUMNS), key=lambda column: (column == "id", column != tools.lang))
        self._fields = {column: self._make_field(sheets, column) for column in columns}
        self.form = tools.box([part for pair in self._fields.values() for part in pair], "dy-fields")

    def _make_field(self, sheets: Sheets, column: str) -> tuple[w.HTML, Any]:
        tools = self._tools
        control = (
            w.Text(continuous_update=False)
            if labels.column_options(sheets, column, tools.lang) is None
            else w.Dropdown()
        )
        label = tools.html(tools.say(f"editor.column_{column}"), "dy-label")
        return label, tools.on_value_change(control, partial(self._on_field_change, column), f"dy-field-{column}")

    def _on_field_change(self, column: str) -> None:
        value = self._fields[column][1].value
        if self.selected is not None:
            self._on_edit(column, value.strip() if isinstance(value, str) else value)

    @property
    def selected(self) -> int | None:
        at: int | None = self.list.value
        return at

    def focus_name(self) -> None:
        self._fields[self._tools.lang][1].focus()

    def show(self, sheets: Sheets, sheet: str, faulty: Collection[int], select: int | None) -> None:
        """With no row to `select`, the selection stays where it is, or as near as the list allows."""
        tools = self._tools
        rows = sheets[sheet]
        wanted = min((self.selected or 0) if select is None else select, len(rows) - 1)
        tools.set_options(self.list, labels.row_labels(sheets, sheet, faulty, tools.lang), wanted)
        row = rows[wanted] if rows else {}
        for column, (label, control) in self._fields.items():
            shown = bool(rows) and column in COLUMNS[sheet]
            set_visible(label, shown)
            set_visible(control, shown)
            if shown and (choices := labels.column_options(sheets, column, tools.lang)) is not None:
                value = row.get(column, choices[0][1] if choices and sheet == "effects" else "")
                unknown = [] if value in [choice[1] for choice in choices] else [(f"{value} (?)", value)]
                tools.set_options(control, choices + unknown, value)
            elif shown:
                with tools.muted():
                    control.value = str(row.get(column, ""))
