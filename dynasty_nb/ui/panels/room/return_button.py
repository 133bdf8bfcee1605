"""The button that leads a host back to their room, whose game is not among their saved games."""

from __future__ import annotations

from ....match.jobs import Callback
from ....room import StoredRooms
from ...widgets import ButtonGroup, ButtonSpec, PanelTools


class ReturnToRoomButton:
    """It is shown while there is a room that has not been closed. The owner watches `source`, and calls `refresh`."""

    def __init__(self, tools: PanelTools, on_click: Callback) -> None:
        self.source = StoredRooms(tools.workspace)
        self._tools = tools
        self._spec = ButtonSpec(tools.say("room.return"), on_click, "dy-return-to-room dy-way", None)
        self._button = ButtonGroup(tools, "dy-column")
        self.widget = self._button.widget

    def refresh(self) -> None:
        """Looks for the room again."""
        self._button.show([self._spec] if self._tools.context.open_room and self.source.find_latest() else [])
