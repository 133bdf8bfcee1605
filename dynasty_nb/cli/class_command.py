"""`dynasty class`: the lessons, the test, the puzzles and games for a class, each pupil on their own device."""

from __future__ import annotations

import argparse
import sys

from ..text import language, say
from ..workspace import Workspace
from .host_command import serve_until_closed

OPEN_FILES = 2048  # each browser opens several connections as it loads the page, and macOS allows 256 by default


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard))


def serve_class(options: argparse.Namespace) -> None:
    """Serves the class until the teacher deletes it or stops the command."""
    from ..server.rooms.api import format_invitation
    from ..server.rooms.class_server import open_class

    lang = language()
    _allow_open_files()
    server = open_class(Workspace.current(), lang, options.address, options.port, options.public_url)
    room = server.room
    lines = [say("class.reopened", count=len(room.pupils))] if room.pupils else []
    lines += [format_invitation(room, lang, "class"), say("class.how_to_stop", port=room.port % 65535 + 1)]
    serve_until_closed(server, "\n".join(lines), opens_browser=not options.no_browser)
    if room.is_ended:
        print(say("class.closed"))
