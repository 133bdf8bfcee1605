"""The app with no kernel: its widgets' messages go straight to the page, and the page's come straight back."""

from __future__ import annotations

import asyncio
import base64
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import comm
from comm.base_comm import BaseComm

from ...match.jobs import giving_way
from ...text import use_language
from ...ui.panels.app.front_page import app_score
from ...ui.panels.app.panel import AppPanel
from ...workspace import Workspace
from .startup import begin
from .storage_sync import Exchange, Mirror

LOOK_SECONDS = 1.0  # between looks at what other tabs have stored
Message = dict[str, Any]


def _first_tab() -> str:
    """The course, unless there is a game or a score to come back to."""
    workspace = Workspace.here()
    return "home" if workspace.autosaves.recent() or app_score(workspace).stamp() else "learn"


def _as_json(messages: list[Message]) -> str:
    """A browser refuses NaN and Infinity, which a damaged draft can put into a field."""
    try:
        return json.dumps(messages, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(messages), parse_constant=lambda _: None))


class PageLink:
    """A click is handled on the files as they are in the storage, and its effect is shown only once it is stored."""

    def __init__(self, post: Callable[[str], object]) -> None:
        """`post` takes a list of messages, as JSON."""
        self._post = post
        self._inbox: list[Message] = []
        self._outbox: list[Message] = []
        self._cause: str | None = None  # the id of the page's message that is being handled
        self._has_work = asyncio.Event()
        self._is_kept = True

    def receive(self, message: str, buffers: Iterable[Any] = ()) -> None:
        """Called by the worker."""
        self._inbox.append(json.loads(message) | {"buffers": [buffer.to_memoryview() for buffer in buffers]})
        self._wake()

    def tell(self, kind: str, **content: object) -> None:
        self._outbox.append({"kind": kind, "cause": self._cause, **content})
        self._wake()

    def _wake(self) -> None:
        self._has_work.set()
        giving_way.set()

    def _carry_widgets(self) -> None:
        tell = self.tell

        class Comm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
            ) -> None:
                encoded = [base64.b64encode(buffer).decode() for buffer in buffers or ()]
                tell(msg_type, comm=self.comm_id, data=data, metadata=metadata, buffers=encoded)

        comm.create_comm = Comm

    async def _store_and_show(self, mirror: Mirror) -> None:
        ready, self._outbox = self._outbox, []
        if (is_kept := await mirror.sync()) != self._is_kept:
            self._is_kept = is_kept
            ready.append({"kind": "storage", "works": is_kept})
        if ready:
            self._post(_as_json(ready))

    def _note_tab(self, tab: str, lang: str) -> None:
        use_language(lang)
        self.tell("tab", tab=tab, lang=lang)

    def _handle(self, message: Message, app: AppPanel) -> None:
        if message["kind"] == "go":
            app._kit.clicked(lambda: app._go_to(message["place"]), once=False)
        elif message["kind"] == "language":
            app._languages.value = message["lang"]
        else:
            self._cause = message["id"]
            if listener := comm.get_comm_manager().comms.get(message["comm"]):  # its panel may just have closed
                listener.handle_msg({"content": {"data": message["data"]}, "buffers": message["buffers"]})
            self.tell("handled")
            self._cause = None

    async def serve(self, description: str, exchange: Exchange, lang: str, place: str) -> None:
        """Runs as long as the page does. `place` is where the page's address points, if anywhere."""
        _, mirror = begin(description, exchange)
        await self._store_and_show(mirror)
        self._carry_widgets()
        use_language(lang)
        app = AppPanel(lang, place or _first_tab(), self._note_tab)
        self.tell("show", model=app.widget.model_id)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), LOOK_SECONDS)
            self._has_work.clear()
            await self._store_and_show(mirror)
            received, self._inbox = self._inbox, []
            for message in received:
                self._handle(message, app)
            if not self._has_work.is_set():
                giving_way.clear()
