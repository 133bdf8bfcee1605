"""Rooms on the network. Each has a port of its own, and all are served by one thread, beside that of the cells.

    /SECRET/               a guest's page. It sets the cookie by which that browser is known.
    /SECRET/host/?key=...  the host's page. The key goes into another cookie, and leaves the address bar.

Beside each page are `static/` and `socket`, and beside a teacher's the results. There is no other route, and a wrong
secret gets 404. Every connection has a panel of its own, which is built when it opens and freed when it closes.

    api               `host`, for a cell or a script
    cell_watch        notices a cell that holds the rooms up
    hosting           finds the game's room to go on with, or a port for a new one
    server            one room's server, and the thread
    handlers          the routes
    connections       who is connected
    game_connections  what they are shown in a room for a game
    class_server      the same for a class, and opening one
    limits            what one guest may use
"""

from .api import HostedRoom, host

__all__ = ["HostedRoom", "host"]
