"""The pages that are connected to a room, and whose they are."""

from __future__ import annotations

import secrets
import tempfile
from pathlib import Path

from ...room import Person, Room
from ...ui.panels.room.model import RoomModel
from ...ui.panels.room.panel import RoomPanel
from ...ui.remote import RoomPage
from ...ui.widgets import Context
from ...workspace import Workspace, file_watcher
from ..pages import PageSocket
from .limits import TimeBudgets

MAX_PAGES_PER_PERSON = 3  # a phone that has slept may leave a dead one behind, so the newest connection wins
MAX_VISITORS = 30  # the browsers that have opened the link, and have not given a name
FINAL = 4000  # the close code after which app.js does not reconnect
TRY_AGAIN_LATER = 1013


class Connections:
    """Use it only on the room's loop. A guest's panels get a temporary workspace, and so none of the host's files."""

    def __init__(self, room: Room, workspace: Workspace) -> None:
        self.room = room
        self.budgets = TimeBudgets()
        self._workspace = workspace
        self._scratch = tempfile.TemporaryDirectory(prefix="dynasty-guests-", ignore_cleanup_errors=True)
        self._guests: dict[str, tuple[RoomModel, Workspace]] = {}  # by token, the longest known first
        self._host_model = RoomModel(room, room.seating.host)
        self._sockets: dict[PageSocket, Person] = {}  # the oldest first

    def _find_guest(self, token: str, lang: str) -> tuple[RoomModel, Workspace]:
        if token not in self._guests:
            visitors = [
                each for each, (model, _) in self._guests.items() if model.person not in self.room.seating.people
            ]
            if len(visitors) >= MAX_VISITORS:
                model, _ = self._guests.pop(visitors[0])
                for socket in self._sockets_of(model.person):
                    socket.end(TRY_AGAIN_LATER)
            folder = Path(self._scratch.name) / secrets.token_hex(8)
            person = self.room.find_person(token) or Person(token, lang)
            self._guests[token] = (RoomModel(self.room, person), Workspace(folder, folder))
        return self._guests[token]

    def _sockets_of(self, person: Person) -> list[PageSocket]:
        return [socket for socket, owner in self._sockets.items() if owner is person]

    def connect_guest(self, socket: PageSocket, token: str, lang: str) -> None:
        """`lang` is for a browser that the room does not know yet."""
        with file_watcher.lock:
            self._connect(socket, *self._find_guest(token, lang))

    def connect_host(self, socket: PageSocket, is_big_screen: bool) -> None:
        """The caller has checked the host's token."""
        model = self._host_model
        with file_watcher.lock:
            if is_big_screen:
                model = RoomModel(self.room, model.person, origin=model.origin)
            self._connect(socket, model, self._workspace, is_big_screen)

    def _connect(self, socket: PageSocket, model: RoomModel, workspace: Workspace, is_big_screen: bool = False) -> None:
        self._sockets[socket] = model.person
        self.room.count_page(model.person, 1)
        for old in self._sockets_of(model.person)[:-MAX_PAGES_PER_PERSON]:
            if isinstance(old.page, RoomPage):
                old.page.panel.show_replaced()
            old.send_update()
            old.end(FINAL)
        context = Context(model.person.lang, workspace, in_notebook=False)
        panel = RoomPanel(context, model, is_own_page=True, is_big_screen=is_big_screen)
        socket.attach(RoomPage(panel, socket.schedule_update), secrets.token_urlsafe(6))

    def disconnect(self, socket: PageSocket) -> None:
        """Notes that a page has gone. Its person keeps their seat."""
        self.room.count_page(self._sockets.pop(socket), -1)

    def close(self) -> None:
        """Tells each page why the room has closed, and disconnects it."""
        for socket in list(self._sockets):
            socket.send_update()
            socket.end(FINAL if self.room.is_ended else TRY_AGAIN_LATER)
        self._scratch.cleanup()
