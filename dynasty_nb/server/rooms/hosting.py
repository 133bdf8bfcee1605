"""Finds the room that a host means: one that is open in this process, one that was stopped, or a new one."""

from __future__ import annotations

from urllib.parse import urlsplit

from ...engine import DynastyError, error
from ...engine.errors import format_value
from ...room import Room, RoomSetup, RoomStore, StoredRooms
from ...workspace import Workspace
from ..network import LOOPBACK, listen
from .game_connections import GameConnections
from .server import RoomServer

EVERY_NETWORK = "0.0.0.0"
ROOM_PORTS = range(8930, 8980)
_servers: dict[RoomServer[Room], object] = {}  # each with the execution of a cell that last asked for it


def list_open_servers() -> list[RoomServer[Room]]:
    """This process's, the oldest first."""
    for server in list(_servers):
        if server.room.is_closed:
            _servers.pop(server, None)
    return list(_servers)


def check_public_url(url: object) -> str:
    """The URL as a browser would write it, without a slash at its end."""
    try:
        parts = urlsplit(url.strip()) if isinstance(url, str) and url.isprintable() else None
        if parts and parts.scheme in ("http", "https") and parts.hostname and not (parts.query or parts.fragment):
            is_usual_port = parts.port in (None, 443 if parts.scheme == "https" else 80)
            name = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            if " " not in name + parts.path and parts.username is None:
                return f"{parts.scheme}://{name}{'' if is_usual_port else f':{parts.port}'}{parts.path.rstrip('/')}"
    except ValueError:
        pass
    raise error("bad_public_url", value=format_value(url))


def choose_address(address: str | None, public_url: str | None) -> tuple[str, str | None]:
    """The address to listen on, and the checked URL. Behind a proxy, it is by default only this computer."""
    public_url = None if public_url is None else check_public_url(public_url)
    return address or (LOOPBACK if public_url else EVERY_NETWORK), public_url


def _start_server(
    setup: RoomSetup, workspace: Workspace, address: str, port: int | None, public_url: str | None
) -> RoomServer[Room]:
    """With no `port`, it first tries those of the rooms that were stopped, so that the latest opens again."""
    in_use = {server.room.port for server in list_open_servers()}
    ports = [*(store.port for store in StoredRooms(workspace).list_stores()), *ROOM_PORTS]
    return RoomServer(
        listen(address, port, [each for each in ports if each not in in_use]),
        address,
        public_url,
        lambda server: Room(setup, RoomStore(workspace, server.port), server.list_origins, server.loop),
        lambda room: GameConnections(room, workspace),
    )


def open_server(
    setup: RoomSetup,
    workspace: Workspace,
    address: str | None = None,
    port: int | None = None,
    public_url: str | None = None,
    cell_run: int | None = None,
) -> RoomServer[Room]:
    """Goes on with this process's room on the `port`, or with none, with one that an earlier cell has opened.

    `cell_run` identifies the execution of the running cell, if there is one.
    """
    address, public_url = choose_address(address, public_url)
    if port is None:
        found = (each for each in list_open_servers() if cell_run is not None and _servers[each] != cell_run)
    else:
        found = (each for each in list_open_servers() if each.room.port == port)
    server = next(found, None)
    if server and (server.address, server.public_url) == (address, public_url):
        server.room.configure(setup)
    else:
        if server:
            port = server.room.port
            server.room.suspend()
            server.wait_until_stopped()
        server = _start_server(setup, workspace, address, port, public_url)
    _servers[server] = cell_run
    return server


def open_room(setup: RoomSetup | None, workspace: Workspace, address: str | None = None) -> Room:
    """For a panel: this process's room, or else one opened on the `address`. With no `setup` it is as it was."""
    for server in list_open_servers():
        if setup:
            server.room.configure(setup)
        return server.room
    if setup:
        return open_server(setup, workspace, address).room
    if (store := StoredRooms(workspace).find_latest()) is None:
        raise error("room_closed")
    try:
        return open_server(RoomSetup.from_store(store), workspace, address, store.port).room
    except DynastyError as failure:
        raise error("room_elsewhere") if failure.problems[0].id == "port_taken" else failure from None
