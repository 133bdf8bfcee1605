"""The callbacks that are told of each change."""

from __future__ import annotations

import logging

from .jobs import Callback

logger = logging.getLogger("dynasty_nb")


class Listeners:
    """They are called in the order in which they were added. One that fails is logged, and holds up no other."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callback] = {}

    def add(self, listener: Callback) -> Callback:
        """Returns the function that removes it."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def notify(self) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener()
            except Exception:
                logger.exception("A listener of a match failed")
