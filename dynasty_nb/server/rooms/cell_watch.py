"""Makes a cell say so if it is holding up a room.

Python switches between the cell's thread and the rooms' many times a second, except during one long call into compiled
code, or in a tight loop of system calls, which keeps taking the interpreter's lock back before the other thread wakes.
"""

from __future__ import annotations

import contextvars
import math
import sys
import time
from functools import cache
from typing import Any

from ...text import say
from .hosting import list_open_servers
from .server import get_rooms_loop

CHECK_SECONDS = 0.5
MAX_DELAY_SECONDS = 1.5


class _CellWatch:
    """Times the rooms' loop during one execution of a cell."""

    def __init__(self) -> None:
        self.ended_at = math.inf
        self._context = contextvars.copy_context()  # ipykernel finds there the cell that is printing
        self._loop = get_rooms_loop()
        self._loop.call_soon_threadsafe(self._check, time.monotonic(), None)

    def _check(self, due: float, processor_time: float | None) -> None:
        own_work = 0 if processor_time is None else time.thread_time() - processor_time
        delay = min(time.monotonic(), self.ended_at) - due - own_work
        rooms = [server.room for server in list_open_servers()]
        if delay > MAX_DELAY_SECONDS and any(guest.pages for room in rooms for guest in room.seating.people[1:]):
            self._context.run(print, say("room.cell_holds_up", rooms[0].setup.lang), file=sys.stderr)
        elif rooms and self.ended_at == math.inf:
            self._loop.call_later(CHECK_SECONDS, self._check, time.monotonic() + CHECK_SECONDS, time.thread_time())


@cache
def watch_cells(shell: Any) -> None:
    """Watches the rest of the running cell, and every later one."""
    watch = _CellWatch()

    def start(_: object) -> None:
        nonlocal watch
        watch = _CellWatch()

    def stop(_: object) -> None:
        watch.ended_at = time.monotonic()

    shell.events.register("pre_run_cell", start)
    shell.events.register("post_run_cell", stop)
