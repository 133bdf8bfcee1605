"""`dynasty host`: a room in which everyone plays on their own device."""

from __future__ import annotations

import argparse
import asyncio
from dataclasses import replace

from ..engine import Edition
from ..jupyter.launch import prepare_notebook_folder
from ..text import format_error, language, say
from ..workspace import Workspace
from .kit_command import print_warnings
from .rules_option import load_rules_option

DEFAULT_PLAYERS = 3


def serve_room(options: argparse.Namespace) -> None:
    """Serves the room until the host closes it or stops the command. Its default rules are the app's agreement."""
    from ..room import RoomSetup
    from ..server.rooms.api import format_invitation
    from ..server.rooms.hosting import open_server
    from ..server.serving import run_until_stopped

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

    async def serve() -> None:
        stopped = asyncio.Event()
        loop = asyncio.get_running_loop()
        unsubscribe = room.subscribe(lambda: room.is_closed and loop.call_soon_threadsafe(stopped.set))
        await run_until_stopped(stopped, notice, None if options.no_browser else room.host_link(server.local_origin))
        unsubscribe()

    asyncio.run(serve())
    room.suspend()
    server.wait_until_stopped()
    if room.is_ended:
        print(say("room.closed", lang))
