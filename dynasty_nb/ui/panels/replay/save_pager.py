"""The replay's list of saved games, a page at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import ipywidgets as w

from ....workspace.autosaves import SavedGame
from ...widgets import ButtonGroup, ButtonSpec, PanelTools

SAVES_PER_PAGE = 100


class SavePager:
    """Fills a list widget with one page of saves. Its `widget` has buttons for the other pages, if there are any.

    Every move in any game changes the list, which is then sent to the browser whole, so it must be short.
    """

    def __init__(self, tools: PanelTools, list_widget: w.ValueWidget, refresh: Callable[[], object]) -> None:
        self._tools = tools
        self._list = list_widget
        self._refresh = refresh
        self._page = 0
        self._buttons = ButtonGroup(tools, "dy-row", once=False)
        self.widget = self._buttons.widget

    def show(self, saves: Sequence[SavedGame], selected: Path | None, others: Sequence[tuple[str, Path]] = ()) -> None:
        """Lists the current page of `saves`, the `selected` one even if it is on another page, and then `others`."""
        last_page = max(len(saves) - 1, 0) // SAVES_PER_PAGE
        self._page = min(self._page, last_page)
        options = [
            (f"{at + 1}. {saved.describe(self._tools.lang)}", saved.path)
            for at, saved in enumerate(saves)
            if at // SAVES_PER_PAGE == self._page or saved.path == selected
        ]
        self._tools.set_options(self._list, [*options, *others], selected)
        pages = {"newer": self._page - 1, "older": self._page + 1}
        self._buttons.show([self._page_button(name, page) for name, page in pages.items() if 0 <= page <= last_page])

    def _page_button(self, name: str, page: int) -> ButtonSpec:
        def turn_page() -> None:
            self._page = page
            self._refresh()

        return ButtonSpec(self._tools.say(f"table.{name}_saves"), turn_page, f"dy-{name}-saves")
