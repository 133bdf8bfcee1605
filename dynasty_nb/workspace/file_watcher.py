"""Tells panels that files have changed, whoever changed them: a panel, a cell, another kernel or Excel."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import cache
from typing import Protocol
from weakref import WeakKeyDictionary

# JupyterLab may run clicks and cells in different threads. Panels call one another, so they all share this one lock.
lock = threading.RLock()


class Watchable(Protocol):
    def __hash__(self) -> int: ...

    def stamp(self) -> object:
        """Something quick to get that differs whenever the source's files do."""


class FileListener(Protocol):
    def on_files_changed(self) -> None: ...


_stamps: WeakKeyDictionary[FileListener, dict[Watchable, object]] = WeakKeyDictionary()


def watch(listener: FileListener, sources: Iterable[Watchable]) -> None:
    """From now on the listener hears of changes to these sources, and to no others."""
    with lock:
        _stamps[listener] = {source: source.stamp() for source in sources}


def unwatch(listener: FileListener) -> None:
    with lock:
        _stamps.pop(listener, None)


def has_listeners() -> bool:
    return bool(_stamps)


def notify_listeners() -> None:
    """Looks at all that is followed, and tells those whose files have changed since they were last told."""
    stamp = cache(lambda source: source.stamp())
    with lock:
        behind = []
        for listener, seen in list(_stamps.items()):
            if (now := {source: stamp(source) for source in seen}) != seen:
                _stamps[listener] = now
                behind.append(listener)
        for listener in behind:
            listener.on_files_changed()
