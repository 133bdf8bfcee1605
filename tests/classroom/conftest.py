import pytest
from devices import Device, lift_rate_limit

from dynasty_nb.classroom import comparison
from dynasty_nb.room import room
from dynasty_nb.server.rooms.class_server import open_class
from dynasty_nb.ui.panels.classroom import teacher_panel
from dynasty_nb.workspace import Workspace


class School:
    """An open class, and its teacher's page. Bots do not pause, and play few games of their own."""

    def __init__(self):
        self.port = 0
        self.open()

    def open(self):
        self.server = open_class(Workspace.current(), "en", "127.0.0.1", self.port)
        self.room, self.port = self.server.room, self.server.port
        self.teacher = Device(self.room.host_link())

    def stop(self):
        self.room.suspend()
        self.server.wait_until_stopped()

    def restart(self, *devices):
        self.stop()
        self.open()
        for device in devices:
            device.connect()

    def visit(self, languages="en"):
        return Device(self.room.guest_link(), languages)

    def join(self, *names):
        return [self.visit().join(name) for name in names]

    def screen(self):
        return Device(self.room.host_link(), route="screen")


@pytest.fixture
def school(monkeypatch):
    lift_rate_limit(monkeypatch)
    monkeypatch.setattr(room, "DEFAULT_PACE", 0)
    monkeypatch.setattr(comparison, "BOT_GAMES", 10)
    monkeypatch.setattr(teacher_panel, "POLL_SECONDS", 0.05)
    school = School()
    yield school
    school.stop()
