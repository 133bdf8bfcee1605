"""Tells panels that files have changed, whoever changed them: a panel, a cell, another kernel or Excel."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import cache
from typing import Protocol
from weakref import WeakKeyDictionary

# JupyterLab may run clicks and cells in different threads. Panels call one another, so they all share this one lock.
lock = threading.RLock()


class Source(Protocol):
    def __hash__(self) -> int: ...

    def stamp(self) -> object:
        """Something quick to get that differs whenever the source's files do."""


class Listener(Protocol):
    def files_changed(self) -> None: ...


_seen: WeakKeyDictionary[Listener, dict[Source, object]] = WeakKeyDictionary()


def follow(listener: Listener, sources: Iterable[Source]) -> None:
    """From now on the listener hears of changes to these sources, and to no others."""
    with lock:
        _seen[listener] = {source: source.stamp() for source in sources}


def forget(listener: Listener) -> None:
    with lock:
        _seen.pop(listener, None)


def anyone_follows() -> bool:
    return bool(_seen)


def announce() -> None:
    """Looks at all that is followed, and tells those whose files have changed since they were last told."""
    stamp = cache(lambda source: source.stamp())
    with lock:
        behind = []
        for listener, seen in list(_seen.items()):
            if (now := {source: stamp(source) for source in seen}) != seen:
                _seen[listener] = now
                behind.append(listener)
        for listener in behind:
            listener.files_changed()
