"""The form in which a pupil gives their name."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ....classroom import Pupil
from ....render.html import tag
from ....room.people import clean_name
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel
from ...widgets.tools import set_flags
from ..common import field_grid
from .model import PupilModel


class JoinForm(Panel):
    """A name that is taken may be the pupil's own, from another device. Only the teacher can confirm that."""

    def __init__(self, context: Context, model: PupilModel) -> None:
        super().__init__(context, "join-form")
        tools = self.tools
        self._model = model
        self._namesake: Pupil | None = None
        name = tools.make(w.Text, placeholder=tools.say("name"))
        tools.bind(name, model, "typed_name", "dy-own-name", on_change=self._on_name_change)
        self._status = tools.html("", "dy-room-status")
        self._buttons = ButtonGroup(tools, "dy-column", "dy-room-actions", once=False)
        intro = tools.html(tag("p", tools.say("class.give_name")))
        tools.body.children = [intro, field_grid(tools, {"room.your_name": name}), self._status, self._buttons.widget]
        set_flags(tools.root, narrow=True)
        self.refresh()

    def _on_name_change(self) -> None:
        if self._namesake:
            self._namesake = None
            self.refresh()

    def _join(self) -> None:
        model = self._model
        model.has_claimed = False
        self._namesake = model.room.find_namesake(clean_name(model.typed_name))
        self.refresh()
        if self._namesake is None:
            model.room.set_name(model.person, model.typed_name)

    def _claim(self, pupil: Pupil) -> None:
        self._namesake = None
        self._model.has_claimed = True
        self._model.room.claim(self._model.person, pupil)

    def refresh(self) -> None:
        """Says whether the name is taken, and what has come of a request."""
        say = self.tools.say
        model = self._model
        buttons = [ButtonSpec(say("room.enter"), self._join, "dy-join dy-primary dy-submit")]
        status = ""
        if self._namesake:
            status = say("class.name_taken")
            buttons.append(ButtonSpec(say("class.claim"), partial(self._claim, self._namesake), "dy-claim"))
        elif model.has_claimed:
            status = say("class.claim_sent" if model.person in model.room.claims else "class.claim_refused")
        self._status.value = tag("div", status, class_="dy-warning", data_news="join") if status else ""
        self._buttons.show(buttons)
