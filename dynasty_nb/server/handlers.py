"""The server's routes: the page, its static files, and the websocket."""

from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass
from pathlib import Path

from tornado.web import Application, Finish, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..render.html import Html, html_document, join, tag
from ..text import LANGUAGES, say
from ..ui.remote import MAX_REQUEST_BYTES, PAGE_FILES, AppPage, MalformedRequestError
from .serving import content_type
from .sessions import Session, Sessions

STATIC_FILES = PAGE_FILES | {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
PING_SECONDS = 30
POLICY_VIOLATION = 1008  # a websocket's close code


@dataclass(frozen=True)
class Site:
    """What the handlers share. `theme` is "light", "dark" or "system"."""

    sessions: Sessions
    token: str
    lang: str
    theme: str


def _page_html(site: Site, body: Html, *head: Html) -> Html:
    return html_document(say("ui.app_title", site.lang), head, body, lang=site.lang, data_theme=site.theme)


def _in_all_languages(key: str) -> Html:
    return join(tag("p", say(key, lang), lang=lang) for lang in LANGUAGES)


class _ProtectedHandler(RequestHandler):
    """Refuses a request that has neither the token nor the cookie."""

    def initialize(self, site: Site) -> None:
        self.site = site

    @property
    def _cookie_name(self) -> str:
        """A browser sends a host's cookies to all its ports, so each server's cookie has a name of its own."""
        port = self.request.host.rpartition(":")[2]
        return f"dynasty-{port if port.isdecimal() else 80}"

    def set_default_headers(self) -> None:
        # Older Safari does not count a websocket as 'self'.
        policy = (
            "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
            f"connect-src 'self' ws://{self.request.host}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
        )
        self.set_header("Content-Security-Policy", policy)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-cache")

    def prepare(self) -> None:
        offered = (self.get_query_argument("token", ""), self.get_cookie(self._cookie_name, ""))
        if not any(secrets.compare_digest(each.encode(), self.site.token.encode()) for each in offered):
            self.set_status(403)
            raise Finish(_page_html(self.site, tag("main", _in_all_languages("cli.needs_token"))))


class _PageHandler(_ProtectedHandler):
    def get(self) -> None:
        if self.get_query_argument("token", ""):
            self.set_cookie(self._cookie_name, self.site.token, httponly=True, samesite="Lax")
            self.redirect("/")  # so that the token is not left in the address bar; the browser keeps the route
            return
        head = [
            tag("link", rel="icon", href="static/icon.svg"),
            *(tag("link", rel="stylesheet", href=f"static/{name}") for name in ("renderer.css", "app.css")),
            *(tag("link", rel="modulepreload", href=f"static/{name}") for name in ("renderer.js", "panel.js")),
            tag("script", type="module", src="static/app.js"),
        ]
        notice = tag("noscript", say("cli.needs_scripts", self.site.lang))
        too_old = tag("div", _in_all_languages("cli.browser_too_old"), id="dynasty-too-old", role="alert", hidden="")
        check = tag("script", src="static/browser_check.js", defer="")
        self.write(_page_html(self.site, join(notice, too_old, tag("main"), check), *head))


class _StaticHandler(_ProtectedHandler):
    def get(self, name: str) -> None:
        if name not in STATIC_FILES:
            raise HTTPError(404)
        self.set_header("Content-Type", content_type(STATIC_FILES[name]))
        self.write(STATIC_FILES[name].read_bytes())


class _SocketHandler(_ProtectedHandler, WebSocketHandler):
    """One page's connection. Tornado itself refuses another site's page, and a message over the limit."""

    _connection: tuple[Session, AppPage] | None = None

    def get_compression_options(self) -> dict[str, object]:
        return {"compression_level": 1, "mem_level": 4}

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._loop = asyncio.get_running_loop()
        self._is_update_due = False
        id, route, mode = (self.get_query_argument(name, "") for name in ("session", "route", "mode"))
        session = self.site.sessions.join(id, route, is_reconnecting=mode == "reconnect")
        self._connection = (session, AppPage(session.app, self._schedule_update))
        self._write(session.id)
        self._send_update()

    def on_message(self, message: str | bytes) -> None:
        if self._connection:
            try:
                self._connection[1].receive(message)
            except MalformedRequestError as failure:
                self.on_close()
                self.close(POLICY_VIOLATION, str(failure))
            else:
                self._send_update()

    def _schedule_update(self) -> None:
        if not self._is_update_due:
            self._is_update_due = True
            self._loop.call_soon_threadsafe(self._send_due_update)

    def _send_due_update(self) -> None:
        if self._is_update_due:
            self._send_update()

    def _send_update(self) -> None:
        self._is_update_due = False
        if self._connection and (update := self._connection[1].update()):
            self._write(update)

    def _write(self, text: str) -> None:
        try:
            # If the page goes before this is written, `on_close` follows, so the failure needs no report.
            self.write_message(text).add_done_callback(lambda written: written.cancelled() or written.exception())
        except WebSocketClosedError:
            self.on_close()

    def on_close(self) -> None:
        if self._connection:
            session, page = self._connection
            self._connection = None
            page.close()
            self.site.sessions.leave(session)


def make_application(site: Site) -> Application:
    """The Tornado application. It keeps no access log, as that would hold the token."""
    routes = {"/": _PageHandler, "/static/([^/]+)": _StaticHandler, "/socket": _SocketHandler}
    return Application(
        [(pattern, handler, {"site": site}) for pattern, handler in routes.items()],
        compress_response=True,
        log_function=lambda _: None,
        websocket_max_message_size=MAX_REQUEST_BYTES,
        websocket_ping_interval=PING_SECONDS,
    )
