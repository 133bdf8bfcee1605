"""Closes a panel when its cell is run again and makes another, unless some other cell still shows it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython

from .tools import PanelTools


class _CellRun(NamedTuple):
    cell: str
    request_id: str


@dataclass
class _PanelRecord:
    created_in: _CellRun
    shown_in: set[_CellRun] = field(default_factory=set)
    was_cleared: bool = False  # from the output of a cell


_panel_records: WeakKeyDictionary[PanelTools, _PanelRecord] = WeakKeyDictionary()
_last_creating_run: dict[str, _CellRun] = {}  # by cell


def _current_run() -> _CellRun | None:
    """Identifies the cell execution in progress. Returns None outside a notebook's cell."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    return _CellRun(cell, request["header"]["msg_id"]) if cell else None


def record_created(tools: PanelTools) -> None:
    """Notes which cell execution created a panel."""
    if (run := _current_run()) and (shell := get_ipython()):
        if not _last_creating_run:
            shell.events.register("post_run_cell", _close_replaced_panels)
        _panel_records[tools] = _PanelRecord(run)
        _last_creating_run[run.cell] = run


def record_shown(tools: PanelTools) -> None:
    """Notes that the running cell displays a panel."""
    if (run := _current_run()) and tools in _panel_records:
        _panel_records[tools].shown_in.add(run)


def find_shown_panel() -> PanelTools | None:
    """The open panel that an earlier execution of the running cell displayed, if there is one."""
    run = _current_run()
    for tools, record in list(_panel_records.items()):
        if run and not tools.closed and any(shown.cell == run.cell for shown in record.shown_in):
            return tools
    return None


def _close_replaced_panels(_result: object) -> None:
    if run := _current_run():
        for tools, record in list(_panel_records.items()):
            is_replaced = _last_creating_run[record.created_in.cell] != record.created_in
            cleared = {shown for shown in record.shown_in if shown.cell == run.cell and shown != run}
            record.shown_in -= cleared
            record.was_cleared |= bool(cleared)
            # A panel that was never shown may be part of the user's own layout, so it is left alone.
            if is_replaced and record.was_cleared and not record.shown_in:
                del _panel_records[tools]
                tools.close()
