"""A room's routes. The package's docstring lists them."""

from __future__ import annotations

import asyncio
import re
from urllib.parse import urlsplit

from babel import negotiate_locale
from tornado.web import Application, Finish, HTTPError

from ...room.linked_room import LinkedRoom
from ...room.people import is_same_secret, new_token
from ...room.store import TOKEN_PATTERN
from ...text import LANGUAGES
from ...ui.panels.room.invitation import BIG_SCREEN_ROUTE
from ...ui.remote import RoomPage
from ...workspace import file_watcher
from ..pages import BaseHandler, PageSocket, message_page_html, panel_page_html
from .connections import TRY_AGAIN_LATER, Connections

GUEST_COOKIE = "dynasty-guest"
HOST_COOKIE = "dynasty-host"
COOKIE_DAYS = 90
PING_SECONDS = 5  # so that the others soon see that a phone has gone to sleep
MAX_WAIT_SECONDS = 10  # a page that is this far over its share is disconnected


class _RoomHandler(BaseHandler):
    """Refuses a request without the room's secret, and one for the host's page without the host's token."""

    def initialize(self, connections: Connections[LinkedRoom], public_url: str | None) -> None:
        self.connections = connections
        self.room = connections.room
        self.public_url = public_url

    @property
    def is_for_host(self) -> bool:
        return bool(self.path_kwargs.get("host"))

    @property
    def token(self) -> str:
        """The browser's, or "" if it has sent none."""
        offered = self.get_cookie(HOST_COOKIE if self.is_for_host else GUEST_COOKIE, "")
        return offered if re.fullmatch(TOKEN_PATTERN, offered) else ""

    def prepare(self) -> None:
        is_allowed = is_same_secret(self.path_kwargs.get("secret", ""), self.room.secret) and not self.room.is_closed
        if self.is_for_host:
            offered = (self.get_query_argument("key", ""), self.token)
            is_allowed &= any(is_same_secret(each, self.room.host.token) for each in offered)
        if not is_allowed:
            self.set_status(404)
            raise Finish(message_page_html("room.needs_link", self.room.lang))


class _MissingSlashHandler(_RoomHandler):
    def get(self, secret: str = "") -> None:
        self.redirect(f"{secret}/")


class _PageHandler(_RoomHandler):
    def get(self, secret: str, host: str) -> None:
        token = self.room.host.token if host else self.token or new_token()
        # With no path, a browser sends the cookie only to this page's folder, even if a proxy has put that deeper.
        self.set_cookie(
            HOST_COOKIE if host else GUEST_COOKIE,
            token,
            path="",
            expires_days=COOKIE_DAYS,
            httponly=True,
            samesite="Lax",
            secure=self.request.protocol == "https",
        )
        self.set_header("Cache-Control", "no-store")
        if self.request.query:
            self.redirect(".")  # so that a big screen does not show the host's key; the browser keeps the route
        else:
            self.write(panel_page_html(self.room.lang, "system"))


class _StaticHandler(_RoomHandler):
    def get(self, secret: str, host: str, name: str) -> None:
        self.write_static_file(name)


class _DownloadHandler(_RoomHandler):
    def get(self, secret: str, host: str, name: str) -> None:
        if name not in self.connections.downloads:
            raise HTTPError(404)
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.set_header("Cache-Control", "no-store")
        with file_watcher.lock:
            self.write(self.connections.downloads[name]())


class _SocketHandler(_RoomHandler, PageSocket):
    """A page that is over its share is not read for a while, so it loses no click and delays nobody else."""

    def _budget_key(self) -> str:
        has_own = self.is_for_host or self.connections.has_own_budget(self.token)
        return self.token if has_own else str(self.request.remote_ip)

    def check_origin(self, origin: str) -> bool:
        is_public = self.public_url is not None and urlsplit(origin)[:2] == urlsplit(self.public_url)[:2]
        return is_public or super().check_origin(origin)

    def prepare(self) -> None:
        super().prepare()
        if self.connections.budgets.wait_seconds(self._budget_key()):
            raise HTTPError(429)

    def open(self, *_: str, **__: str) -> None:
        if self.room.is_closed:
            self.close(TRY_AGAIN_LATER)
            return
        with self.connections.budgets.charging(self._budget_key):
            if self.is_for_host:
                self.connections.connect_host(self, self.get_query_argument("route", "") == BIG_SCREEN_ROUTE)
            else:
                wanted = self.get_query_argument("languages", "").split(",")
                lang = negotiate_locale(wanted, LANGUAGES, sep="-", aliases={}) or self.room.lang
                self.connections.connect_guest(self, self.token, lang.lower())

    async def on_message(self, message: str | bytes) -> None:
        with self.connections.budgets.charging(self._budget_key):
            super().on_message(message)
        await asyncio.sleep(self.connections.budgets.wait_seconds(self._budget_key()))

    def on_ping(self, data: bytes) -> None:
        """Tornado reads pings and pongs without a pause, so a flood of them can only be cut off."""
        with self.connections.budgets.charging(self._budget_key):
            if self.connections.budgets.wait_seconds(self._budget_key()) > MAX_WAIT_SECONDS:
                self.on_connection_close()

    on_pong = on_ping

    def on_detached(self) -> None:
        self.connections.disconnect(self)


def make_room_application(connections: Connections[LinkedRoom], public_url: str | None) -> Application:
    """The Tornado application. It keeps no access log, as that would hold the secret."""
    folder = "/(?P<secret>[^/]+)/(?P<host>host/|)"
    routes = {
        folder: _PageHandler,
        f"{folder}static/(?P<name>[^/]+)": _StaticHandler,
        f"{folder}socket": _SocketHandler,
        r"/(?P<secret>[^/]+)/(?P<host>host/)(?P<name>\w+\.csv)": _DownloadHandler,
        "/(?P<secret>.*)": _MissingSlashHandler,
    }
    shared = {"connections": connections, "public_url": public_url}
    return Application(
        [(pattern, handler, shared) for pattern, handler in routes.items()],
        compress_response=True,
        log_function=lambda _: None,
        websocket_max_message_size=RoomPage.max_request_bytes,
        websocket_ping_interval=PING_SECONDS,
    )
