"""The list of a room's seats and watchers. A guest takes a seat there, and the host gives seats and removes guests."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest

import ipywidgets as w

from .... import bots
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....match.seats import SeatOccupant, describe_bot, number_duplicates
from ....render.html import Html
from ....room import Person
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, set_visible
from .model import RoomModel
from .presence import person_html, seat_html
from .row import Row


class SeatsWidget:
    """With no controls it is only a list, as on a big screen."""

    def __init__(self, tools: PanelTools, model: RoomModel, has_controls: bool) -> None:
        self._tools = tools
        self._model = model
        self._has_controls = has_controls
        self._is_host = has_controls and model.is_host
        self._seat_rows = [Row(tools) for _ in range(MAX_PLAYERS)]
        self._holder_lists: list[w.Dropdown] = []
        self._holders: list[list[Person | SeatOccupant]] = [[] for _ in self._seat_rows]  # of those lists' options
        for at, row in enumerate(self._seat_rows if self._is_host else ()):
            holders = tools.make(w.Dropdown, tooltip=tools.say("room.who_plays", number=at + 1))
            self._holder_lists.append(tools.on_value_change(holders, partial(self._give_seat, at), f"dy-holder-{at}"))
            row.widget.children = (row.text, holders, row.buttons.widget)
        self._count_buttons = ButtonGroup(tools, "dy-row", once=False)
        self._watcher_rows: list[Row] = []
        self._watcher_list = tools.box([], "dy-column")
        self._watchers = tools.box([tools.heading("room.watchers"), self._watcher_list], "dy-column")
        rows = [row.widget for row in self._seat_rows]
        self.widget = tools.box(
            [tools.heading("players"), *rows, self._count_buttons.widget, self._watchers], "dy-column"
        )

    def refresh(self) -> None:
        """Draws the room as it is now."""
        model = self._model
        seating = model.room.seating
        lang = self._tools.lang
        for at, (row, seat) in enumerate(zip_longest(self._seat_rows, seating.seats)):
            if seat is None:
                row.show(None, Html(), [])
                continue
            row.show(seat.person, seat_html(model.room, at, model.person, lang), self._seat_buttons(at))
            if self._is_host:
                self._show_holders(at)
        self._count_buttons.show(self._list_count_buttons())
        listed = seating.watchers + [person for person in seating.people if person.is_removed and self._is_host]
        self._watcher_rows += [Row(self._tools) for _ in listed[len(self._watcher_rows) :]]
        self._watcher_list.children = [row.widget for row in self._watcher_rows]
        for row, person in zip_longest(self._watcher_rows, listed):
            row.show(person, person_html(person, model.person, lang) if person else Html(), self._guest_buttons(person))
        set_visible(self._watchers, listed)

    def _seat_buttons(self, at: int) -> list[ButtonSpec]:
        say = self._tools.say
        model = self._model
        room = model.room
        seat = room.seating.seats[at]
        if self._has_controls and room.match is None:
            if seat.is_free:
                return [ButtonSpec(say("room.sit"), partial(self._sit, at), f"dy-sit dy-sit-{at} dy-primary")]
            if seat.person is model.person:
                return [ButtonSpec(say("room.stand"), partial(room.leave_seat, model.person), "dy-stand", once=True)]
        return self._guest_buttons(seat.person)

    def _sit(self, at: int) -> None:
        self._model.room.join(self._model.person, self._model.typed_name, at)
        self._tools.debounce()

    def _guest_buttons(self, person: Person | None) -> list[ButtonSpec]:
        say = self._tools.say
        room = self._model.room
        if not self._is_host or person is None or person is self._model.person:
            return []
        if person.is_removed:
            return [ButtonSpec(say("room.readmit"), partial(room.readmit_guest, person), "dy-readmit", once=True)]
        tooltip = say("room.remove_guest", name=person.name)
        return [ButtonSpec(say("room.remove"), partial(room.remove_guest, person), "dy-remove-guest", tooltip, True)]

    def _list_count_buttons(self) -> list[ButtonSpec]:
        room = self._model.room
        count = len(room.seating.seats)
        if not self._is_host or room.match:
            return []
        return [
            ButtonSpec(self._tools.say(f"room.{key}"), partial(room.set_seat_count, wanted), f"dy-{key} dy-link")
            for key, wanted in (("add_seat", count + 1), ("remove_seat", count - 1))
            if MIN_PLAYERS <= wanted <= MAX_PLAYERS
        ]

    def _label_holder(self, holder: Person | SeatOccupant, at: int) -> str:
        say = self._tools.say
        if isinstance(holder, Person):
            is_offline = not holder.pages and holder is not self._model.person
            match = self._model.room.match
            is_new_device = match and holder.played_seat is None and holder.name == match.game.names[at]
            if is_offline or is_new_device:
                return say("room.offline_person" if is_offline else "room.new_device", name=holder.name)
            return holder.name
        return say("room.nobody") if holder is None else say("room.a_bot", name=describe_bot(holder, self._tools.lang))

    def _show_holders(self, at: int) -> None:
        room = self._model.room
        seat = room.seating.seats[at]
        holders: list[Person | SeatOccupant] = [
            None,
            *(each for each in room.seating.present if room.may_sit(each, at)),
        ]
        for bot in (*bots.NAMES, *room.setup.bots, seat.bot):
            if not any(bot is each or (isinstance(bot, str) and bot == each) for each in holders):
                holders.append(bot)
        self._holders[at] = holders
        labels = number_duplicates([self._label_holder(holder, at) for holder in holders])
        chosen = holders.index(seat.person or seat.bot)
        self._tools.set_options(self._holder_lists[at], [(label, index) for index, label in enumerate(labels)], chosen)
        set_visible(self._holder_lists[at], room.match is None or not room.match.game.over)

    def _give_seat(self, at: int) -> None:
        try:
            self._model.room.give_seat(at, self._holders[at][self._holder_lists[at].value])
        finally:
            self.refresh()
