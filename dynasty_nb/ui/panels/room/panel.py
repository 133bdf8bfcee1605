"""The room's panel: the choice of seats, and then the table."""

from __future__ import annotations

from functools import partial

from ....bots.incremental import Computation
from ....match.jobs import Callback, Job
from ....render.html import Html, tag
from ...widgets import ASSET, Context, PanelSlot, set_visible
from .details import RoomDetails
from .model import RoomModel
from .page_panel import RoomPagePanel
from .table import RoomTable

CONNECTION_POLL_SECONDS = 1.0


class RoomPanel(RoomPagePanel):
    """One person's view of a room. Only the host's has the host's controls. Closing it leaves the room open."""

    def __init__(
        self,
        context: Context,
        model: RoomModel,
        is_own_page: bool = False,
        is_big_screen: bool = False,
        on_closed: Callback | None = None,
    ) -> None:
        """On its own page it offers a choice of language."""
        super().__init__(context, "room", model.room, model.person, is_big_screen)
        tools = self.tools
        self._model = model
        self._is_own_page = is_own_page
        self._on_closed = on_closed
        self._is_counted = False
        self._shows_details = False  # the people and the settings, in place of the table
        self._table = PanelSlot(tools)
        self._details = PanelSlot(tools)
        self._signal = tools.html("", ASSET)  # for panel.js, which changes the tab's title and gives the signal
        self._heading = tools.html("", "dy-spoken")
        tools.body.children = [
            self._signal,
            self._heading,
            self._farewell,
            self._table.container,
            self._details.container,
        ]
        if is_own_page:
            self.disconnected_message = "room.lost"
        elif model.is_host:  # the server counts the pages that are its own
            self._count_as_page(True)
            tools.on_close.append(partial(self._count_as_page, False))
            tools.background.start(Job(self._follow_connection(), bool))
        self._follow_room()

    def _count_as_page(self, is_connected: bool) -> None:
        if is_connected != self._is_counted:
            self._is_counted = is_connected
            self._model.room.count_page(self._model.person, 1 if is_connected else -1)

    def _follow_connection(self) -> Computation[None]:
        """The app keeps its panels when its page has gone, and does not tell them."""
        while True:
            yield CONNECTION_POLL_SECONDS
            outermost = self.tools
            while outermost.parent:
                outermost = outermost.parent
            self.tools.run_guarded(partial(self._count_as_page, outermost.is_shown))

    def _farewell_html(self) -> Html:
        model = self._model
        is_locked_out = model.room.is_locked and not model.is_inside
        locked = tag("p", self.tools.say("room.is_locked"), role="status") if is_locked_out else Html()
        return super()._farewell_html() or locked

    def _show_details(self, is_open: bool) -> None:
        self._shows_details = is_open
        self._refresh()

    def _refresh(self) -> None:
        model = self._model
        if model.room.is_closed and self._on_closed:
            self._on_closed()
            return
        if self._is_own_page and self._switch_language():
            self._table.clear()
            self._details.clear()
        context = self.tools.context
        self._farewell.value = self._farewell_html()
        is_playing = model.room.match is not None and model.is_inside and not self._farewell.value
        table = self._table.panel
        if not is_playing:
            self._table.clear()
            self._shows_details = False
        elif isinstance(table, RoomTable) and table.is_current:
            set_visible(table.main_area, not self._shows_details)
            table.tools.run_guarded(table.refresh)
        else:
            open_details = partial(self._show_details, True)
            self._table.put(RoomTable(context, model, self.is_big_screen, open_details), debounce=False)
        details = self._details.panel
        if self._farewell.value or (is_playing and not self._shows_details):
            self._details.clear()
        elif isinstance(details, RoomDetails):
            details.tools.run_guarded(details.refresh)
        else:
            go_back = partial(self._show_details, False)
            self._details.put(
                RoomDetails(context, model, self._is_own_page, self.is_big_screen, go_back), debounce=False
            )
        needs_heading = self._is_own_page and self._details.panel is None
        self._heading.value = tag("h1", self.tools.say("app_title")) if needs_heading else ""
        title = None
        if isinstance(table := self._table.panel, RoomTable):
            set_visible(table.main_area, not self._shows_details)
            title = f"{self.tools.say('room.your_turn')} · " if table.is_own_turn else None
        self._signal.value = tag("span", data_signal=model.person.signal, data_title=title)

    def static_html(self) -> Html:
        """It has no link, so that a saved notebook lets nobody in."""
        return tag("p", self.tools.say("room.not_stored"))
