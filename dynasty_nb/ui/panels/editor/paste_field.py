"""The field that takes a block of cells from a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....editor.paste_parser import DEFAULT_COLUMNS
from ....render.html_fragments import muted_html
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, is_hidden, request_focus, set_visible
from .model import EditorModel


class PasteField:
    """`on_paste` gets the pasted text, and whether that replaces the sheet's rows or adds to them."""

    def __init__(self, tools: PanelTools, model: EditorModel, on_paste: Callable[[str, bool], None]) -> None:
        self._tools = tools
        self._on_paste = on_paste
        self._help = tools.html()
        text_area = tools.make(
            w.Textarea, rows=6, placeholder=tools.say("editor.paste_here"), tooltip=tools.say("editor.paste")
        )
        self._text_area = tools.bind(text_area, model, "pasted", "dy-block")
        replace = ButtonSpec(tools.say("editor.paste_replace"), partial(self._submit, True), "dy-paste-replace")
        add = ButtonSpec(tools.say("editor.paste_add"), partial(self._submit, False), "dy-paste-add")
        buttons = ButtonGroup(tools, "dy-row", "dy-editor-buttons")
        buttons.show([replace, add, ButtonSpec(tools.say("editor.cancel"), self.toggle, "dy-paste-cancel")])
        self.widget = tools.box([self._help, self._text_area, buttons.widget], "dy-column", "dy-pasting")
        set_visible(self.widget, model.pasted)

    def toggle(self) -> None:
        """Shows or hides the field."""
        set_visible(self.widget, is_hidden(self.widget))
        if not is_hidden(self.widget):
            request_focus(self._text_area)

    def _submit(self, replace: bool) -> None:
        self._on_paste(self._text_area.value, replace)  # if it raises, the text stays to be corrected
        self._text_area.value = ""
        set_visible(self.widget, False)

    def show(self, sheet: str) -> None:
        """Explains the columns of this sheet, or hides the field if the sheet takes no pasted rows."""
        if sheet not in DEFAULT_COLUMNS:
            set_visible(self.widget, False)
            return
        columns = [self._tools.say(f"editor.column_{column}") for column in DEFAULT_COLUMNS[sheet]]
        more = f" {self._tools.say(f'editor.paste_{sheet}')}" if sheet in ("deck", "goods") else ""
        self._help.value = muted_html(self._tools.say("editor.paste_how", columns=" | ".join(columns)) + more)
