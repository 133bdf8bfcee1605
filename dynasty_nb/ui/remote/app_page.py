"""The messages between the app and one page that shows it."""

from __future__ import annotations

import json
from functools import partial

from pydantic_core import from_json

from ...engine import error
from ...files.reading import MAX_FILE_BYTES
from ...match.jobs import Callback
from ...text import LANGUAGES
from ...workspace import file_watcher
from ..panels.app.panel import AppPanel
from .mirror import MAX_REQUEST_BYTES, MalformedRequestError, Mirror


def _refuse_large_input() -> None:
    raise error("input_too_big", limit=MAX_FILE_BYTES // 1_000_000)


class AppPage:
    """One page's connection to an app, which may outlive it and may have other pages.

    The host passes each request to `receive`. After that, and whenever `on_change` is called, it sends `update()`.
    """

    def __init__(self, app: AppPanel, on_change: Callback) -> None:
        self._app = app
        self._mirror = Mirror(app.widget, on_change)
        self._handled = 0  # the number of the last request
        self._shows_limit = False
        self._sent_status: dict[str, object] = {}

    @property
    def route(self) -> str:
        """The route of the app's open tab."""
        return self._app.route

    def receive(self, text: str | bytes) -> None:
        """Carries out a request from renderer.js. Raises `MalformedRequestError` for anything else."""
        try:
            request = from_json(text, allow_inf_nan=False, cache_strings=False)
        except ValueError:
            raise MalformedRequestError("not JSON") from None
        match request:
            case {"number": int(number), "seen": int(seen)}:
                self._handled = number
            case _:
                raise MalformedRequestError("not a numbered request")
        with file_watcher.lock:
            self._carry_out(request, seen)

    def _carry_out(self, request: object, seen: int) -> None:
        app = self._app
        match request:
            case {"kind": "input", "id": int(id), "value": value}:
                if self._shows_limit:
                    self._shows_limit = False
                    app.tools.show_alert("")
                self._mirror.enter(id, value, seen)
            case {"kind": "route", "route": str(route)}:
                app.tools.handle_click(partial(app.navigate, route), once=False)
            case {"kind": "language", "lang": str(lang)} if lang in LANGUAGES:
                app.tools.handle_click(partial(app.set_language, lang), once=False)
            case {"kind": "too_big"}:
                app.tools.handle_click(_refuse_large_input, once=False)
                self._shows_limit = True
            case {"kind": "ping"}:
                pass
            case _:
                raise MalformedRequestError("not a known request")

    def update(self) -> str | None:
        """The next message for the page, as JSON. None if it is up to date."""
        app = self._app
        with file_watcher.lock:
            changes = self._mirror.update()
            status = {"handled": self._handled, "route": app.route, "lang": app.tools.lang, "title": app.title}
        if not changes["nodes"] and status == self._sent_status:
            return None
        self._sent_status = status
        message = changes | status | {"limit": MAX_REQUEST_BYTES}
        # A file's name may have a lone surrogate, which UTF-8 cannot hold.
        return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()

    def close(self) -> None:
        """Ends the connection. The app stays open."""
        with file_watcher.lock:
            self._mirror.close()
