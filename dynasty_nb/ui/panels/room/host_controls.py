"""What only the host can do to the room as a whole."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ....render.html import join, tag
from ....text import format_error
from ....text.variant_changes import BUILT_IN_EDITIONS, built_in_length
from ...widgets import ButtonGroup, ButtonSpec, PanelTools
from ..common import choice_buttons
from .confirmation import ConfirmingButtons
from .model import RoomModel


class HostControls:
    """The length of the game, the lock and the hints, and the buttons that end the game and close the room."""

    def __init__(self, tools: PanelTools, model: RoomModel) -> None:
        self._tools = tools
        self._room = model.room
        self._problems = tools.html("", "dy-warning")
        self._lengths = ButtonGroup(tools, "dy-lengths", once=False)
        self._lock = self._make_checkbox("lock")
        self._hints = self._make_checkbox("allow_hints")
        self._buttons = ConfirmingButtons(tools)
        parts = [self._problems, self._lock, self._hints, self._buttons.widget]
        self.widget = tools.box([self._lengths.widget, tools.heading("room.host_controls"), *parts], "dy-column")

    def _make_checkbox(self, key: str) -> w.Checkbox:
        box = self._tools.make(w.Checkbox, description=self._tools.say(f"room.{key}"), indent=False)
        return self._tools.on_value_change(box, self._on_option_change, f"dy-{key}")

    def _on_option_change(self) -> None:
        self._room.set_options(self._lock.value, self._hints.value)

    def refresh(self) -> None:
        """Draws the room as it is now."""
        tools = self._tools
        room = self._room
        problems = [format_error(room.problem, tools.lang)] if room.problem and room.match is None else []
        if room.save_failure:
            problems.append(tools.say("room.unsaved", reason=room.save_failure))
        self._problems.value = join(tag("div", line) for line in problems)
        length = built_in_length(room.edition) if room.match is None else None
        labels = {each: tools.say(f"length_{each}") for each in BUILT_IN_EDITIONS} if length else {}
        self._lengths.show(choice_buttons(labels, room.choose_length, "length", length))
        with tools.muted():
            self._lock.value = room.is_locked
            self._hints.value = room.allows_hints
        self._show_buttons()

    def _show_buttons(self) -> None:
        say = self._tools.say
        room = self._room
        buttons = []
        close_question = "close_game_question" if room.match and not room.match.game.over else "close_question"
        if room.match:
            ask = partial(self._buttons.ask, say("room.end_question"), room.end_game)
            buttons.append(ButtonSpec(say("new_game"), room.end_game if room.match.game.over else ask, "dy-end-game"))
        ask = partial(self._buttons.ask, say(f"room.{close_question}"), room.close)
        self._buttons.show([*buttons, ButtonSpec(say("room.close"), ask, "dy-close-room")])
