"""The field that takes a block of cells from a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....editor.paste_parser import USUAL_COLUMNS
from ....render.fragments import faint
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import HIDDEN, Kit, classed, is_hidden, reveal


class PasteField:
    """`on_paste` gets the block, and whether it is to replace the list."""

    def __init__(self, kit: Kit, on_paste: Callable[[str, bool], None]) -> None:
        self._kit, self._on_paste = kit, on_paste
        self._how, buttons = kit.html(), Buttons(kit, "dy-row")
        self.block = classed(w.Textarea(rows=6, placeholder=kit.say("editor.paste_here")), "dy-block")
        buttons.show(
            [
                Choice(kit.say("editor.paste_replace"), partial(self._take, True), "dy-paste-replace"),
                Choice(kit.say("editor.paste_add"), partial(self._take, False), "dy-paste-add"),
                Choice(kit.say("editor.cancel"), self.toggle, "dy-paste-cancel"),
            ]
        )
        self.widget = kit.box([self._how, self.block, buttons.box], "dy-column", "dy-pasting", HIDDEN)

    def toggle(self) -> None:
        reveal(self.widget, is_hidden(self.widget))
        if not is_hidden(self.widget):
            self.block.focus()

    def _take(self, replace: bool) -> None:
        self._on_paste(self.block.value, replace)  # a block that is refused stays, to be mended
        self.block.value = ""
        reveal(self.widget, False)

    def show(self, sheet: str) -> None:
        if sheet not in USUAL_COLUMNS:
            reveal(self.widget, False)
            return
        columns = [self._kit.say(f"editor.column_{column}") for column in USUAL_COLUMNS[sheet]]
        more = f" {self._kit.say(f'editor.paste_{sheet}')}" if sheet in ("deck", "goods") else ""
        self._how.value = faint(self._kit.say("editor.paste_how", columns=" | ".join(columns)) + more)
