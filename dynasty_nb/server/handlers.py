"""The app's routes: the page, its static files, and the websocket."""

from __future__ import annotations

from dataclasses import dataclass

from tornado.web import Application, Finish

from ..room.people import is_same_secret
from ..ui.remote import MAX_REQUEST_BYTES, AppPage
from .pages import BaseHandler, PageSocket, message_page_html, panel_page_html
from .sessions import Sessions

PING_SECONDS = 30


@dataclass(frozen=True)
class Site:
    """What the handlers share. `theme` is "light", "dark" or "system"."""

    sessions: Sessions
    token: str
    lang: str
    theme: str


class _ProtectedHandler(BaseHandler):
    """Refuses a request that has neither the token nor the cookie."""

    def initialize(self, site: Site) -> None:
        self.site = site

    @property
    def _cookie_name(self) -> str:
        """A browser sends a host's cookies to all its ports, so each server's cookie has a name of its own."""
        port = self.request.host.rpartition(":")[2]
        return f"dynasty-{port if port.isdecimal() else 80}"

    def prepare(self) -> None:
        offered = (self.get_query_argument("token", ""), self.get_cookie(self._cookie_name, ""))
        if not any(is_same_secret(each, self.site.token) for each in offered):
            self.set_status(403)
            raise Finish(message_page_html("cli.needs_token", self.site.lang))


class _PageHandler(_ProtectedHandler):
    def get(self) -> None:
        if self.get_query_argument("token", ""):
            self.set_cookie(self._cookie_name, self.site.token, httponly=True, samesite="Lax")
            self.redirect("/")  # so that the token is not left in the address bar; the browser keeps the route
        else:
            self.write(panel_page_html(self.site.lang, self.site.theme))


class _StaticHandler(_ProtectedHandler):
    def get(self, name: str) -> None:
        self.write_static_file(name)


class _SocketHandler(_ProtectedHandler, PageSocket):
    def open(self, *_: str, **__: str) -> None:
        id, route, mode = (self.get_query_argument(name, "") for name in ("session", "route", "mode"))
        self._session = self.site.sessions.join(id, route, is_reconnecting=mode == "reconnect")
        self.attach(AppPage(self._session.app, self.schedule_update), self._session.id)

    def on_detached(self) -> None:
        self.site.sessions.leave(self._session)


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
