"""The page on which people give a name and take seats. During a game it opens in place of the table."""

from __future__ import annotations

from functools import partial
from typing import get_args

import ipywidgets as w

from ....engine import Edition, Rules
from ....match.jobs import Callback
from ....render.html import join, tag
from ....room.people import Signal
from ....text.variant_changes import built_in_length, describe_rule_changes
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, set_visible
from ...widgets.forms import LANGUAGE_NAMES
from ...widgets.tools import set_flags
from ..common import choice_button, field_grid
from .host_controls import HostControls
from .invitation import Invitation
from .model import RoomModel
from .seats import SeatsWidget


class RoomDetails(Panel):
    """The seats, the rules and a person's own settings; for the host, also the invitation and the controls."""

    def __init__(
        self, context: Context, model: RoomModel, is_own_page: bool, is_big_screen: bool, on_back: Callback
    ) -> None:
        super().__init__(context, "room-details")
        tools = self.tools
        self._model = model
        self._is_big_screen = is_big_screen
        self._described: tuple[Edition, Rules] | None = None
        self._back_button = tools.button("back", on_back, "dy-primary")
        self._language_button = ButtonGroup(tools, "dy-room-language", once=False)
        self._name = tools.make(w.Text, placeholder=tools.say("name"))
        tools.bind(self._name, model, "typed_name", "dy-own-name", on_change=self._on_name_change)
        self._name_row = field_grid(tools, {"room.your_name": self._name})
        self._seats = SeatsWidget(tools, model, has_controls=not is_big_screen)
        self._status = tools.html("", "dy-room-status")
        self._main_buttons = ButtonGroup(tools, "dy-column", "dy-room-actions")
        self._signal_buttons = ButtonGroup(tools, "dy-row", "dy-signals", once=False)
        self._signals = tools.box([tools.heading("room.signal"), self._signal_buttons.widget], "dy-column")
        self._rules = tools.html("", "dy-room-rules")
        self._invitation = Invitation(tools, model, is_own_page, is_brief=is_big_screen) if model.is_host else None
        self._controls = HostControls(tools, model) if model.is_host and not is_big_screen else None
        title = tools.html(tag("h1", tools.say("app_title")), "dy-room-title")
        top = tools.box([self._back_button, title, self._language_button.widget], "dy-room-top")
        parts = [self._status, self._name_row, self._seats.widget, self._main_buttons.widget, self._signals]
        parts += [tools.heading("rules"), self._rules]
        if self._controls:
            parts.append(self._controls.widget)
        content = tools.box(parts, "dy-column")
        if self._invitation:
            content = tools.box([self._invitation.widget, content], "dy-halves")
        tools.body.children = [top, content]
        set_flags(tools.root, big_screen=is_big_screen, narrow=self._invitation is None)
        if is_own_page and not is_big_screen:
            others = {name: lang for name, lang in LANGUAGE_NAMES.items() if lang != tools.lang}
            self._language_button.show(
                [ButtonSpec(name, partial(self._set_language, lang), f"dy-to-{lang}") for name, lang in others.items()]
            )
        self.refresh()

    def _set_language(self, lang: str) -> None:
        person = self._model.person
        self._model.room.set_preferences(person, lang, person.signal)

    def _on_name_change(self) -> None:
        model = self._model
        if model.is_inside and model.room.match is None:
            model.room.join(model.person, model.typed_name)

    def refresh(self) -> None:
        """Draws the room as it is now."""
        tools = self.tools
        model = self._model
        room = model.room
        person = model.person
        set_visible(self._back_button, room.match and model.is_inside)
        set_visible(self._name_row, not self._is_big_screen and (room.match is None or not model.is_inside))
        self._name.placeholder = person.name or tools.say("name")
        self._seats.refresh()
        self._show_next_step()
        self._signal_buttons.show(
            [
                choice_button(
                    tools.say(f"room.signal_{signal}"),
                    partial(room.set_preferences, person, person.lang, signal),
                    f"dy-signal-{signal}",
                    signal == person.signal,
                )
                for signal in get_args(Signal)
            ]
        )
        set_visible(self._signals, model.seat is not None and not self._is_big_screen)
        self._show_rules()
        for part in (self._invitation, self._controls):
            if part:
                part.refresh()

    def _show_next_step(self) -> None:
        say = self.tools.say
        model = self._model
        room = model.room
        is_full = room.seating.is_full
        buttons = []
        status = ""
        if not model.is_inside:
            can_sit = room.match is None and not is_full
            status = say("room.give_name" if can_sit else "room.late" if room.match else "room.no_seat")
            if can_sit:
                buttons.append(ButtonSpec(say("room.watch"), self._watch, "dy-watch"))
            else:
                buttons.append(ButtonSpec(say("room.enter"), self._watch, "dy-watch dy-primary dy-submit"))
        elif room.match is None and not self._is_big_screen:
            if is_full and (model.is_host or model.seat is not None):
                buttons.append(ButtonSpec(say("start"), room.start, "dy-start dy-primary"))
            elif model.is_host and room.seating.players:
                buttons.append(ButtonSpec(say("room.start_with_bots"), room.start, "dy-start"))
            if not is_full:
                status = say("room.waiting_for_players")
        self._status.value = tag("div", status, data_news="room") if status else ""
        self._main_buttons.show(buttons)

    def _watch(self) -> None:
        self._model.room.join(self._model.person, self._model.typed_name)

    def _show_rules(self) -> None:
        tools = self.tools
        room = self._model.room
        edition = room.match.game.edition if room.match else room.edition
        rules = room.match.game.rules if room.match else room.setup.rules
        if self._described != (edition, rules):
            self._described = (edition, rules)
            length = built_in_length(edition)
            box = tools.say(f"saved_{length}") if length else tools.say("saved_box", name=edition.name)
            changes = describe_rule_changes(edition, rules, tools.lang)
            listed = tag("ul", (tag("li", line) for line in changes)) if changes else tools.say("default_rules")
            self._rules.value = join(box, ". ", listed)
