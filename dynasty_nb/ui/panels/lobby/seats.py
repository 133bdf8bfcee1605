"""The players of the next game: a row for each seat, in its colour."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from .... import bots
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....match.seats import number_duplicates
from ....render.html_fragments import seat_sign_html
from ...widgets import ButtonSpec, PanelTools, request_focus, set_visible
from ...widgets.buttons import ReusableButton
from ...widgets.tools import set_flags
from .model import SeatModel


class _SeatRow:
    def __init__(self, tools: PanelTools, at: int, remove: ButtonSpec) -> None:
        kinds = [(tools.say(f"seat_{kind}"), kind) for kind in ("person", *bots.NAMES)]
        self.kind = tools.make(w.Dropdown, options=kinds, tooltip=tools.say("seat_kind", number=at + 1))
        self.name = tools.make(w.Text, placeholder=tools.say("name"), tooltip=tools.say("seat_name", number=at + 1))
        self.level = tools.html("", "dy-bot-level")
        self.remove_button = ReusableButton(tools, once=False, spec=remove).widget
        parts = [tools.html(seat_sign_html(at)), self.kind, self.name, self.level, self.remove_button]
        self.widget = tools.box(parts, "dy-seat-row")


class SeatList:
    """Edits `seats` in place. There are always from two to six."""

    def __init__(self, tools: PanelTools, seats: list[SeatModel]) -> None:
        self._tools = tools
        self._seats = seats
        self._rows: list[_SeatRow] = []
        self._list = tools.box([], "dy-column")
        self._add_button = tools.button("add_player", self._add)
        self.widget = tools.box([tools.heading("players"), self._list, self._add_button], "dy-column")
        self._show()

    @property
    def names(self) -> list[str]:
        """A different name for each seat. A lone person with no name is "You"."""
        say = self._tools.say
        nameless = say("learner" if self.bots.count(None) == 1 else "nameless")
        return number_duplicates(
            [
                (seat.name.strip() or nameless) if seat.kind == "person" else say(f"bot_{seat.kind}")
                for seat in self._seats
            ]
        )

    @property
    def bots(self) -> list[str | None]:
        """The bot in each seat, or None for a person."""
        return [None if seat.kind == "person" else seat.kind for seat in self._seats]

    def _make_row(self, at: int) -> _SeatRow:
        tools = self._tools
        label = tools.say("remove_player", number=at + 1)
        row = _SeatRow(tools, at, ButtonSpec(label, partial(self._remove, at), f"dy-remove-seat dy-remove-seat-{at}"))
        tools.on_value_change(row.kind, partial(self._read_row, at), f"dy-seat-{at}")
        tools.on_value_change(row.name, partial(self._read_row, at), f"dy-name-{at}")
        return row

    def _show(self) -> None:
        count = len(self._seats)
        self._rows += [self._make_row(at) for at in range(len(self._rows), count)]
        self._list.children = [row.widget for row in self._rows]
        for at, row in enumerate(self._rows):
            set_visible(row.widget, at < count)
        for row, seat in zip(self._rows, self._seats, strict=False):
            with self._tools.muted():
                row.kind.value = seat.kind
                row.name.value = seat.name
            set_visible(row.name, seat.kind == "person")
            set_flags(row.widget, bot_seat=seat.kind != "person")
            row.level.value = "" if seat.kind == "person" else self._tools.say(f"level_{seat.kind}")
            row.remove_button.disabled = count <= MIN_PLAYERS
        set_visible(self._add_button, count < MAX_PLAYERS)

    # In a notebook, input may arrive after its row or button has been hidden, so these check the number of seats.

    def _read_row(self, at: int) -> None:
        if at < len(self._seats):
            self._seats[at] = SeatModel(self._rows[at].kind.value, self._rows[at].name.value)
            self._show()

    def _add(self) -> None:
        """The new player is of the same kind as the last: a family adds people, and a lone player adds bots."""
        if len(self._seats) < MAX_PLAYERS:
            self._seats.append(seat := SeatModel(self._seats[-1].kind))
            self._show()
            if seat.kind == "person":
                request_focus(self._rows[len(self._seats) - 1].name)

    def _remove(self, at: int) -> None:
        if len(self._seats) > max(at, MIN_PLAYERS):
            del self._seats[at]
            self._show()
