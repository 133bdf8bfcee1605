"""An IPython extension that explains two mistakes in cells.

If a cell uses a name from an earlier cell that has not been run, it offers to run those cells instead of showing a
NameError. If a cell confuses a move, a card and an option, it adds a hint to the AttributeError.
"""

from __future__ import annotations

import json
import os
import re
import symtable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from IPython.display import display

from ..render.html import join, tag
from ..render.html_fragments import command_button
from ..text import say
from ..text.user_errors import TYPE_CONFUSION_CAUSES, Fault, diagnose_exception


def _cells_above(cell_id: str | None) -> list[str]:
    """The code of the cells above this one in the saved notebook; of all cells, if this one is not saved yet."""
    sources = []
    with suppress(OSError, ValueError, LookupError, TypeError):
        for cell in json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]:
            if cell_id and cell.get("id") == cell_id:
                break
            if cell["cell_type"] == "code":
                sources.append("".join(cell["source"]))
    return sources


def _is_defined_in(source: str, name: str) -> bool:
    with suppress(SyntaxError, ValueError, KeyError):
        symbol = symtable.symtable(source, "cell", "exec").lookup(name)
        return symbol.is_assigned() or symbol.is_imported()
    return False


def _handle_exception(
    shell: Any, kind: type[Exception], failure: Exception, traceback: TracebackType, tb_offset: int | None = None
) -> None:
    """A name that no cell above defines is a true mistake, and gets its traceback."""
    if isinstance(failure, AttributeError):
        shell.showtraceback((kind, failure, traceback), tb_offset=tb_offset)
        if (cause := diagnose_exception(failure).cause) in TYPE_CONFUSION_CAUSES:
            print(*Fault("", cause).detail_lines())
        return
    name = getattr(failure, "name", None)
    above = _cells_above(shell.parent_header.get("metadata", {}).get("cellId"))
    if not (name and any(_is_defined_in(source, name) for source in above)):
        shell.showtraceback((kind, failure, traceback), tb_offset=tb_offset)
        return
    lang = next(iter(re.findall(r'use_language\("(en|ru)"\)', "\n".join(above))), None)
    advice = say("cli.run_above", lang, name=name)
    commands = ["notebook:run-all-above", "notebook:run-cell"]
    button = command_button(say("cli.run_above_button", lang), "apputils:run-all-enabled", commands=commands)
    display({"text/plain": advice, "text/html": join(tag("p", advice), tag("p", button))}, raw=True)  # type: ignore[no-untyped-call]


def load_ipython_extension(shell: Any) -> None:
    """Called by IPython when it loads the extension. Installs our handler of NameError and AttributeError."""
    shell.set_custom_exc((NameError, AttributeError), _handle_exception)
