"""The language, files and seat of the person who uses a panel."""

from __future__ import annotations

from asyncio import AbstractEventLoop
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakSet

from ...match import Match
from ...room import Room, RoomSetup
from ...teach.tasks import TaskListener
from ...workspace import Workspace


@dataclass(frozen=True)
class Context:
    """One person's language and files. A panel reads them from here alone, so one process can serve many people.

    `viewer` is the seat that is called "you" where a game is shown. A table takes it from its client. `matches` are
    those that this person's panels have started, so that a second page can show the same one. A panel that is
    not `in_notebook` can be shown only through `ui.remote`.

    `open_room` is what *Invite* calls, or with no setup *Return to your room*, where those are offered. A panel that
    shows a room has a `room_role`, which limits what its errors may tell, and runs its long work on the room's `loop`.
    In a class, the lessons, the test and the puzzles report to the pupil's `task_listener`.
    """

    lang: str
    workspace: Workspace
    viewer: int | None = None
    in_notebook: bool = True
    matches: WeakSet[Match] = field(default_factory=WeakSet, compare=False, repr=False)
    open_room: Callable[[RoomSetup | None, Workspace], Room] | None = field(default=None, compare=False, repr=False)
    room_role: Literal["host", "guest"] | None = None
    loop: AbstractEventLoop | None = field(default=None, compare=False, repr=False)
    task_listener: TaskListener = field(default_factory=TaskListener, compare=False, repr=False)
