"""The base class of the panels that a room's server shows, each on a page of its own."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ....render.html import Html, tag
from ....room import Person
from ....room.linked_room import LinkedRoom
from ...widgets import Context, Panel


class RoomPagePanel(Panel):
    """One `person`'s view of a room. A big screen shows nothing private, and has no controls.

    A subclass draws itself in `_refresh`. `section` is that of the messages on a closed room.
    """

    section = "room"

    def __init__(self, context: Context, name: str, room: LinkedRoom, person: Person, is_big_screen: bool) -> None:
        role: Literal["host", "guest"] = "host" if person is room.host else "guest"
        super().__init__(replace(context, room_role=role, loop=room.loop, open_room=None), name)
        self.is_big_screen = is_big_screen
        self._linked_room = room
        self._person = person
        self._is_replaced = False
        self._farewell = self.tools.html("", "dy-farewell")

    def _refresh(self) -> None:
        raise NotImplementedError

    def _follow_room(self) -> None:
        tools = self.tools
        tools.on_close.append(self._linked_room.subscribe(lambda: tools.run_guarded(self._refresh)))
        tools.run_guarded(self._refresh)

    def show_replaced(self) -> None:
        """Says that this person has too many pages, and that this one has been disconnected."""
        self._is_replaced = True
        self.tools.run_guarded(self._refresh)

    def _farewell_html(self) -> Html:
        """Why nothing of the room is shown, if that is so."""
        say = self.tools.say
        room = self._linked_room
        if room.is_closed:
            return tag("p", say(f"{self.section}.{'closed' if room.is_ended else 'stopped'}"), role="status")
        if self._is_replaced:
            return tag("p", say("room.replaced"), " ", tag("a", say("room.continue_here"), href="."), role="status")
        if not self._person.token:
            return tag("p", say("room.needs_cookies"), role="status")
        if self._person.is_removed:
            return tag("p", say(f"{self.section}.removed"), role="status")
        return Html()

    def _switch_language(self) -> bool:
        """Takes the person's language. Returns whether that is a change, after which the parts must be built again."""
        tools = self.tools
        if is_new := tools.lang != self._person.lang:
            tools.context = replace(tools.context, lang=self._person.lang)
            tools.make_standalone(self.disconnected_message)
        return is_new
