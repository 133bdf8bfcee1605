"""Limits the memory of the processes that run pupils' code. It polls, as only Linux enforces a limit by itself."""

from __future__ import annotations

import time
from contextlib import suppress

import psutil

MAX_MEMORY_BYTES = 2 * 2**30
POLL_SECONDS = 0.05
SEARCH_SECONDS = 0.25  # between searches for new descendants, which go through every process of the system


class MemoryWatch:
    """Watches a process and its descendants. Each may use `MAX_MEMORY_BYTES`."""

    def __init__(self, pid: int) -> None:
        self.has_killed = False
        self._root = psutil.Process(pid)
        self._descendants: set[psutil.Process] = set()
        self._checked_at = self._searched_at = time.monotonic()

    def _search(self) -> None:
        with suppress(psutil.Error):
            self._descendants = {*filter(psutil.Process.is_running, self._descendants), *self._root.children(True)}

    def check(self) -> None:
        """Kills any that is over the limit. Call it every `POLL_SECONDS`; more often costs nothing."""
        now = time.monotonic()
        if now < self._checked_at + POLL_SECONDS:
            return
        self._checked_at = now
        if now > self._searched_at + SEARCH_SECONDS:
            self._searched_at = now
            self._search()
        for process in (self._root, *self._descendants):
            with suppress(psutil.Error):
                if process.memory_info().rss > MAX_MEMORY_BYTES:
                    self.has_killed = True
                    process.kill()

    def terminate_descendants(self) -> None:
        """Sends SIGTERM to all that it has seen, even if their parent has gone."""
        self._search()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.terminate()
