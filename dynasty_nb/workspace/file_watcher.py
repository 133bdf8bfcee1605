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
    """A file or a set of files whose changes can be noticed."""

    def __hash__(self) -> int: ...

    def stamp(self) -> object:
        """A value that is cheap to get, and changes whenever the files do."""


class FileListener(Protocol):
    """Something that redraws itself when files change. It is held by a weak reference."""

    @property
    def is_paused(self) -> bool:
        """While this is true it is not told. It catches up at the first check afterwards."""

    def on_files_changed(self) -> None: ...


_stamps: WeakKeyDictionary[FileListener, dict[Watchable, object]] = WeakKeyDictionary()


def watch(listener: FileListener, sources: Iterable[Watchable]) -> None:
    """Sets the sources whose changes the listener is told of, replacing any earlier ones."""
    with lock:
        _stamps[listener] = {source: source.stamp() for source in sources}


def unwatch(listener: FileListener) -> None:
    """Stops telling the listener of changes. It does nothing if the listener was not watching."""
    with lock:
        _stamps.pop(listener, None)


def has_listeners() -> bool:
    """Whether any listener is still registered. One that has been garbage-collected no longer counts."""
    return bool(_stamps)


def notify_listeners() -> None:
    """Checks every watched source once, and calls the listeners whose sources have changed since the last check."""
    stamp = cache(lambda source: source.stamp())
    with lock:
        outdated = []
        for listener, seen in list(_stamps.items()):
            if not listener.is_paused and (now := {source: stamp(source) for source in seen}) != seen:
                _stamps[listener] = now
                outdated.append(listener)
        for listener in outdated:
            listener.on_files_changed()
