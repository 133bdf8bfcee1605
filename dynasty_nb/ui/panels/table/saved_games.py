"""Lists of saved games, to resume, open or delete."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import ipywidgets as w

from ....workspace.autosaves import SavedGame, copies_last
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, is_hidden, set_visible

MAX_RESUME_BUTTONS = 3
SAVES_PER_PAGE = 100


def resume_button(tools: PanelTools, saved: SavedGame, resume: Callable[[SavedGame], object]) -> ButtonSpec:
    """Returns a button that describes a saved game, and calls `resume` with it."""
    return ButtonSpec(tools.say("resume", game=saved.describe(tools.lang)), partial(resume, saved), "dy-resume dy-wide")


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


class SavedGamesList:
    """Buttons for the latest unfinished games, and a list of all saves. Call `refresh` when the autosaves change."""

    def __init__(self, tools: PanelTools, on_open: Callable[[SavedGame], object]) -> None:
        self._tools = tools
        self._on_open = on_open
        self._saves: list[SavedGame] = []
        self._resume_buttons = ButtonGroup(tools, "dy-column")
        self._toggle_button = ButtonGroup(tools, "dy-row", once=False)
        self._list = tools.on_value_change(w.Select(rows=6), self._show_selected, "dy-saved-games")
        self._pager = SavePager(tools, self._list, self._show_list)
        self._description = tools.html("", "dy-described")  # the list cuts long lines short
        self._actions = ButtonGroup(tools, "dy-row")
        self._confirm_prompt = tools.html("", "dy-question")
        self._confirm_buttons = ButtonGroup(tools, "dy-row")
        chosen = (self._description, tools.row(self._actions.widget), self._confirm_prompt)
        parts = [self._list, self._pager.widget, *chosen, self._confirm_buttons.widget]
        self._full_list = tools.box(parts, "dy-column", HIDDEN)
        self.widget = tools.box([self._resume_buttons.widget, self._toggle_button.widget, self._full_list], "dy-column")

    def refresh(self) -> None:
        """Reads the list of autosaves again."""
        tools = self._tools
        self._saves = tools.workspace.autosaves.recent()
        ranked = copies_last(self._saves)
        resumable = (saved for saved in ranked if saved.is_damaged or (saved.is_unfinished and saved.can_open_with(())))
        latest = islice(resumable, MAX_RESUME_BUTTONS)
        self._resume_buttons.show([resume_button(tools, saved, self._on_open) for saved in latest])
        toggle = ButtonSpec(tools.say("all_saves", count=len(self._saves)), self._toggle, "dy-all-saves")
        self._toggle_button.show([toggle] if self._saves else [])
        set_visible(self._full_list, self._saves and not is_hidden(self._full_list))
        self._show_list()

    def _show_list(self) -> None:
        if not is_hidden(self._full_list):
            self._pager.show(self._saves, self._list.value)
            self._show_selected()

    def _toggle(self) -> None:
        set_visible(self._full_list, is_hidden(self._full_list))
        self._show_list()

    def _show_selected(self) -> None:
        say = self._tools.say
        self._confirm_prompt.value = ""
        self._confirm_buttons.show([])
        if saved := next((saved for saved in self._saves if saved.path == self._list.value), None):
            self._description.value = saved.describe(self._tools.lang)
            opening = ButtonSpec(say("open"), partial(self._on_open, saved), "dy-open-save")
            self._actions.show([opening, ButtonSpec(say("delete"), partial(self._confirm_delete, saved), "dy-delete")])

    def _confirm_delete(self, saved: SavedGame) -> None:
        say = self._tools.say
        self._confirm_prompt.value = say("delete_question", game=saved.describe(self._tools.lang))
        yes = ButtonSpec(say("delete_yes"), partial(self._tools.workspace.autosaves.delete, saved), "dy-delete-yes")
        self._confirm_buttons.show([yes, ButtonSpec(say("delete_no"), self._show_selected, "dy-delete-no dy-primary")])
