"""The list of saved games, to resume, open or delete."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest

import ipywidgets as w

from ....render.html import tag
from ....text import format_datetime
from ....workspace.autosaves import SavedGame, copies_last
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible
from ...widgets.buttons import ReusableButton
from ...widgets.tools import set_flags
from .save_card import SaveCard

MAX_GAMES_OFFERED = 3
CARDS_PER_PAGE = 6  # a card replays its game, so only those in sight are drawn


def resume_button(tools: PanelTools, saved: SavedGame, resume: Callable[[SavedGame], object]) -> ButtonSpec:
    """Returns a button that describes a saved game, and calls `resume` with it."""
    return ButtonSpec(tools.say("resume", game=saved.describe(tools.lang)), partial(resume, saved), "dy-resume dy-wide")


@dataclass
class SavedGamesModel:
    """The `page` of all saves, or None while only the latest are offered, and the save that is about to be deleted."""

    page: int | None = None
    deleting: SavedGame | None = None


class _DeletableCard:
    def __init__(
        self, tools: PanelTools, on_open: Callable[[SavedGame], object], ask: Callable[[SavedGame | None], object]
    ) -> None:
        self._tools = tools
        self._ask = ask
        self._card = SaveCard(tools, on_open)
        self._delete_button = ReusableButton(tools, once=False)
        self._question = tools.html("", "dy-question")
        self._answers = ButtonGroup(tools, "dy-row")
        self._prompt = tools.box(
            [self._question, self._answers.widget], "dy-column", "dy-save-prompt", "dy-in-view", HIDDEN
        )
        self.widget = self._card.widget
        self.widget.children += (self._delete_button.widget, self._prompt)

    def show(self, saved: SavedGame | None, is_asked_about: bool) -> None:
        tools = self._tools
        self._card.show(saved)
        answers = []
        if saved:
            label = tools.say("delete_saved", game=saved.describe(tools.lang))
            self._delete_button.show(ButtonSpec(label, partial(self._ask, saved), "dy-delete"))
        if saved and is_asked_about:
            self._question.value = tag("div", tools.say("delete_question"), role="alert")
            delete = partial(tools.workspace.autosaves.delete, saved)
            answers.append(ButtonSpec(tools.say("delete_yes"), delete, "dy-delete-yes"))
            answers.append(ButtonSpec(tools.say("delete_no"), partial(self._ask, None), "dy-delete-no dy-primary"))
        self._answers.show(answers)
        set_visible(self._prompt, answers)


class SavedGamesList:
    """Cards for the latest unfinished games, or for a page of all saves. Call `refresh` when the autosaves change."""

    def __init__(self, tools: PanelTools, model: SavedGamesModel, on_open: Callable[[SavedGame], object]) -> None:
        self._tools = tools
        self._model = model
        self._on_open = on_open
        self._saves: list[SavedGame] = []
        self._cards: list[_DeletableCard] = []
        self._grid = tools.box([], "dy-save-cards")
        self._toggle_button = ReusableButton(tools, once=False)
        self._pages = tools.make(w.Dropdown, tooltip=tools.say("saves_page"))
        tools.on_value_change(self._pages, lambda: self._turn_to(self._pages.value), "dy-saves-page")
        self._newer_button = tools.button("previous_page", partial(self._turn_by, -1), "dy-newer-saves")
        self._older_button = tools.button("next_page", partial(self._turn_by, 1), "dy-older-saves")
        self._pager = tools.box([self._newer_button, self._pages, self._older_button], "dy-saves-pager", HIDDEN)
        heading = tools.box([tools.heading("saved_games"), self._toggle_button.widget], "dy-section-top")
        self.widget = tools.box([heading, self._grid, self._pager], "dy-column", "dy-saved-games", HIDDEN)

    def refresh(self) -> None:
        """Reads the list of autosaves again."""
        self._saves = self._tools.workspace.autosaves.recent()
        self._show()

    def _show(self) -> None:
        model = self._model
        say = self._tools.say
        starts = range(0, len(self._saves), CARDS_PER_PAGE)
        if model.page is None or not starts:
            model.page = None
            self._show_cards(self._find_games_to_offer())
            toggle = ButtonSpec(say("all_saves", count=len(self._saves)), partial(self._turn_to, 0))
        else:
            model.page = max(0, min(model.page, len(starts) - 1))
            self._show_cards(self._saves[starts[model.page] :][:CARDS_PER_PAGE])
            self._tools.set_options(self._pages, [self._page_option(start) for start in starts], model.page)
            self._newer_button.disabled = model.page == 0
            self._older_button.disabled = model.page == len(starts) - 1
            toggle = ButtonSpec(say("latest_saves"), partial(self._turn_to, None))
        self._toggle_button.show(toggle._replace(classes="dy-all-saves dy-link"))
        set_flags(self._grid, latest_saves=model.page is None)
        set_visible(self._pager, model.page is not None and len(starts) > 1)
        set_visible(self.widget, self._saves)

    def _find_games_to_offer(self) -> list[SavedGame]:
        ranked = copies_last(self._saves)
        resumable = (saved for saved in ranked if saved.is_damaged or (saved.is_unfinished and saved.can_open_with(())))
        return list(islice(resumable, MAX_GAMES_OFFERED))

    def _page_option(self, start: int) -> tuple[str, int]:
        """It gives the day without the time, so that the list is not sent again after each move."""
        page = start // CARDS_PER_PAGE
        day, _ = format_datetime(self._saves[start].modified, self._tools.lang).split()
        return f"{page + 1} · {day}", page

    def _show_cards(self, saves: Sequence[SavedGame]) -> None:
        self._cards += [_DeletableCard(self._tools, self._on_open, self._ask) for _ in saves[len(self._cards) :]]
        self._grid.children = [card.widget for card in self._cards]
        deleting = self._model.deleting
        for card, saved in zip_longest(self._cards, saves):
            card.show(saved, bool(saved and deleting and (saved.path, saved.stamp) == (deleting.path, deleting.stamp)))

    def _turn_to(self, page: int | None) -> None:
        self._model.page = page
        self._ask(None)

    def _turn_by(self, pages: int) -> None:
        self._turn_to((self._model.page or 0) + pages)

    def _ask(self, saved: SavedGame | None) -> None:
        self._model.deleting = saved
        self._show()
