"""What the commands that serve something share: content types, the printed links, and stopping."""

from __future__ import annotations

import asyncio
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.web import Application

from ..render.html import tag
from .network import list_origins

MAX_BODY_BYTES = 1000  # no route takes a body
# Not from `mimetypes`, which reads Windows' registry, where a script may be listed as plain text.
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".ico": "image/x-icon",
    ".ipynb": "application/json",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def content_type(file: Path) -> str:
    """The Content-Type to send the file with."""
    return _CONTENT_TYPES.get(file.suffix, "application/octet-stream")


def _open_in_browser(link: str, folder: Path) -> None:
    """Opens the link through a private file, as other users could read a token in a command line."""
    page = folder / "open.html"
    page.write_text(
        tag("meta", http_equiv="refresh", content=f"0;url={link}") + tag("a", "Dynasty", href=link), "utf-8"
    )
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


async def run_until_stopped(stopped: asyncio.Event, notice: str, link_to_open: str | None) -> None:
    """Prints the notice, opens the link in a browser, and waits for `stopped`, which Ctrl+C and SIGTERM set."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stopped.set))
    print(notice, flush=True)
    with tempfile.TemporaryDirectory() as private:
        if link_to_open:
            _open_in_browser(link_to_open, Path(private))
        await stopped.wait()


async def serve_until_stopped(
    application: Application, sockets: Sequence[socket.socket], notice: str, page: str, opens_browser: bool
) -> None:
    """Prints the notice and the links to the `page`, such as "/", and serves until Ctrl+C or SIGTERM."""
    server = HTTPServer(application, max_body_size=MAX_BODY_BYTES)
    server.add_sockets(sockets)
    links = [origin + page for origin in list_origins(*sockets[0].getsockname()[:2])]
    lines = [notice, *(f"    {link}" for link in links)]
    await run_until_stopped(asyncio.Event(), "\n".join(lines), links[0] if opens_browser else None)
    server.stop()
