"""`dynasty host`: a room in which everyone plays on their own device."""

from __future__ import annotations

import argparse
import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from ..engine import Edition
from ..jupyter.launch import prepare_notebook_folder
from ..text import format_error, language, say
from ..workspace import Workspace
from .kit_command import print_warnings
from .rules_option import load_rules_option

if TYPE_CHECKING:
    from ..server.rooms.connections import RoomT
    from ..server.rooms.server import RoomServer

DEFAULT_PLAYERS = 3


def serve_until_closed(server: RoomServer[RoomT], notice: str, opens_browser: bool) -> None:
    """Prints the notice, and waits until the room is closed. Ctrl+C only suspends it."""
    from ..server.serving import run_until_stopped

    room = server.room

    async def serve() -> None:
        stopped = asyncio.Event()
        loop = asyncio.get_running_loop()
        unsubscribe = room.subscribe(lambda: room.is_closed and loop.call_soon_threadsafe(stopped.set))
        await run_until_stopped(stopped, notice, room.host_link(server.local_origin) if opens_browser else None)
        unsubscribe()

    asyncio.run(serve())
    room.suspend()
    server.wait_until_stopped()


def serve_room(options: argparse.Namespace) -> None:
    """Serves the room until the host closes it or stops the command. Its default rules are the app's agreement."""
    from ..room import RoomSetup
    from ..server.rooms.api import format_invitation
    from ..server.rooms.hosting import open_server

    lang = language()
    workspace = replace(Workspace.current(), folder=prepare_notebook_folder(options.dir) / lang)
    with print_warnings():
        rules = load_rules_option(options.rules) if options.rules else workspace.agreement().read_rules()
        players = DEFAULT_PLAYERS if options.players is None else options.players
        setup = RoomSetup.from_arguments(players, rules, options.edition or Edition.short(), lang)
    server = open_server(setup, workspace, options.address, options.port, options.public_url)
    room = server.room
    lines = [format_error(each, lang) for each in (room.problem, room.save_failure) if each]
    notice = "\n".join([*lines, format_invitation(room, lang), say("room.how_to_stop", lang)])
    serve_until_closed(server, notice, opens_browser=not options.no_browser)
    if room.is_ended:
        print(say("room.closed", lang))
