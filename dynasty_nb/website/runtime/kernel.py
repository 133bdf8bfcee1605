"""Prepares the website's notebook kernel: it shares the app's files, and explains what a browser cannot do."""

from __future__ import annotations

import asyncio
import builtins
import getpass
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ...engine import error
from ...files.website import Website
from ...text import say
from ...ui.panels.browser_fallbacks import install_notice_html
from .startup import start_site
from .storage_sync import Exchange, StorageSync

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

POLL_SECONDS = 0.2  # between checks for files to store, as nothing signals a cell's writes
DESKTOP_ONLY = {"matplotlib", "numpy", "pandas", "scipy", "PIL", "fontTools", "joblib", "cloudpickle", "tqdm", "psutil"}
LAB_FUNCTIONS = ("compare", "diagnose", "playtests", "simulate", "sweep", "tournament", "tune")
_tasks: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


def _raise_lab_unavailable(*_: object, **__: object) -> NoReturn:
    raise ModuleNotFoundError(say("site.no_lab"), name="pandas")


def _refuse_to_host(*_: object, **__: object) -> NoReturn:
    raise error("room_not_on_site")


def stub_desktop_functions() -> None:
    """Makes `host` and the lab's functions raise when called. Raising on import would fail the line's other names."""
    package = sys.modules[__name__.partition(".")[0]]
    vars(package).update(dict.fromkeys(LAB_FUNCTIONS, _raise_lab_unavailable), host=_refuse_to_host)


def _disable_input() -> None:
    """Replaces the `input` that JupyterLite installs before each cell: it returns None without a service worker."""

    def refuse(*_: object, **__: object) -> NoReturn:
        raise error("no_input")

    builtins.input = getpass.getpass = refuse


def install_exception_handler(shell: InteractiveShell, site: Website, no_package_index: type[Exception]) -> None:
    """Shows how to install the desktop version, instead of a traceback, when a cell needs a missing package."""

    def explain(_: object, kind: type, failure: Exception, traceback: object, tb_offset: int | None = None) -> None:
        if isinstance(failure, ImportError) and (failure.name or "").partition(".")[0] in DESKTOP_ONLY:
            shell.display_pub.publish({"text/html": install_notice_html(site, "site.not_in_browser", None)})
        elif isinstance(failure, no_package_index):
            shell.display_pub.publish({"text/html": install_notice_html(site, "site.no_pip", None)})
        else:
            shell.showtraceback((kind, failure, traceback), tb_offset=tb_offset)

    shell.set_custom_exc((ModuleNotFoundError, no_package_index), explain)  # type: ignore[no-untyped-call]


def _restore_working_folder(site: Website) -> None:
    """On a host with cross-origin isolation, JupyterLite starts in a folder of its own, which the app cannot see."""
    if Path.cwd().is_relative_to("/drive"):
        os.chdir(site.folder)


async def _sync_forever(storage: StorageSync, on_change: Callable[[bool], object], was_working: bool) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if (is_working := await storage.sync()) != was_working:
            on_change(was_working := is_working)


async def prepare(description: str, exchange: Exchange, on_storage_status: Callable[[bool], object]) -> None:
    """Loads the visitor's files and adjusts the shell. kernel.js calls it before JupyterLite takes over."""
    site, storage = start_site(description, exchange)
    on_storage_status(is_working := await storage.sync())
    _tasks.add(asyncio.create_task(_sync_forever(storage, on_storage_status, is_working)))

    from piplite.piplite import PiplitePyPIDisabled
    from pyodide_kernel import ipython_shell as shell

    shell.Completer.use_jedi = False
    type(shell).parent_header = property(lambda shell: getattr(shell.kernel, "_parent_header", {}))  # as ipykernel's
    shell.events.register("pre_run_cell", lambda _: _restore_working_folder(site))
    shell.events.register("pre_run_cell", lambda _: _disable_input())
    stub_desktop_functions()
    install_exception_handler(shell, site, PiplitePyPIDisabled)
