"""How much of the host's computer one guest may use."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

PROCESSOR_SHARE = 0.2
BURST_SECONDS = 1.0  # of the processor, which a guest may use before that share applies
MAX_REQUESTS_PER_SECOND = 40
MAX_STREAMS_PER_ADDRESS = 400  # behind a proxy a whole class has one address


class TimeBudgets:
    """The processor time that each guest's requests have taken. Whoever is over their share has to wait."""

    def __init__(self) -> None:
        self._repaid_at: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._repaid_at)

    @contextmanager
    def charging(self, get_key: Callable[[], str]) -> Iterator[None]:
        """Counts this block as one request. The key is taken afterwards, as a guest who joins gets their own."""
        started = time.thread_time()
        try:
            yield
        finally:
            debt = max((time.thread_time() - started) / PROCESSOR_SHARE, 1 / MAX_REQUESTS_PER_SECOND)
            key = get_key()
            now = time.monotonic()
            self._repaid_at = {each: when for each, when in self._repaid_at.items() if when > now}
            self._repaid_at[key] = self._repaid_at.get(key, now) + debt

    def wait_seconds(self, key: str) -> float:
        """How long the next request must wait."""
        return max(0.0, self._repaid_at.get(key, 0) - time.monotonic() - BURST_SECONDS / PROCESSOR_SHARE)


class LimitedServer(HTTPServer):
    """Limits the connections from one address, which could otherwise leave the process no files to save a game with."""

    def initialize(self, *arguments: object, **settings: object) -> None:
        super().initialize(*arguments, **settings)  # type: ignore[arg-type]
        self._addresses: WeakKeyDictionary[IOStream, str] = WeakKeyDictionary()

    def handle_stream(self, stream: IOStream, address: tuple[str, ...]) -> None:
        count = sum(each == address[0] and not other.closed() for other, each in self._addresses.items())
        if count >= MAX_STREAMS_PER_ADDRESS:
            stream.close()
        else:
            self._addresses[stream] = address[0]
            super().handle_stream(stream, address)
