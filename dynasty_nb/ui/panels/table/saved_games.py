"""All the table's saved games, to open or to delete."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....render.fragments import text
from ....workspace.autosaves import Saved
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import HIDDEN, Kit, is_hidden, reveal

MOST_AT_HAND = 3


def resume_choice(kit: Kit, saved: Saved, resume: Callable[[Saved], object]) -> Choice:
    return Choice(kit.say("resume", game=saved.describe(kit.lang)), partial(resume, saved), "dy-resume dy-wide")


class SavedGames:
    """The latest unfinished ones are a click away. Follow the workspace's autosaves, and then `catch_up`."""

    def __init__(self, kit: Kit, on_open: Callable[[Saved], object]) -> None:
        self._kit, self._on_open = kit, on_open
        self._saves: list[Saved] = []
        self._at_hand, self._switch = Buttons(kit, "dy-column"), Buttons(kit, "dy-row", once=False)
        self._list = kit.watch(w.Select(rows=6), self._offer, "dy-saved-games")
        self._question, self._actions = kit.html("", "dy-question"), Buttons(kit, "dy-row")
        self._described = kit.html("", "dy-described")  # the list cuts long lines short
        chosen = (self._described, kit.row(self._actions.box), self._question)
        self._all = kit.box([self._list, *chosen], "dy-column", HIDDEN)
        self._answers = Buttons(kit, "dy-row")
        self._all.children += (self._answers.box,)
        self.widget = kit.box([self._at_hand.box, self._switch.box, self._all], "dy-column")

    def catch_up(self) -> None:
        kit, self._saves = self._kit, self._kit.workspace.autosaves.recent()
        ranked = kit.workspace.autosaves.real_first()
        resumable = [saved for saved in ranked if saved.is_damaged or (saved.unfinished and saved.opens_with(()))]
        self._at_hand.show([resume_choice(kit, saved, self._on_open) for saved in resumable[:MOST_AT_HAND]])
        switch = Choice(kit.say("all_saves", count=len(self._saves)), self._toggle, "dy-all-saves")
        self._switch.show([switch] if self._saves else [])
        numbered = enumerate(self._saves, 1)
        kit.set_options(
            self._list, [(f"{number}. {saved.describe(kit.lang)}", saved.path) for number, saved in numbered]
        )
        reveal(self._all, self._saves and not is_hidden(self._all))
        self._offer()

    def _toggle(self) -> None:
        reveal(self._all, is_hidden(self._all))

    def _offer(self) -> None:
        say, self._question.value = self._kit.say, ""
        self._answers.show([])
        if saved := next((saved for saved in self._saves if saved.path == self._list.value), None):
            self._described.value = text(saved.describe(self._kit.lang))
            opening = Choice(say("open"), partial(self._on_open, saved), "dy-open-save")
            self._actions.show([opening, Choice(say("delete"), partial(self._ask, saved), "dy-delete")])

    def _ask(self, saved: Saved) -> None:
        say = self._kit.say
        self._question.value = text(say("delete_question", game=saved.describe(self._kit.lang)))
        yes = Choice(say("delete_yes"), partial(self._kit.workspace.autosaves.delete, saved), "dy-delete-yes")
        self._answers.show([yes, Choice(say("delete_no"), self._offer, "dy-delete-no dy-primary")])
