"""Runs the app in the page's worker, and passes the messages of `ui.remote` to and from the page."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ...files.variants.runner import Variant, run_variant
from ...files.website import VARIANT_FILE, Website
from ...match.jobs import jobs_paused
from ...text import use_language
from ...ui.panels.app.model import AppModel
from ...ui.panels.app.panel import AppPanel
from ...ui.panels.referee.app_score_sheet import app_score_sheet
from ...ui.remote import AppPage, MalformedRequestError
from ...ui.widgets import Context
from ...workspace import Workspace
from .kernel import stub_desktop_functions
from .notebook_sync import NotebookSync
from .startup import start_site
from .storage_sync import Exchange, StorageSync

POLL_SECONDS = 1.0  # between checks of what other tabs have stored
logger = logging.getLogger("dynasty_nb")


def _first_tab(workspace: Workspace) -> str:
    """The course, unless there is a saved game or score to continue."""
    return "home" if workspace.autosaves.recent() or app_score_sheet(workspace).stamp() else "learn"


def load_variant(site: Website) -> Variant | None:
    """Runs the variant that the site was built with. The visitor's copy of the file is never run."""
    if VARIANT_FILE not in site.bundled_files:
        return None
    stub_desktop_functions()  # for `from dynasty_nb import *`
    return Variant(VARIANT_FILE, run_variant(site.bundled_files[VARIANT_FILE].decode(), VARIANT_FILE))


class PageLink:
    """Connects the app to the page. Files are synced before a click is handled and before its effect is shown."""

    def __init__(self, post_update: Callable[[str], object], on_storage_status: Callable[[bool], object]) -> None:
        self._post_update = post_update
        self._on_storage_status = on_storage_status
        self._requests: list[str] = []
        self._is_update_due = False
        self._has_work = asyncio.Event()
        self._is_storage_working = True
        self._notebooks: NotebookSync | None = None

    def receive(self, request: str) -> None:
        """Queues a request from the page. worker.js calls it."""
        self._requests.append(request)
        self._wake()

    def _schedule_update(self) -> None:
        self._is_update_due = True
        self._wake()

    def _wake(self) -> None:
        self._has_work.set()
        jobs_paused.set()

    async def _sync(self, storage: StorageSync) -> None:
        is_working = await storage.sync() and (self._notebooks is None or self._notebooks.is_working)
        if is_working != self._is_storage_working:
            self._is_storage_working = is_working
            self._on_storage_status(is_working)

    async def _exchange_messages(self, page: AppPage, storage: StorageSync) -> None:
        """The update and the requests are taken before the sync. Any that come during it wait for the next one."""
        update = page.update() if self._is_update_due else None
        self._is_update_due = False
        requests = self._requests
        self._requests = []
        if self._notebooks:
            await self._notebooks.sync(is_needed=bool(requests) and page.route == "files")
        await self._sync(storage)
        if update:
            self._post_update(update)
        for request in requests:
            try:
                page.receive(request)
            except MalformedRequestError as failure:
                logger.warning("A request from the page was refused: %s", failure)
            self._schedule_update()

    async def serve(
        self, description: str, exchange: Exchange, exchange_notebooks: Exchange, lang: str, route: str
    ) -> None:
        """Runs as long as the page does. `route` is where the page's address points, if anywhere."""
        site, storage = start_site(description, exchange)
        self._notebooks = NotebookSync(site.notebooks, exchange_notebooks)
        await self._sync(storage)
        use_language(lang)
        workspace = replace(Workspace.current(), variant=load_variant(site))
        context = Context(lang, workspace, in_notebook=False)
        app = AppPanel(context, AppModel(), route or _first_tab(workspace))
        page = AppPage(app, self._schedule_update)
        self._schedule_update()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), POLL_SECONDS)
            self._has_work.clear()
            await self._exchange_messages(page, storage)
            use_language(app.tools.lang)
            if not self._has_work.is_set():
                jobs_paused.clear()
