"""The kernel's side of the JupyterLab extension, which calls these functions when a notebook opens.

Python imports from a notebook's folder before it imports an installed package, so a `networkx.py` that came with a
notebook would run. That folder is therefore off `sys.path` until the user runs a cell: a panel also imports later.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display


class _Kernel:
    """The state of this kernel's automatic runs."""

    def __init__(self) -> None:
        self.shell: Any = get_ipython()
        self.import_cells: set[str] = set()  # the sources of those that have been run
        self._has_user_run = self.shell.execution_count > 1
        self._is_automatic = False
        self._removed: dict[int, str] = {}  # entries of `sys.path`, by their index
        self.shell.events.register("pre_run_cell", self._before_cell)

    def _before_cell(self, _info: object) -> None:
        if not self._is_automatic:
            self._has_user_run = True
            self._restore_folder()

    def _remove_folder(self) -> None:
        folder = os.path.realpath("")
        self._removed |= {at: entry for at, entry in enumerate(sys.path) if os.path.realpath(entry) == folder}
        sys.path[:] = [entry for entry in sys.path if entry not in self._removed.values()]

    def _restore_folder(self) -> None:
        for at, entry in sorted(self._removed.items()):
            sys.path.insert(at, entry)
        self._removed.clear()

    @contextmanager
    def running(self) -> Iterator[Any]:
        """Yields the shell, with the notebook's folder off the path and `kernel_extension` loaded."""
        self._remove_folder()
        self._is_automatic = True
        try:
            self.shell.extension_manager.load_extension(f"{__package__}.kernel_extension")
            yield self.shell
        finally:
            self._is_automatic = False
            if self._has_user_run:
                self._restore_folder()


_kernel = cache(_Kernel)


def prepare() -> None:
    """Loads `kernel_extension`."""
    with _kernel().running():
        pass


def run_imports(source: str) -> None:
    """Runs a notebook's import cell, unless this kernel has: after a reload, that would undo the user's own cells."""
    with _kernel().running() as shell:
        if source not in _kernel().import_cells:
            shell.run_cell(source).raise_error()
            _kernel().import_cells.add(source)


def show_panel(source: str) -> None:
    """Displays the panel that the requesting cell still has, as after a reload, or else runs the cell."""
    with _kernel().running() as shell:
        from ..ui.widgets.cell_lifecycle import find_shown_panel

        if tools := find_shown_panel():
            display(tools.root)  # type: ignore[no-untyped-call]
        else:
            shell.run_cell(source)
