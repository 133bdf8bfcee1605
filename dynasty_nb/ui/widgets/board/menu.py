"""The menu in a board's toolbar. On a phone it also opens the story, and the app shows its navigation with it."""

from __future__ import annotations

from collections.abc import Sequence

import ipywidgets as w

from ..buttons import ButtonGroup, ButtonSpec
from ..tools import HIDDEN, PanelTools, is_hidden, set_flags, set_visible
from .board import BoardWidget


class BoardMenu:
    """A `button` that opens and closes the menu's `widget`, which holds the `items`, and on a phone `phone_items`."""

    def __init__(
        self,
        tools: PanelTools,
        board: BoardWidget,
        items: Sequence[w.Widget] = (),
        phone_items: Sequence[ButtonSpec] = (),
    ) -> None:
        self._board = board
        on_phone = ButtonGroup(tools, "dy-column", "dy-on-phone", once=False)
        on_phone.show([*phone_items, ButtonSpec(tools.say("table.story"), self._open_story, "dy-menu-story")])
        self.widget = tools.box([on_phone.widget, *items], "dy-menu", HIDDEN)
        self.button = tools.button("more", lambda: self._set_open(is_hidden(self.widget)))
        set_flags(self.button, on_phone=not items)
        board.on_close_overlays.append(self.close)

    def _open_story(self) -> None:
        self._board.close_overlays()
        self._board.log.toggle()

    def _set_open(self, is_open: bool) -> None:
        set_visible(self.widget, is_open)
        set_flags(self.button, chosen=is_open)
        set_flags(self._board.widget, menu_open=is_open)

    def close(self) -> None:
        """Hides the menu."""
        self._set_open(False)
