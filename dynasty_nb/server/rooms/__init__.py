"""Rooms on the network. Each has a port of its own, and all are served by one thread, beside that of the cells.

    /SECRET/               a guest's page. It sets the cookie by which that browser is known.
    /SECRET/host/?key=...  the host's page. The key goes into another cookie, and leaves the address bar.

Beside each page are `static/` and `socket`. There is no other route, and a wrong secret gets 404. Every connection
has a `RoomPanel` of its own, which is built when it opens and freed when it closes.

    api          `host`, for a cell or a script
    cell_watch   notices a cell that holds the rooms up
    hosting      finds the room to go on with, or a port for a new one
    server       one room's server, and the thread
    handlers     the routes
    connections  who is connected
    limits       what one guest may use
"""

from .api import HostedRoom, host

__all__ = ["HostedRoom", "host"]
