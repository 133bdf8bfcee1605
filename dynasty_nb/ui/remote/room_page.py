"""A page that shows a room."""

from __future__ import annotations

from ...engine import DynastyError, error
from ...match.jobs import Callback
from ...workspace import file_watcher
from ..panels.room.invitation import BIG_SCREEN_ROUTE
from ..panels.room.page_panel import RoomPagePanel
from .page import Page


class RoomPage(Page):
    """One page of a guest's or the host's. It has a panel of its own, and no route leads from there to any other."""

    max_request_bytes = 4_000

    def __init__(self, panel: RoomPagePanel, on_change: Callback) -> None:
        super().__init__(panel, on_change)
        self.panel = panel

    def _describe(self) -> dict[str, object]:
        route = BIG_SCREEN_ROUTE if self.panel.is_big_screen else ""
        return {"route": route, "lang": self._tools.lang, "title": self._tools.say("app_title")}

    def _size_error(self) -> DynastyError:
        return error("text_too_long")

    def _carry_out(self, request: object, seen: int) -> None:
        match request:
            case {"kind": "route"}:
                pass
            case _:
                super()._carry_out(request, seen)

    def close(self) -> None:
        """Ends the connection, and closes the panel."""
        with file_watcher.lock:
            super().close()
            self.panel.close()
