"""Buttons whose action is carried out only after a question."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ....match.jobs import Callback
from ....render.html import tag
from ...widgets import ButtonGroup, ButtonSpec, PanelTools


class ConfirmingButtons:
    """A row of buttons, in whose place `ask` puts a question with Yes and No."""

    def __init__(self, tools: PanelTools) -> None:
        self._tools = tools
        self._specs: Sequence[ButtonSpec] = ()
        self._action: Callback | None = None  # what a yes does
        self._question = tools.html("", "dy-warning")
        self._buttons = ButtonGroup(tools, "dy-row")
        self.widget = tools.box([self._question, self._buttons.widget], "dy-column")

    def show(self, specs: Sequence[ButtonSpec]) -> None:
        """Sets the buttons. An open question stays."""
        say = self._tools.say
        self._specs = specs
        yes = ButtonSpec(say("room.yes"), partial(self._answer, True), "dy-confirm-yes")
        no = ButtonSpec(say("room.no"), partial(self._answer, False), "dy-confirm-no dy-primary")
        self._buttons.show([yes, no] if self._action else specs)

    def ask(self, question: str, action: Callback) -> None:
        """Carries out the action if the answer is yes."""
        self._action = action
        self._question.value = tag("div", question, role="alert")
        self.show(self._specs)

    def _answer(self, is_yes: bool) -> None:
        action = self._action
        self._action = None
        self._question.value = ""
        self.show(self._specs)
        if is_yes and action:
            action()
