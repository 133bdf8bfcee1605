"""The pages of a room for a game."""

from __future__ import annotations

import secrets
import tempfile
from functools import partial
from pathlib import Path

from ...room import Person, Room
from ...ui.panels.room.model import RoomModel
from ...ui.panels.room.panel import RoomPanel
from ...ui.widgets import Context
from ...workspace import Workspace
from .connections import Connections, Guest


def _make_panel(model: RoomModel, workspace: Workspace, is_big_screen: bool = False) -> RoomPanel:
    context = Context(model.person.lang, workspace, in_notebook=False)
    return RoomPanel(context, model, is_own_page=True, is_big_screen=is_big_screen)


class GameConnections(Connections[Room]):
    """A guest's panels get a temporary workspace, and so none of the host's files."""

    def __init__(self, room: Room, workspace: Workspace) -> None:
        super().__init__(room)
        self._workspace = workspace
        self._scratch = tempfile.TemporaryDirectory(prefix="dynasty-guests-", ignore_cleanup_errors=True)
        self._host_model = RoomModel(room, room.host)

    def _make_guest(self, token: str, lang: str) -> Guest:
        folder = Path(self._scratch.name) / secrets.token_hex(8)
        person = self.room.find_person(token) or Person(token, lang)
        return Guest(person, partial(_make_panel, RoomModel(self.room, person), Workspace(folder, folder)))

    def _make_host_panel(self, is_big_screen: bool) -> RoomPanel:
        model = self._host_model
        if is_big_screen:
            model = RoomModel(self.room, model.person, origin=model.origin)
        return _make_panel(model, self._workspace, is_big_screen)

    def _is_visitor(self, person: Person) -> bool:
        return person not in self.room.seating.people

    def has_own_budget(self, token: str) -> bool:
        """Those who have a seat do."""
        return self.room.find_person(token) in self.room.seating.players

    def close(self) -> None:
        """Also deletes the guests' workspaces."""
        super().close()
        self._scratch.cleanup()
