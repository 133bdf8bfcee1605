"""Runs the app without a kernel, by passing widget messages directly to and from the page."""

from __future__ import annotations

import asyncio
import base64
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol

import comm
from comm.base_comm import BaseComm

from ...match.jobs import jobs_paused
from ...text import use_language
from ...ui.panels.app.model import AppModel
from ...ui.panels.app.panel import AppPanel
from ...ui.panels.referee.app_score_sheet import app_score_sheet
from ...ui.widgets import Context
from ...workspace import Workspace
from .startup import start_site
from .storage_sync import Exchange, StorageSync

POLL_SECONDS = 1.0  # between checks of what other tabs have stored
Message = dict[str, Any]  # JSON, whose fields depend on its "kind"
_Buffers = Iterable[bytes] | None


def _first_tab(workspace: Workspace) -> str:
    """The course, unless there is a saved game or score to continue."""
    return "home" if workspace.autosaves.recent() or app_score_sheet(workspace).stamp() else "learn"


def _to_json(messages: list[Message]) -> str:
    """Replaces NaN and Infinity with null: a damaged draft can put them into a field, and a browser refuses them."""
    try:
        return json.dumps(messages, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(messages), parse_constant=lambda _: None))


class _JsBuffer(Protocol):
    def to_memoryview(self) -> memoryview: ...


class PageLink:
    """Connects the app to the page. Files are synced before a click is handled and before its effect is shown."""

    def __init__(self, post: Callable[[str], object]) -> None:
        """`post` takes a list of messages, as JSON."""
        self._post = post
        self._inbox: list[Message] = []
        self._outbox: list[Message] = []
        self._parent_id: str | None = None  # the id of the page's message that is being handled
        self._has_work = asyncio.Event()
        self._is_storage_working = True

    def receive(self, message: str, buffers: Iterable[_JsBuffer] = ()) -> None:
        """Queues a message from the page. worker.js calls it."""
        self._inbox.append(json.loads(message) | {"buffers": [buffer.to_memoryview() for buffer in buffers]})
        self._wake()

    def send(self, kind: str, **content: object) -> None:
        """Queues a message to the page."""
        self._outbox.append({"kind": kind, "cause": self._parent_id, **content})
        self._wake()

    def _wake(self) -> None:
        self._has_work.set()
        jobs_paused.set()

    def _install_comm(self) -> None:
        send = self.send

        class Comm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: object = None, metadata: object = None, buffers: _Buffers = None, **_: object
            ) -> None:
                encoded = [base64.b64encode(buffer).decode() for buffer in buffers or ()]
                send(msg_type, comm=self.comm_id, data=data, metadata=metadata, buffers=encoded)

        comm.create_comm = Comm

    async def _sync_and_flush(self, storage: StorageSync) -> None:
        ready = self._outbox
        self._outbox = []
        if (is_working := await storage.sync()) != self._is_storage_working:
            self._is_storage_working = is_working
            ready.append({"kind": "storage", "works": is_working})
        if ready:
            self._post(_to_json(ready))

    def _on_tab_changed(self, tab: str, lang: str) -> None:
        use_language(lang)
        self.send("tab", tab=tab, lang=lang)

    def _handle(self, message: Message, app: AppPanel) -> None:
        if message["kind"] == "go":
            app.tools.handle_click(lambda: app.navigate(message["place"]), once=False)
        elif message["kind"] == "language":
            app.set_language(message["lang"])
        else:
            self._parent_id = message["id"]
            if listener := comm.get_comm_manager().comms.get(message["comm"]):  # its panel may just have closed
                listener.handle_msg({"content": {"data": message["data"]}, "buffers": message["buffers"]})
            self.send("handled")
            self._parent_id = None

    async def serve(self, description: str, exchange: Exchange, lang: str, place: str) -> None:
        """Runs as long as the page does. `place` is where the page's address points, if anywhere."""
        _, storage = start_site(description, exchange)
        await self._sync_and_flush(storage)
        self._install_comm()
        use_language(lang)
        workspace = Workspace.current()
        app = AppPanel(Context(lang, workspace), AppModel(), place or _first_tab(workspace))
        self.send("show", model=app.widget.model_id)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), POLL_SECONDS)
            self._has_work.clear()
            await self._sync_and_flush(storage)
            received = self._inbox
            self._inbox = []
            for message in received:
                self._handle(message, app)
            if not self._has_work.is_set():
                jobs_paused.clear()
