"""What a room for a game and a room for a class have in common."""

from __future__ import annotations

import base64
import secrets
from abc import ABC, abstractmethod
from asyncio import AbstractEventLoop
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..engine import DynastyError
from ..match.observable import Observable
from .people import Person

SECRET_BYTES = 10  # 16 letters and digits in the link, few enough to type on a television


def new_secret() -> str:
    """The secret part of a link."""
    return base64.b32encode(secrets.token_bytes(SECRET_BYTES)).decode().lower()


class LinkedRoom(Observable, ABC):
    """A room that people enter by a link with its `secret`. Its long work runs on the `loop`.

    `list_origins` gives the beginnings of its links, such as "http://192.168.1.5:8930", the likeliest first.
    """

    secret: str

    def __init__(self, port: int, list_origins: Callable[[], list[str]], loop: AbstractEventLoop | None) -> None:
        super().__init__()
        self.port = port
        self.list_origins = list_origins
        self.loop = loop
        self.save_failure: DynastyError | None = None
        self.is_closed = False
        self.is_ended = False  # closed for good, and not only until the host opens it again

    @property
    @abstractmethod
    def host(self) -> Person:
        """Whoever has opened it."""

    @property
    @abstractmethod
    def lang(self) -> str:
        """For a guest whose browser asks for none of our languages."""

    @abstractmethod
    def count_page(self, person: Person, change: int) -> None:
        """Notes that a page of this person's has connected (1) or gone (-1)."""

    @abstractmethod
    def suspend(self) -> None:
        """Stops the room, and keeps its files, so that it can open again at the same link."""

    def guest_link(self, origin: str | None = None) -> str:
        """The link for guests, at this one of the origins or else the first."""
        return f"{origin or self.list_origins()[0]}/{self.secret}/"

    def host_link(self, origin: str | None = None) -> str:
        """The link to the host's own page. It holds the host's token."""
        return f"{self.guest_link(origin)}host/?key={self.host.token}"

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """The room goes on if its files cannot be written, and tells the host."""
        try:
            yield
        except DynastyError as failure:
            self.save_failure = failure
