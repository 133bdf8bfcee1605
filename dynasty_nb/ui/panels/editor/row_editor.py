"""The list of one sheet's rows, and a form for the selected row."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

import ipywidgets as w

from ....files.sheets import COLUMNS, Sheets
from ....match.jobs import Callback
from ...widgets import PanelTools, request_focus, set_visible
from . import labels
from .model import EditorModel

_FORM_COLUMNS = [column for sheet in COLUMNS if sheet != "deck" for column in COLUMNS[sheet] if column != "format"]


class RowEditor:
    """`on_edit` gets the column and the new value of a cell in the selected row."""

    def __init__(
        self, tools: PanelTools, model: EditorModel, on_select: Callback, on_edit: Callable[[str, object], None]
    ) -> None:
        self._tools = tools
        self._model = model
        self._on_edit = on_edit
        self.list = tools.bind(tools.make(w.Select, rows=7), model, "row", "dy-rows", on_change=on_select)
        columns = sorted(dict.fromkeys(_FORM_COLUMNS), key=lambda column: (column == "id", column != tools.lang))
        self._fields = {column: self._make_field(column) for column in columns}
        self.form = tools.box([part for pair in self._fields.values() for part in pair], "dy-fields")

    def _make_field(self, column: str) -> tuple[w.HTML, w.ValueWidget]:
        tools = self._tools
        control = (
            tools.make(w.Dropdown) if column in labels.CHOICE_COLUMNS else tools.make(w.Text, continuous_update=False)
        )
        label = tools.label(f"editor.column_{column}")
        control.tooltip = tools.say(f"editor.column_{column}")
        return label, tools.on_value_change(control, partial(self._on_field_change, column), f"dy-field-{column}")

    def _on_field_change(self, column: str) -> None:
        value = self._fields[column][1].value
        if self._model.row is not None:
            self._on_edit(column, value.strip() if isinstance(value, str) else value)

    def focus_name(self) -> None:
        """Puts the cursor in the field for the row's name, or in its first field if such rows have no names."""
        columns = COLUMNS[self._model.sheet]
        request_focus(self._fields[self._tools.lang if self._tools.lang in columns else columns[0]][1])

    def show(self, sheets: Sheets, sheet: str, faulty: Collection[int], select: int | None) -> None:
        """Shows a sheet. With no row to `select`, the selection stays as near to its place as the list allows."""
        tools = self._tools
        rows = sheets[sheet]
        self.list.tooltip = tools.say(f"editor.{sheet}")
        wanted = min(self._model.row_or_first if select is None else select, len(rows) - 1)
        tools.set_options(self.list, labels.row_labels(sheets, sheet, faulty, tools.lang), wanted)
        row = rows[wanted] if rows else {}
        for column, (label, control) in self._fields.items():
            shown = bool(rows) and column in COLUMNS[sheet]
            set_visible(label, shown)
            set_visible(control, shown)
            if shown and column in labels.CHOICE_COLUMNS:
                choices = labels.column_options(sheets, column, tools.lang)
                value = row.get(column, choices[0][1] if choices and sheet == "effects" else "")
                unknown = [] if value in [choice[1] for choice in choices] else [(f"{value} (?)", value)]
                tools.set_options(control, choices + unknown, value)
            elif shown:
                with tools.muted():
                    control.value = str(row.get(column, ""))
