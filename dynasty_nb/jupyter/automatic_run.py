"""The kernel's side of the JupyterLab extension, which calls these functions when a notebook opens.

Python imports from a notebook's folder before it imports an installed package, so a `networkx.py` that came with a
notebook would run. That folder is therefore off `sys.path` until the user runs a cell: a panel also imports later.
"""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from IPython.core.getipython import get_ipython
from IPython.display import display


class _Kernel:
    """The state of this kernel's automatic runs."""

    def __init__(self) -> None:
        self.shell = cast(Any, get_ipython())
        self.names: dict[str, object] = {}  # the globals of automatic runs
        self.import_cells: set[str] = set()  # the sources of those that have been run
        self.withheld: dict[int, str] = {}  # the entries that are to go into `sys.path`, by their index
        self._has_user_run = self.shell.execution_count > 1
        self.shell.events.register("pre_run_cell", self._before_users_cell)

    def _before_users_cell(self, _info: object) -> None:
        self._has_user_run = True
        self._restore_folder()

    def _remove_folder(self) -> None:
        folder = os.path.realpath("")
        self.withheld |= {at: entry for at, entry in enumerate(sys.path) if os.path.realpath(entry) == folder}
        sys.path[:] = [entry for entry in sys.path if entry not in self.withheld.values()]

    def _restore_folder(self) -> None:
        for at, entry in sorted(self.withheld.items()):
            sys.path.insert(at, entry)
        self.withheld.clear()

    @contextmanager
    def running(self) -> Iterator[_Kernel]:
        """Keeps the notebook's folder off the path. Afterwards the user gets the names that they have not taken."""
        self._remove_folder()
        try:
            self.shell.extension_manager.load_extension(f"{__package__}.kernel_extension")
            yield self
        finally:
            self.shell.user_ns.update(
                {name: value for name, value in self.names.items() if name not in self.shell.user_ns}
            )
            if self._has_user_run:
                self._restore_folder()


_kernel = cache(_Kernel)


def load_ipython_extension(_shell: object) -> None:
    """Called in the kernels of the `dynasty` command. They start without the folder, so it is added later."""
    with _kernel().running() as kernel:
        installed = (at for at, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages")))
        kernel.withheld[next(installed, 0)] = ""


def prepare() -> None:
    """Loads `kernel_extension`."""
    with _kernel().running():
        pass


def run_imports(source: str) -> None:
    """Runs a notebook's import cell, unless this kernel has: after a reload, that would undo a change of language."""
    with _kernel().running() as kernel:
        if source not in kernel.import_cells:
            exec(source, kernel.names)
            kernel.import_cells.add(source)


def show_cell(source: str) -> None:
    """Displays the panel that the requesting cell still has, as after a reload, or else runs the cell."""
    with _kernel().running() as kernel:
        from ..ui.widgets.cell_lifecycle import find_shown_panel

        if tools := find_shown_panel():
            display(tools.root)  # type: ignore[no-untyped-call]
            return
        # Not `shell.run_cell`, which shows nothing if the user's last cell ended with a semicolon.
        *statements, last = map(ast.unparse, ast.parse(source).body)
        try:
            exec("\n".join(statements), kernel.names)
            display(eval(last, kernel.names))  # type: ignore[no-untyped-call]
        except Exception:
            kernel.shell.showtraceback()
