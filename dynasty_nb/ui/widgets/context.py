"""The language, files and seat of the person who uses a panel."""

from __future__ import annotations

from dataclasses import dataclass, field
from weakref import WeakSet

from ...match import Match
from ...workspace import Workspace


@dataclass(frozen=True)
class Context:
    """One person's language and files. A panel reads them from here alone, so one process can serve many people.

    `viewer` is the seat that is called "you" where a game is shown. A table takes it from its client. `matches` are
    those that this person's panels have started, so that a second page can show the same one. A panel that is
    not `in_notebook` can be shown only through `ui.remote`.
    """

    lang: str
    workspace: Workspace
    viewer: int | None = None
    in_notebook: bool = True
    matches: WeakSet[Match] = field(default_factory=WeakSet, compare=False, repr=False)
