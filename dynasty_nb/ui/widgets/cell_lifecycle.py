"""Closes a panel when its cell is run again and makes another, unless some other cell still shows it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython

from .tools import Kit


class _Run(NamedTuple):
    cell: str
    request: str


@dataclass
class _Life:
    made_in: _Run
    shown_in: set[_Run] = field(default_factory=set)
    was_wiped: bool = False  # from the output of a cell


_lives: WeakKeyDictionary[Kit, _Life] = WeakKeyDictionary()
_last_to_make: dict[str, _Run] = {}  # by cell


def _this_run() -> _Run | None:
    """None outside a notebook's cell."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    return _Run(cell, request["header"]["msg_id"]) if cell else None


def note_made(kit: Kit) -> None:
    if (run := _this_run()) and (shell := get_ipython()):
        if not _last_to_make:
            shell.events.register("post_run_cell", _close_replaced)
        _lives[kit], _last_to_make[run.cell] = _Life(run), run


def note_shown(kit: Kit) -> None:
    if (run := _this_run()) and kit in _lives:
        _lives[kit].shown_in.add(run)


def _close_replaced(_result: object) -> None:
    if run := _this_run():
        for kit, life in list(_lives.items()):
            is_replaced = _last_to_make[life.made_in.cell] != life.made_in
            wiped = {shown for shown in life.shown_in if shown.cell == run.cell and shown != run}
            life.shown_in -= wiped
            life.was_wiped |= bool(wiped)
            # One that was never shown may be a part of the user's own layout, so it is left alone.
            if is_replaced and life.was_wiped and not life.shown_in:
                del _lives[kit]
                kit.close()
