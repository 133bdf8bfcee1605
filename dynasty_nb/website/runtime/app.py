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

from ...match.jobs import jobs_paused
from ...text import use_language
from ...ui.panels.app.model import AppModel
from ...ui.panels.app.panel import AppPanel
from ...ui.panels.referee.default_score import app_score_sheet
from ...ui.widgets.context import Context
from ...workspace import Workspace
from .startup import start_site
from .storage_sync import Exchange, StorageSync

POLL_SECONDS = 1.0  # between looks at what other tabs have stored
Message = dict[str, Any]


def _first_tab(workspace: Workspace) -> str:
    """The course, unless there is a game or a score to come back to."""
    return "home" if workspace.autosaves.recent() or app_score_sheet(workspace).stamp() else "learn"


def _to_json(messages: list[Message]) -> str:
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
        self._parent_id: str | None = None  # the id of the page's message that is being handled
        self._has_work = asyncio.Event()
        self._is_storage_working = True

    def receive(self, message: str, buffers: Iterable[Any] = ()) -> None:
        """Called by the worker."""
        self._inbox.append(json.loads(message) | {"buffers": [buffer.to_memoryview() for buffer in buffers]})
        self._wake()

    def send(self, kind: str, **content: object) -> None:
        self._outbox.append({"kind": kind, "cause": self._parent_id, **content})
        self._wake()

    def _wake(self) -> None:
        self._has_work.set()
        jobs_paused.set()

    def _install_comm(self) -> None:
        tell = self.send

        class Comm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
            ) -> None:
                encoded = [base64.b64encode(buffer).decode() for buffer in buffers or ()]
                tell(msg_type, comm=self.comm_id, data=data, metadata=metadata, buffers=encoded)

        comm.create_comm = Comm

    async def _sync_and_flush(self, mirror: StorageSync) -> None:
        ready = self._outbox
        self._outbox = []
        if (is_kept := await mirror.sync()) != self._is_storage_working:
            self._is_storage_working = is_kept
            ready.append({"kind": "storage", "works": is_kept})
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
        _, mirror = start_site(description, exchange)
        await self._sync_and_flush(mirror)
        self._install_comm()
        use_language(lang)
        workspace = Workspace.current()
        app = AppPanel(Context(lang, workspace), AppModel(), place or _first_tab(workspace), self._on_tab_changed)
        self.send("show", model=app.widget.model_id)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), POLL_SECONDS)
            self._has_work.clear()
            await self._sync_and_flush(mirror)
            received = self._inbox
            self._inbox = []
            for message in received:
                self._handle(message, app)
            if not self._has_work.is_set():
                jobs_paused.clear()
