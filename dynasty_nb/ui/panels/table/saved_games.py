"""All the table's saved games, to open or to delete."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....workspace.autosaves import SavedGame
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import HIDDEN, PanelTools, is_hidden, set_visible

MAX_RESUME_BUTTONS = 3


def resume_button(tools: PanelTools, saved: SavedGame, resume: Callable[[SavedGame], object]) -> ButtonSpec:
    return ButtonSpec(tools.say("resume", game=saved.describe(tools.lang)), partial(resume, saved), "dy-resume dy-wide")


class SavedGamesList:
    """The latest unfinished ones are a click away. Follow the workspace's autosaves, and then `refresh`."""

    def __init__(self, tools: PanelTools, on_open: Callable[[SavedGame], object]) -> None:
        self._tools = tools
        self._on_open = on_open
        self._saves: list[SavedGame] = []
        self._resume_buttons = ButtonGroup(tools, "dy-column")
        self._toggle_button = ButtonGroup(tools, "dy-row", once=False)
        self._list = tools.on_value_change(w.Select(rows=6), self._show_selected, "dy-saved-games")
        self._confirm_prompt = tools.html("", "dy-question")
        self._actions = ButtonGroup(tools, "dy-row")
        self._description = tools.html("", "dy-described")  # the list cuts long lines short
        chosen = (self._description, tools.row(self._actions.widget), self._confirm_prompt)
        self._full_list = tools.box([self._list, *chosen], "dy-column", HIDDEN)
        self._confirm_buttons = ButtonGroup(tools, "dy-row")
        self._full_list.children += (self._confirm_buttons.widget,)
        self.widget = tools.box([self._resume_buttons.widget, self._toggle_button.widget, self._full_list], "dy-column")

    def refresh(self) -> None:
        tools = self._tools
        self._saves = self._tools.workspace.autosaves.recent()
        ranked = tools.workspace.autosaves.recent_copies_last()
        resumable = [saved for saved in ranked if saved.is_damaged or (saved.is_unfinished and saved.can_open_with(()))]
        self._resume_buttons.show(
            [resume_button(tools, saved, self._on_open) for saved in resumable[:MAX_RESUME_BUTTONS]]
        )
        switch = ButtonSpec(tools.say("all_saves", count=len(self._saves)), self._toggle, "dy-all-saves")
        self._toggle_button.show([switch] if self._saves else [])
        numbered = enumerate(self._saves, 1)
        tools.set_options(
            self._list, [(f"{number}. {saved.describe(tools.lang)}", saved.path) for number, saved in numbered]
        )
        set_visible(self._full_list, self._saves and not is_hidden(self._full_list))
        self._show_selected()

    def _toggle(self) -> None:
        set_visible(self._full_list, is_hidden(self._full_list))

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
