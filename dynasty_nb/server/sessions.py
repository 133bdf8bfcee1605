"""The app of each browser tab, which is kept while the tab is reloaded, asleep or offline."""

from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass
from functools import partial

from ..ui.panels.app.model import AppModel
from ..ui.panels.app.panel import AppPanel
from ..ui.widgets import Context
from ..workspace import file_watcher

IDLE_SECONDS = 12 * 3600  # for which a session with no page is kept
MAX_IDLE_SESSIONS = 20  # beyond this, the one that has had no page for longest is closed


@dataclass(eq=False)
class Session:
    """One tab's app. It has two `pages` while a dead connection is still unnoticed."""

    id: str
    app: AppPanel
    pages: int = 0


class Sessions:
    """All the sessions of a server. `context` gives a new one its workspace, and its language if none is preferred."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._sessions: dict[str, Session] = {}
        self._idle: dict[Session, asyncio.TimerHandle] = {}  # the longest idle first

    def __len__(self) -> int:
        return len(self._sessions)

    def join(self, id: str, route: str, is_reconnecting: bool) -> Session:
        """The session with this id, or else a new one, opened at `route`. Call `leave` when the page has gone.

        A page that has just loaded opens its tab again, which lists files afresh and turns a shared screen's hand face
        down. One that `is_reconnecting` is left as it was.
        """
        if session := self._sessions.get(id):
            if timer := self._idle.pop(session, None):
                timer.cancel()
            app = session.app
            app.tools.is_shown = True
            if is_reconnecting and route == app.route:
                file_watcher.notify_listeners()
            else:
                app.tools.handle_click(partial(app.navigate, route or app.route), once=False)
        else:
            app = AppPanel(self._context, AppModel(), route, uses_preferred_language=True)
            app.disconnected_message = "lost_server"
            session = Session(secrets.token_urlsafe(16), app)
            self._sessions[session.id] = session
        session.pages += 1
        return session

    def leave(self, session: Session) -> None:
        """Notes that one of the session's pages has gone."""
        session.pages -= 1
        if not session.pages and session.id in self._sessions:
            session.app.tools.is_shown = False
            self._idle[session] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close, session)
            if len(self._idle) > MAX_IDLE_SESSIONS:
                self._close(next(iter(self._idle)))

    def _close(self, session: Session) -> None:
        if timer := self._idle.pop(session, None):
            timer.cancel()
        del self._sessions[session.id]
        session.app.close()

    def close(self) -> None:
        """Closes every app, which stops its bots and its lab."""
        with file_watcher.lock:
            for session in list(self._sessions.values()):
                self._close(session)
