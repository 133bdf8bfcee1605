"""The teacher's first tab: the invitation, the pupils' names, the download, and deleting the class."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ....classroom import Pupil
from ....render.html import tag
from ....render.html_fragments import details_html
from ...widgets import ButtonSpec, Context, set_visible
from ..common import field_grid
from ..room.confirmation import ConfirmingButtons
from ..room.invitation import Invitation
from .model import TeacherModel
from .teacher_tab import TeacherTab

RESULTS_FILE = "results.csv"  # beside the teacher's page
PLAN_STEPS = ("join", "learn", "discuss", "vote", "play", "compare")


class ClassTab(TeacherTab):
    """Removing a pupil and deleting the class are confirmed first."""

    def __init__(self, context: Context, model: TeacherModel) -> None:
        super().__init__(context, "class-tab", model)
        tools = self.tools
        room = model.room
        self._invitation = Invitation(tools, model, is_own_page=True, is_brief=False, offers_big_screen=False)
        self._names = tools.html("", "dy-pupil-names")
        self._lock = tools.make(w.Checkbox, description=tools.say("class.lock"), indent=False)
        tools.on_value_change(self._lock, lambda: room.set_locked(self._lock.value), "dy-lock")
        self._chosen = tools.on_value_change(tools.make(w.Dropdown), self._on_pupil_chosen, "dy-chosen-pupil")
        self._new_name = tools.make(w.Text, "dy-new-name")
        self._pupil_buttons = ConfirmingButtons(tools)
        self._editing = tools.box(
            [field_grid(tools, {"class.new_name": self._new_name}), self._pupil_buttons.widget], "dy-column"
        )
        link = tag("a", tools.say("class.download"), href=RESULTS_FILE, download="", class_="dy-results-link")
        delete = ConfirmingButtons(tools)
        ask = partial(delete.ask, tools.say("class.delete_question"), room.delete)
        delete.show([ButtonSpec(tools.say("class.delete"), ask, "dy-delete-class")])
        pupils = [self._names, self._lock, field_grid(tools, {"class.change_pupil": self._chosen}), self._editing]
        results = [tools.html(link), tools.html(tag("small", tools.say("class.kept"))), delete.widget]
        steps = (tag("p", tools.say(f"class.plan_{step}")) for step in PLAN_STEPS)
        plan = tools.html(details_html(tools.say("class.plan"), steps), "dy-connection-help", "dy-prose")
        controls = [tools.heading("class.pupils"), *pupils, tools.heading("class.results"), *results, plan]
        tools.body.children = [tools.box([self._invitation.widget, tools.box(controls, "dy-column")], "dy-halves")]

    def _on_pupil_chosen(self) -> None:
        self._new_name.value = self._chosen.value.name if self._chosen.value else ""
        self.refresh()

    def _rename(self, pupil: Pupil) -> None:
        self._model.room.set_name(pupil, self._new_name.value)

    def refresh(self) -> None:
        """Draws the class as it is now."""
        tools = self.tools
        say = tools.say
        room = self._model.room
        self._invitation.refresh()
        names = [pupil.name for pupil in room.pupils]
        self._names.value = say("class.joined", count=len(names), names=names) if names else say("class.no_pupils")
        with tools.muted():
            self._lock.value = room.is_locked
        tools.set_options(self._chosen, [("—", None), *((pupil.name, pupil) for pupil in room.pupils)])
        set_visible(self._editing, pupil := self._chosen.value)
        if pupil:
            question = say("class.remove_question", name=pupil.name)
            ask = partial(self._pupil_buttons.ask, question, partial(room.remove_pupil, pupil))
            rename = ButtonSpec(say("class.rename"), partial(self._rename, pupil), "dy-rename")
            self._pupil_buttons.show([rename, ButtonSpec(say("class.remove"), ask, "dy-remove-pupil")])
