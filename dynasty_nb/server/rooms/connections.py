"""The pages that are connected to a room, and whose they are."""

from __future__ import annotations

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from ...room import Person
from ...room.linked_room import LinkedRoom
from ...ui.panels.room.page_panel import RoomPagePanel
from ...ui.remote import RoomPage
from ...workspace import file_watcher
from ..pages import PageSocket
from .limits import TimeBudgets

MAX_PAGES_PER_PERSON = 3  # a phone that has slept may leave a dead one behind, so the newest connection wins
MAX_VISITORS = 100  # the browsers that have opened the link, and have not given a name
FINAL = 4000  # the close code after which app.js does not reconnect
TRY_AGAIN_LATER = 1013
RoomT = TypeVar("RoomT", bound=LinkedRoom, covariant=True)


class Guest(NamedTuple):
    """A browser's `person`. `make_panel` builds each of their pages, on a model that outlives it."""

    person: Person
    make_panel: Callable[[], RoomPagePanel]


class Connections(ABC, Generic[RoomT]):
    """Use it only on the room's loop. A subclass says who the guests are, and what their pages show."""

    def __init__(self, room: RoomT) -> None:
        self.room = room
        self.budgets = TimeBudgets()
        self._guests: dict[str, Guest] = {}  # by token, the longest known first
        self._sockets: dict[PageSocket, Person] = {}  # the oldest first

    @abstractmethod
    def _make_guest(self, token: str, lang: str) -> Guest:
        """The person who has this token, or else a new visitor."""

    @abstractmethod
    def _make_host_panel(self, is_big_screen: bool) -> RoomPagePanel:
        """A page of the host's."""

    @abstractmethod
    def _is_visitor(self, person: Person) -> bool:
        """Whether the room does not know them by name."""

    @abstractmethod
    def has_own_budget(self, token: str) -> bool:
        """Anyone can get a new cookie, so most guests share a budget with their address."""

    @property
    def downloads(self) -> Mapping[str, Callable[[], bytes]]:
        """The files that the host's page links to, by name."""
        return {}

    def _forget_guest(self, token: str) -> None:
        """Their pages connect again, as whoever has the token then."""
        for socket in self._sockets_of(self._guests.pop(token).person):
            socket.end(TRY_AGAIN_LATER)

    def _find_guest(self, token: str, lang: str) -> Guest:
        if token not in self._guests:
            visitors = [each for each, guest in self._guests.items() if self._is_visitor(guest.person)]
            if len(visitors) >= MAX_VISITORS:
                self._forget_guest(visitors[0])
            self._guests[token] = self._make_guest(token, lang)
        return self._guests[token]

    def _sockets_of(self, person: Person) -> list[PageSocket]:
        return [socket for socket, owner in self._sockets.items() if owner is person]

    def connect_guest(self, socket: PageSocket, token: str, lang: str) -> None:
        """`lang` is for a browser that the room does not know yet."""
        with file_watcher.lock:
            self._connect(socket, *self._find_guest(token, lang))

    def connect_host(self, socket: PageSocket, is_big_screen: bool) -> None:
        """The caller has checked the host's token."""
        with file_watcher.lock:
            self._connect(socket, self.room.host, lambda: self._make_host_panel(is_big_screen))

    def _connect(self, socket: PageSocket, person: Person, make_panel: Callable[[], RoomPagePanel]) -> None:
        self._sockets[socket] = person
        self.room.count_page(person, 1)
        for old in self._sockets_of(person)[:-MAX_PAGES_PER_PERSON]:
            if isinstance(old.page, RoomPage):
                old.page.panel.show_replaced()
            old.send_update()
            old.end(FINAL)
        socket.attach(RoomPage(make_panel(), socket.schedule_update), secrets.token_urlsafe(6))

    def disconnect(self, socket: PageSocket) -> None:
        """Notes that a page has gone. Its person keeps their seat."""
        self.room.count_page(self._sockets.pop(socket), -1)

    def close(self) -> None:
        """Tells each page why the room has closed, and disconnects it."""
        for socket in list(self._sockets):
            socket.send_update()
            socket.end(FINAL if self.room.is_ended else TRY_AGAIN_LATER)
