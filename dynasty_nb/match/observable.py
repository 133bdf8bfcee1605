"""The base class of objects that notify listeners when they change."""

from __future__ import annotations

import logging

from .jobs import Callback

logger = logging.getLogger("dynasty_nb")


class Observable:
    """Calls its listeners in the order in which they subscribed. If one raises, that is logged and the rest run."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callback] = {}

    def subscribe(self, listener: Callback) -> Callback:
        """Calls `listener`, with no arguments, after each change. Returns the function that unsubscribes it."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def _notify(self) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener()
            except Exception:
                logger.exception("A listener of a match failed")
