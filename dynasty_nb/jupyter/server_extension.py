"""Extends JupyterLab's server, so that saved notebooks stay usable after their kernel has ended."""

from __future__ import annotations

import copy
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import psutil
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

from ..ui.widgets.panel import PROCESS_ID_KEY, WIDGET_VIEW_MIME
from . import notebook_upgrade


def _find_panel_outputs(notebook: Any) -> Iterator[tuple[tuple[str, int], dict[str, Any]]]:
    """The data of each output that is a panel of ours, by its cell and its place there."""
    for cell in notebook.get("cells", ()):
        for at, output in enumerate(cell.get("outputs", ())):
            data = output.get("data", {})
            if "mathjax_ignore" in "".join(data.get("text/html", "")):
                yield (cell.get("id", ""), at), data


class Notebooks(AsyncLargeFileManager):
    """Saves only each panel's picture, as a saved widget would show an error under the next kernel.

    The widgets' ids are kept in memory instead, so that a reloaded page gets back those whose kernel is still running.
    """

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self._views: dict[str, dict[tuple[str, int], dict[str, Any]]] = {}  # by the notebook's path

    async def save(self, model: Any, path: str = "") -> Any:
        if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
            panels = _find_panel_outputs(model["content"])
            self._views[path.strip("/")] = {
                key: data.pop(WIDGET_VIEW_MIME) for key, data in panels if WIDGET_VIEW_MIME in data
            }
        return await super().save(model, path)  # type: ignore[no-untyped-call]

    async def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        model = await super().get(path, *arguments, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            views = self._views.get(path.strip("/"), {})
            kernel_pids = await self._kernel_processes(path.strip("/"))
            for key, data in _find_panel_outputs(model["content"]):
                data.pop(WIDGET_VIEW_MIME, None)  # the file may have been saved by another server
                if views.get(key, {}).get(PROCESS_ID_KEY) in kernel_pids:
                    data[WIDGET_VIEW_MIME] = copy.copy(views[key])
        return model

    async def _kernel_processes(self, path: str) -> set[int]:
        """On Windows, the process that the server starts is only the parent of the kernel's."""
        server: Any = self.parent
        sessions = await server.session_manager.list_sessions()
        for session in (each for each in sessions if each["path"] == path and each["kernel"]):
            provisioner = server.kernel_manager.get_kernel(session["kernel"]["id"]).provisioner
            with suppress(psutil.Error):
                if pid := getattr(provisioner, "pid", None):
                    return {pid, *(child.pid for child in psutil.Process(pid).children())}
        return set()

    def mark_trusted_cells(self, nb: Any, path: str = "") -> None:
        """A notebook that is just as we stored it is trusted, so that its Start buttons work with no warning."""
        if notebook_upgrade.content_digest(nb) in notebook_upgrade.known_hashes()["stored"]:
            self.notary.mark_cells(nb, True)  # type: ignore[no-untyped-call]
        else:
            super().mark_trusted_cells(nb, path)  # type: ignore[no-untyped-call]


class Kernel(ServerKernelManager):
    """Makes the kernels that run this Python load `kernel_extension`."""

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        is_ours = command[0] == sys.executable and "ipykernel_launcher" in command
        return [*command, f"--ext={__package__}.kernel_extension"] if is_ours else command
