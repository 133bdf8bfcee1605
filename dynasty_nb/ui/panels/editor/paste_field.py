"""The field that takes a block of cells from a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....editor.paste_parser import DEFAULT_COLUMNS
from ....render.fragments import muted_html
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import HIDDEN, PanelTools, add_classes, is_hidden, set_visible


class PasteField:
    """`on_paste` gets the block, and whether it is to replace the list."""

    def __init__(self, tools: PanelTools, on_paste: Callable[[str, bool], None]) -> None:
        self._tools = tools
        self._on_paste = on_paste
        self._help = tools.html()
        buttons = ButtonGroup(tools, "dy-row")
        self.text_area = add_classes(w.Textarea(rows=6, placeholder=tools.say("editor.paste_here")), "dy-block")
        buttons.show(
            [
                ButtonSpec(tools.say("editor.paste_replace"), partial(self._submit, True), "dy-paste-replace"),
                ButtonSpec(tools.say("editor.paste_add"), partial(self._submit, False), "dy-paste-add"),
                ButtonSpec(tools.say("editor.cancel"), self.toggle, "dy-paste-cancel"),
            ]
        )
        self.widget = tools.box([self._help, self.text_area, buttons.widget], "dy-column", "dy-pasting", HIDDEN)

    def toggle(self) -> None:
        set_visible(self.widget, is_hidden(self.widget))
        if not is_hidden(self.widget):
            self.text_area.focus()

    def _submit(self, replace: bool) -> None:
        self._on_paste(self.text_area.value, replace)  # a block that is refused stays, to be mended
        self.text_area.value = ""
        set_visible(self.widget, False)

    def show(self, sheet: str) -> None:
        if sheet not in DEFAULT_COLUMNS:
            set_visible(self.widget, False)
            return
        columns = [self._tools.say(f"editor.column_{column}") for column in DEFAULT_COLUMNS[sheet]]
        more = f" {self._tools.say(f'editor.paste_{sheet}')}" if sheet in ("deck", "goods") else ""
        self._help.value = muted_html(self._tools.say("editor.paste_how", columns=" | ".join(columns)) + more)
