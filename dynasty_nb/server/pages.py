"""What the app and a room share on the server: the page that draws a panel, its static files, and its websocket."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable
from pathlib import Path
from types import TracebackType

from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..render.html import Html, html_document, join, tag
from ..text import LANGUAGES, say
from ..ui.remote import PAGE_FILES, MalformedRequestError, Page
from .serving import content_type

STATIC_FILES = PAGE_FILES | {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
POLICY_VIOLATION = 1008  # a websocket's close code
logger = logging.getLogger("dynasty_nb")


def _in_all_languages(key: str) -> Html:
    return join(tag("p", say(key, lang), lang=lang) for lang in LANGUAGES)


def message_page_html(key: str, lang: str) -> Html:
    """A page with only this message, in every language."""
    head = tag("link", rel="icon", href="data:,")
    return html_document(say("ui.app_title", lang), head, tag("main", _in_all_languages(key)), lang=lang)


def panel_page_html(lang: str, theme: str) -> Html:
    """The page that connects to "socket", and loads "static/", both beside it. `theme` may be "system"."""
    head = [
        tag("link", rel="icon", href="static/icon.svg"),
        *(tag("link", rel="stylesheet", href=f"static/{name}") for name in ("renderer.css", "app.css")),
        *(tag("link", rel="modulepreload", href=f"static/{name}") for name in ("renderer.js", "panel.js")),
        tag("script", type="module", src="static/app.js"),
    ]
    notice = tag("noscript", say("cli.needs_scripts", lang))
    too_old = tag("div", _in_all_languages("cli.browser_too_old"), id="dynasty-too-old", role="alert", hidden="")
    check = tag("script", src="static/browser_check.js", defer="")
    body = join(notice, too_old, tag("main"), check)
    return html_document(say("ui.app_title", lang), head, body, lang=lang, data_theme=theme)


class BaseHandler(RequestHandler):
    """Lets a page load nothing from elsewhere, and keeps the request's URL, which may hold a secret, out of the log."""

    def set_default_headers(self) -> None:
        # Older Safari does not count a websocket as 'self'.
        sockets = f"ws://{self.request.host} wss://{self.request.host}"
        policy = (
            "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
            f"connect-src 'self' {sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
        )
        self.set_header("Content-Security-Policy", policy)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-cache")

    def log_exception(
        self, kind: type[BaseException] | None, failure: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if not isinstance(failure, HTTPError):
            logger.error("A request failed", exc_info=failure)

    def write_static_file(self, name: str) -> None:
        """Answers with one of `STATIC_FILES`."""
        if name not in STATIC_FILES:
            raise HTTPError(404)
        self.set_header("Content-Type", content_type(STATIC_FILES[name]))
        self.write(STATIC_FILES[name].read_bytes())


class PageSocket(BaseHandler, WebSocketHandler):
    """One page's connection. Tornado itself refuses another site's page, and a message over the limit.

    An update is made only once the last has left, so nothing piles up for a page that does not read.
    """

    page: Page | None = None
    _is_update_due = False
    _is_writing = False

    def get_compression_options(self) -> dict[str, object]:
        return {"compression_level": 1, "mem_level": 4}

    def attach(self, page: Page, session: str) -> None:
        """Starts showing the page. The browser keeps its elements if `session` is that of its last connection."""
        self.set_nodelay(True)
        self._loop = asyncio.get_running_loop()
        self.page = page
        self._write(session)
        self.send_update()

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        if self.page:
            try:
                self.page.receive(message)
            except MalformedRequestError as failure:
                self.end(POLICY_VIOLATION, str(failure))
            else:
                self._is_update_due = True
                self._send_due_update()
        return None

    def schedule_update(self) -> None:
        """The page's `on_change`. It may be called in any thread."""
        if self.page and not self._is_update_due:
            self._is_update_due = True
            self._loop.call_soon_threadsafe(self._send_due_update)

    def _send_due_update(self) -> None:
        if self._is_update_due and not self._is_writing:
            self.send_update()

    def send_update(self) -> None:
        """Sends whatever has changed."""
        self._is_update_due = False
        if self.page and (update := self.page.update()):
            self._write(update)

    def _write(self, text: str) -> None:
        try:
            self.write_message(text).add_done_callback(self._on_written)
            self._is_writing = True
        except WebSocketClosedError:
            self.on_close()

    def _on_written(self, written: asyncio.Future[None]) -> None:
        """If the page has gone before this was written, `on_close` follows, so the failure needs no report."""
        self._is_writing = False
        if not written.cancelled() and not written.exception():
            self._send_due_update()

    def end(self, code: int, reason: str = "") -> None:
        """Closes the connection, and ignores what the page still sends."""
        self.on_close()
        self.close(code, reason)

    def on_close(self) -> None:
        if page := self.page:
            self.page = None
            page.close()
            self.on_detached()

    def on_detached(self) -> None:
        """Called once, after the page has been closed."""
