"""A class on the network."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...classroom import Classroom, ClassStore
from ...classroom.results import results_csv
from ...room import Person
from ...ui.panels.classroom.class_tab import RESULTS_FILE
from ...ui.panels.classroom.model import PupilModel, TeacherModel
from ...ui.panels.classroom.pupil_panel import PupilPanel
from ...ui.panels.classroom.teacher_panel import TeacherPanel
from ...ui.widgets import Context
from ...workspace import Workspace
from ..network import listen
from .connections import Connections, Guest
from .hosting import choose_address
from .server import RoomServer

CLASS_PORT = 8980  # the port says which class it is, so a taken one is never replaced by the next


class ClassConnections(Connections[Classroom]):
    """A pupil's panels get that pupil's workspace."""

    def __init__(self, room: Classroom, workspace: Workspace) -> None:
        super().__init__(room)
        self._workspace = workspace
        self._teacher_model = TeacherModel(room, tab="progress" if room.pupils else "invitation")
        room.subscribe(self._follow_tokens)

    def _follow_tokens(self) -> None:
        """Once the teacher has moved a pupil to a new device, neither device is who it was."""
        owners = {pupil.token: pupil for pupil in self.room.pupils}
        for token, (person, _) in list(self._guests.items()):
            if person.token != token or owners.get(token, person) is not person:
                self._forget_guest(token)

    def _make_guest(self, token: str, lang: str) -> Guest:
        pupil = self.room.find_pupil(token) or self.room.make_visitor(token, lang)
        model = PupilModel(self.room, pupil)
        return Guest(pupil, lambda: PupilPanel(Context(pupil.lang, pupil.workspace, in_notebook=False), model))

    def _find_guest(self, token: str, lang: str) -> Guest:
        """A removed pupil who opens the link again is a newcomer."""
        if token in self._guests and self._guests[token].person.is_removed:
            self._forget_guest(token)
        return super()._find_guest(token, lang)

    def _make_host_panel(self, is_big_screen: bool) -> TeacherPanel:
        context = Context(self.room.lang, self._workspace, in_notebook=False)
        return TeacherPanel(context, self._teacher_model, is_big_screen)

    def _is_visitor(self, person: Person) -> bool:
        return person not in self.room.pupils

    def has_own_budget(self, token: str) -> bool:
        """Those who have given a name do."""
        return self.room.find_pupil(token) is not None

    @property
    def downloads(self) -> Mapping[str, Callable[[], bytes]]:
        """The results."""
        return {RESULTS_FILE: lambda: results_csv(self.room, self.room.lang)}


def open_class(
    workspace: Workspace, lang: str, address: str | None = None, port: int | None = None, public_url: str | None = None
) -> RoomServer[Classroom]:
    """Serves the class that was last on this port, or else a new one."""
    address, public_url = choose_address(address, public_url)
    return RoomServer(
        listen(address, CLASS_PORT if port is None else port),
        address,
        public_url,
        lambda server: Classroom(ClassStore(workspace, server.port), lang, server.list_origins, server.loop),
        lambda room: ClassConnections(room, workspace),
    )
