"""People who play on their own devices: who they are, where they sit, and what they have agreed to. It has no widgets.

    RoomSetup     the players, rules and edition that the host has asked for
    LinkedRoom    the link's secret, and whatever else a class has too
    Room          the `Person`s, the `Seat`s, and the `Match` once the game has started
    Consent       that game's requests for an undo or a rematch
    RoomClient    one person's access to that match
    RoomStore     the files from which a room opens again after its host was stopped

`ui/panels/room` draws a room, and `server/rooms` puts it on the network.
"""

from .client import RoomClient
from .people import Person, Seat
from .room import Room
from .setup import RoomSetup
from .store import RoomStore, StoredRooms

__all__ = ["Person", "Room", "RoomClient", "RoomSetup", "RoomStore", "Seat", "StoredRooms"]
