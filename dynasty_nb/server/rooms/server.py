"""One room's server, and the thread that all of them run in."""

from __future__ import annotations

import asyncio
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Generic

from ..network import list_origins
from ..serving import MAX_BODY_BYTES
from .connections import Connections, RoomT
from .handlers import make_room_application
from .limits import LimitedServer

IDLE_CONNECTION_SECONDS = 15
STOP_SECONDS = 10
SWITCH_SECONDS = 0.0005  # a move waits this long for a busy cell dozens of times, and Python's usual is ten times more


@cache
def get_rooms_loop() -> asyncio.AbstractEventLoop:
    """The event loop of all rooms, whose thread the first call starts."""
    sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
    loop = asyncio.SelectorEventLoop()  # Windows' usual kind of loop would make Tornado start another thread
    threading.Thread(target=loop.run_forever, name="dynasty-rooms", daemon=True).start()
    return loop


class RoomServer(Generic[RoomT]):
    """Serves a `room` on these sockets until it is closed or suspended. `address` is what they were bound to.

    `make_room` is given this server, for its `port`, `list_origins` and `loop`. If it fails, the sockets are closed.
    """

    def __init__(
        self,
        sockets: Sequence[socket.socket],
        address: str,
        public_url: str | None,
        make_room: Callable[[RoomServer[RoomT]], RoomT],
        make_connections: Callable[[RoomT], Connections[RoomT]],
    ) -> None:
        self.address = address
        self.public_url = public_url
        self._bound: tuple[str, int] = sockets[0].getsockname()[:2]
        self.port = self._bound[1]
        self.loop = get_rooms_loop()
        self._closing = asyncio.Event()
        try:
            self.room = make_room(self)
        except BaseException:
            for each in sockets:
                each.close()
            raise
        self.room.subscribe(self._on_room_change)
        self._serving = asyncio.run_coroutine_threadsafe(self._serve(sockets, make_connections(self.room)), self.loop)

    @property
    def local_origin(self) -> str:
        """For a browser on this computer."""
        return list_origins(*self._bound)[0]

    def list_origins(self) -> list[str]:
        """For guests."""
        if self.public_url:
            return [self.public_url]
        local, *others = list_origins(*self._bound)
        return others or [local]

    def _on_room_change(self) -> None:
        if self.room.is_closed:
            self.loop.call_soon_threadsafe(self._closing.set)

    async def _serve(self, sockets: Sequence[socket.socket], connections: Connections[RoomT]) -> None:
        server = LimitedServer(
            make_room_application(connections, self.public_url),
            xheaders=self.public_url is not None,
            max_body_size=MAX_BODY_BYTES,
            idle_connection_timeout=IDLE_CONNECTION_SECONDS,
            body_timeout=IDLE_CONNECTION_SECONDS,
        )
        server.add_sockets(sockets)
        await self._closing.wait()
        server.stop()
        connections.close()
        await server.close_all_connections()

    def wait_until_stopped(self) -> None:
        """Call it once the room is closed or suspended, and not from a panel's callback, which holds the lock."""
        self._serving.result(STOP_SECONDS)
