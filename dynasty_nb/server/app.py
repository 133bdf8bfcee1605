"""Runs the app's server until it is told to stop."""

from __future__ import annotations

import secrets

from ..text import say
from ..ui.widgets import Context
from .handlers import Site, make_application
from .network import listen
from .serving import serve_until_stopped
from .sessions import Sessions


async def serve(context: Context, address: str | None, port: int | None, theme: str, opens_browser: bool) -> None:
    """Prints the app's links, and serves it until Ctrl+C or SIGTERM."""
    sockets = listen(address, port)
    site = Site(Sessions(context), secrets.token_urlsafe(18), context.lang, theme)
    notice = say("cli.app_serving", context.lang, folder=context.workspace.folder)
    await serve_until_stopped(make_application(site), sockets, notice, f"/?token={site.token}", opens_browser)
    site.sessions.close()
