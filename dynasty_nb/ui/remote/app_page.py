"""A page that shows the app."""

from __future__ import annotations

from functools import partial

from ...engine import DynastyError, error
from ...files.reading import MAX_FILE_BYTES
from ...match.jobs import Callback
from ...text import LANGUAGES
from ..panels.app.panel import AppPanel
from .page import Page

MAX_REQUEST_BYTES = 8_000_000  # the largest file that opens, in base64, and some room


class AppPage(Page):
    """One page's connection to an app, which may outlive it and may have other pages."""

    max_request_bytes = MAX_REQUEST_BYTES

    def __init__(self, app: AppPanel, on_change: Callback) -> None:
        super().__init__(app, on_change)
        self._app = app

    @property
    def route(self) -> str:
        """The route of the app's open tab."""
        return self._app.route

    def _describe(self) -> dict[str, object]:
        return {"route": self.route, "lang": self._app.tools.lang, "title": self._app.title}

    def _size_error(self) -> DynastyError:
        return error("input_too_big", limit=MAX_FILE_BYTES // 1_000_000)

    def _carry_out(self, request: object, seen: int) -> None:
        app = self._app
        match request:
            case {"kind": "route", "route": str(route)}:
                app.tools.handle_click(partial(app.navigate, route), once=False)
            case {"kind": "language", "lang": str(lang)} if lang in LANGUAGES:
                app.tools.handle_click(partial(app.set_language, lang), once=False)
            case _:
                super()._carry_out(request, seen)
