"""The QR code and the link that lead to a room, and what to do if they do not work."""

from __future__ import annotations

from functools import lru_cache
from ipaddress import ip_address
from typing import Protocol
from urllib.parse import urlsplit

import ipywidgets as w

from ....render.html import Html, join, tag
from ....render.html_fragments import details_html
from ....room.linked_room import LinkedRoom
from ...widgets import PanelTools, set_visible
from ...widgets.unsaved_html import UnsavedHtml

BIG_SCREEN_ROUTE = "screen"
_HELP_KEYS = ("help_network", "help_address", "help_firewall", "help_guest_wifi", "help_remote")


@lru_cache(maxsize=8)
def _qr_code(link: str) -> Html:
    import segno  # the website has no rooms, and so lacks it

    return Html(segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


def _is_loopback(origin: str) -> bool:
    name = urlsplit(origin).hostname or ""
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


class InvitationModel(Protocol):
    """A `room`, and the `origin` that its host has chosen for the link."""

    origin: str | None

    @property
    def room(self) -> LinkedRoom: ...


class Invitation:
    """The `widget` has the code and the link. Unless it `is_brief`, it also has the other addresses and the help."""

    def __init__(
        self,
        tools: PanelTools,
        model: InvitationModel,
        is_own_page: bool,
        is_brief: bool,
        offers_big_screen: bool = True,
    ) -> None:
        self._tools = tools
        self._model = model
        self._is_own_page = is_own_page
        self._has_host_links = offers_big_screen and not is_brief
        self._content = UnsavedHtml(tools, "dy-invitation")
        self._warning = tools.html("", "dy-warning")
        self._origins = tools.make(w.Dropdown, tooltip=tools.say("room.address"))
        tools.on_value_change(self._origins, self._on_origin_chosen, "dy-origin")
        self._origin_row = tools.box([tools.label("room.address"), self._origins], "dy-fields")
        self._help = tools.html("", "dy-connection-help")
        parts = [] if is_brief else [self._warning, self._origin_row, self._help]
        self.widget = tools.box([self._content.widget, *parts], "dy-column")

    def _on_origin_chosen(self) -> None:
        self._model.origin = self._origins.value
        self.refresh()

    def refresh(self) -> None:
        """Reads the computer's addresses again, as it may have joined another network."""
        tools = self._tools
        room = self._model.room
        origins = room.list_origins()
        origin = self._model.origin if self._model.origin in origins else origins[0]
        link = room.guest_link(origin)
        code = tag("div", _qr_code(link), class_="dy-qr", role="img", aria_label=tools.say("room.qr_code"))
        text = [tag("p", tools.say("room.scan")), tag("p", link, class_="dy-room-link"), self._host_links(origin)]
        self._content.show(join(code, tag("div", text)))
        tools.set_options(self._origins, [(urlsplit(each).netloc, each) for each in origins], origin)
        set_visible(self._origin_row, len(origins) > 1)
        self._warning.value = tools.say("room.only_this_computer") if _is_loopback(origin) else ""
        steps = tag("ol", (tag("li", tools.say(f"room.{key}", port=room.port)) for key in _HELP_KEYS))
        self._help.value = details_html(tools.say("room.help"), steps)

    def _host_links(self, origin: str) -> Html:
        if not self._has_host_links:
            return Html()
        say = self._tools.say
        link = self._model.room.host_link(origin)
        targets = {} if self._is_own_page else {"own_tab": link}
        targets["big_screen"] = f"{link}#{BIG_SCREEN_ROUTE}"
        links = [
            tag("p", tag("a", say(f"room.{key}"), href=href, target="_blank", rel="noreferrer", class_=f"dy-{key}"))
            for key, href in targets.items()
        ]
        return join(links, tag("p", tag("small", say("room.long_cell"))) if self._tools.context.in_notebook else None)
