"""The language, files and seat of the person who uses a panel."""

from __future__ import annotations

from dataclasses import dataclass

from ...workspace import Workspace


@dataclass(frozen=True)
class Context:
    """One person's language and files. A panel reads them from here alone, so one process can serve many people.

    `viewer` is the seat that is called "you" where a game is shown. A table takes it from its client.
    """

    lang: str
    workspace: Workspace
    viewer: int | None = None
