"""Runs the server until it is told to stop."""

from __future__ import annotations

import asyncio
import secrets
import signal
import tempfile
import threading
import webbrowser
from pathlib import Path

from tornado.httpserver import HTTPServer

from ..render.html import tag
from ..text import say
from ..ui.widgets import Context
from .handlers import Site, make_application
from .network import list_origins, listen
from .sessions import Sessions

MAX_BODY_BYTES = 1000  # no route takes a body


def _open_in_browser(link: str, folder: Path) -> None:
    """Opens the link through a private file, as other users could read the token in a command line."""
    page = folder / "open.html"
    page.write_text(
        tag("meta", http_equiv="refresh", content=f"0;url={link}") + tag("a", "Dynasty", href=link), "utf-8"
    )
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


async def serve(context: Context, address: str, port: int | None, theme: str, opens_browser: bool) -> None:
    """Prints the app's links, and serves it until Ctrl+C or SIGTERM."""
    sockets = listen(address, port)
    site = Site(Sessions(context), secrets.token_urlsafe(18), context.lang, theme)
    server = HTTPServer(make_application(site), max_body_size=MAX_BODY_BYTES)
    server.add_sockets(sockets)
    stopped = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    links = [f"{origin}/?token={site.token}" for origin in list_origins(*sockets[0].getsockname()[:2])]
    notice = say("cli.app_serving", context.lang, folder=context.workspace.folder)
    print(notice, *(f"    {link}" for link in links), sep="\n", flush=True)
    with tempfile.TemporaryDirectory() as private:
        if opens_browser:
            _open_in_browser(links[0], Path(private))
        await stopped.wait()
    server.stop()
    site.sessions.close()
