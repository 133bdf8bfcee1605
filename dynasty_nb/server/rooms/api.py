"""`host`: a room from a cell or a script."""

from __future__ import annotations

import io
from collections.abc import Sequence

import segno
from IPython.core.getipython import get_ipython
from IPython.display import display

from ...bots.factory import BotLike
from ...engine import Edition, Game, PathLike, Rules
from ...engine.errors import check_int, check_type
from ...room import Room, RoomSetup
from ...room.linked_room import LinkedRoom
from ...room.store import MAX_PORT
from ...text import language, say
from ...ui.panels.room.model import RoomModel
from ...ui.panels.room.panel import RoomPanel
from ...ui.widgets import Context
from ...workspace import Workspace
from .cell_watch import watch_cells
from .hosting import open_server
from .server import RoomServer


def _current_cell_run() -> int | None:
    shell = get_ipython()
    return None if shell is None else int(shell.execution_count)


class HostedRoom:
    """A room that `host` has opened. As a cell's last line it shows the host's panel."""

    def __init__(self, server: RoomServer[Room], context: Context) -> None:
        self._server = server
        self._context = context
        self._shown_in: int | None = None

    @property
    def url(self) -> str:
        """The link for guests. If a cell prints it, it is saved with the notebook like any other output."""
        return self._server.room.guest_link()

    @property
    def game(self) -> Game | None:
        """A copy of the game on the table, or of the last one; None before the first. It has every hand."""
        return self._server.room.game

    def close(self) -> None:
        """Closes the port, and ends the link for good. An unfinished game stays among your saved games."""
        self._server.room.close()
        self._server.wait_until_stopped()

    def _ipython_display_(self) -> None:
        """`host` has already shown the panel in the cell that called it."""
        if self._shown_in != _current_cell_run():
            self._shown_in = _current_cell_run()
            room = self._server.room
            display(RoomPanel(self._context, RoomModel(room, room.seating.host)))  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        room = self._server.room
        return f"<HostedRoom: {'closed' if room.is_closed else f'open on port {room.port}'}>"


def format_invitation(room: LinkedRoom, lang: str, section: str = "room") -> str:
    """The QR code and the links, for a terminal. `section` has the messages that say whom they are for."""
    first, *others = map(room.guest_link, room.list_origins())
    code = io.StringIO()
    segno.make_qr(first).terminal(code, compact=True, border=2)
    lines = [say(f"{section}.guests_link", lang), code.getvalue().rstrip("\n"), f"    {first}"]
    if others:
        lines += [say("room.other_addresses", lang), *(f"    {link}" for link in others)]
    return "\n".join([*lines, say(f"{section}.hosts_link", lang), f"    {room.host_link()}"])


def host(
    players: int | Sequence[BotLike] = 3,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
    public_url: str | None = None,
    lang: str | None = None,
) -> HostedRoom:
    """Opens a room in which everyone plays on their own device, and shows its QR code and link.

    `players` is a number of free seats, or a list as for `play`: a bot, "You" for your own seat, or the name of a
    guest who is expected. The game runs in this process, so it may use rules and bots from your cells.

    The room listens on every network of this computer, or only on `address`. `public_url` is where a proxy shows it.
    Running a cell with `host` again keeps the link, the guests and an unfinished game, even after a restart. For a
    second room, give it another `port`.

    >>> room = host(["You", "Olga", "steady"], Rules(raise_price=50), address="127.0.0.1")
    Guests scan this code, ...
    >>> room.close()
    """
    context = Context(language(lang), Workspace.current())
    if address is not None:
        check_type(address, "address", str, '"192.168.1.5"')
    port = None if port is None else check_int(port, "port", 0, MAX_PORT)
    setup = RoomSetup.from_arguments(players, rules, edition, context.lang)
    server = open_server(setup, context.workspace, address, port, public_url, _current_cell_run())
    hosted = HostedRoom(server, context)
    if hasattr(get_ipython(), "kernel"):
        watch_cells(get_ipython())
        hosted._ipython_display_()
    else:
        print(format_invitation(server.room, context.lang), flush=True)
    return hosted
