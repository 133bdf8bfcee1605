"""The messages between a panel and one page that shows it."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod

from pydantic_core import from_json

from ...engine import DynastyError
from ...match.jobs import Callback
from ...workspace import file_watcher
from ..widgets import Panel
from .mirror import MalformedRequestError, Mirror


class Page(ABC):
    """One page's connection to a panel.

    The host passes each request to `receive`. After that, and whenever `on_change` is called, it sends `update()`.
    """

    max_request_bytes: int  # the renderer sends "too_big" in place of a larger request

    def __init__(self, panel: Panel, on_change: Callback) -> None:
        self._tools = panel.tools
        self._mirror = Mirror(panel.widget, on_change)
        self._handled = 0  # the number of the last request
        self._shows_limit = False
        self._sent_status: dict[str, object] = {}

    @abstractmethod
    def _describe(self) -> dict[str, object]:
        """The page's `route`, `lang` and `title`."""

    @abstractmethod
    def _size_error(self) -> DynastyError:
        """What to tell a user whose input is over the limit."""

    def _refuse_large_input(self) -> None:
        raise self._size_error()

    def receive(self, text: str | bytes) -> None:
        """Carries out a request from renderer.js. Raises `MalformedRequestError` for anything else."""
        try:
            request = from_json(text, allow_inf_nan=False, cache_strings=False)
        except ValueError:
            raise MalformedRequestError("not JSON") from None
        match request:
            case {"number": int(number), "seen": int(seen)}:
                if number > self._handled:
                    self._handled = number
                    with file_watcher.lock:
                        self._carry_out(request, seen)
            case _:
                raise MalformedRequestError("not a numbered request")

    def _carry_out(self, request: object, seen: int) -> None:
        match request:
            case {"kind": "input", "id": int(id), "value": value}:
                if self._shows_limit:
                    self._shows_limit = False
                    self._tools.show_alert("")
                self._mirror.enter(id, value, seen)
            case {"kind": "too_big"}:
                self._tools.handle_click(self._refuse_large_input, once=False)
                self._shows_limit = True
            case {"kind": "ping"}:
                pass
            case _:
                raise MalformedRequestError("not a known request")

    def update(self) -> str | None:
        """The next message for the page, as JSON. None if it is up to date."""
        with file_watcher.lock:
            changes = self._mirror.update()
            status = {"handled": self._handled} | self._describe()
        if not changes["nodes"] and status == self._sent_status:
            return None
        self._sent_status = status
        message = changes | status | {"limit": self.max_request_bytes}
        # A file's name may have a lone surrogate, which UTF-8 cannot hold.
        return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()

    def close(self) -> None:
        """Ends the connection. The panel stays open."""
        with file_watcher.lock:
            self._mirror.close()
