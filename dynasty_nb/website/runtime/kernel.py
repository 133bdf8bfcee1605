"""The notebook's kernel: it shares the app's files, and says in a sentence what a browser cannot do."""

from __future__ import annotations

import asyncio
import builtins
import getpass
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ...engine.errors import error
from ...files.website import Website
from ...text import say
from ...ui.panels.browser_fallbacks import install_notice_html
from .startup import start_site
from .storage_sync import Exchange, StorageSync

POLL_SECONDS = 0.2  # between looks for files to store: no message tells of a cell's writes
DESKTOP_ONLY = {"matplotlib", "numpy", "pandas", "scipy", "PIL", "fontTools", "joblib", "cloudpickle", "tqdm", "psutil"}
_tasks: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


def _raise_lab_unavailable(*_: object, **__: object) -> NoReturn:
    raise ModuleNotFoundError(say("site.no_lab"), name="pandas")


def stub_lab_functions() -> None:
    """Its functions refuse when they are called and not when they are imported, which would spoil the whole line."""
    package = sys.modules[__name__.partition(".")[0]]
    vars(package).update(
        {name: _raise_lab_unavailable for name, module in package._LAZY.items() if module.startswith("lab.")}
    )


def _disable_input() -> None:
    """JupyterLite puts in its own before each cell, which asks nothing and returns None without a service worker."""

    def refuse(*_: object, **__: object) -> NoReturn:
        raise error("no_input")

    builtins.input = getpass.getpass = refuse


def install_exception_handler(shell: Any, site: Website, no_package_index: type[Exception]) -> None:
    def explain(shell: Any, kind: type[Exception], failure: Exception, traceback: Any, tb_offset: Any = None) -> None:
        if isinstance(failure, ImportError) and (failure.name or "").partition(".")[0] in DESKTOP_ONLY:
            shell.display_pub.publish({"text/html": install_notice_html(site, "site.not_in_browser", None)})
        elif isinstance(failure, no_package_index):
            shell.display_pub.publish({"text/html": install_notice_html(site, "site.no_pip", None)})
        else:
            shell.showtraceback((kind, failure, traceback), tb_offset=tb_offset)

    shell.set_custom_exc((ModuleNotFoundError, no_package_index), explain)


def _restore_working_folder(site: Website) -> None:
    """On a host with cross-origin isolation, JupyterLite starts in a folder of its own, which the app cannot see."""
    if Path.cwd().is_relative_to("/drive"):
        os.chdir(site.folder)


async def _sync_forever(mirror: StorageSync, tell: Callable[[bool], object], is_kept: bool) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if (works := await mirror.sync()) != is_kept:
            tell(is_kept := works)


async def prepare(description: str, exchange: Exchange, tell_if_kept: Callable[[bool], object]) -> None:
    """Before JupyterLite takes the kernel over."""
    site, mirror = start_site(description, exchange)
    tell_if_kept(is_kept := await mirror.sync())
    _tasks.add(asyncio.create_task(_sync_forever(mirror, tell_if_kept, is_kept)))

    from piplite.piplite import PiplitePyPIDisabled
    from pyodide_kernel import ipython_shell as shell

    shell.Completer.use_jedi = False
    type(shell).parent_header = property(lambda shell: getattr(shell.kernel, "_parent_header", {}))  # as ipykernel's
    shell.events.register("pre_run_cell", lambda _: _restore_working_folder(site))
    shell.events.register("pre_run_cell", lambda _: _disable_input())
    stub_lab_functions()
    install_exception_handler(shell, site, PiplitePyPIDisabled)
