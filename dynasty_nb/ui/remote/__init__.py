"""Shows a panel on a plain web page, with no notebook. The app's server, a room's and the website all use it.

    page     static/renderer.js draws the nodes, and sends what the user does
                  ^ updates: the nodes that have changed          v requests: a click, a value, a route
    Python   `Mirror` follows a panel's widgets; `nodes` turns each one into JSON, and applies a request to it

- The renderer knows the kinds of widget in `nodes.KINDS`, and no rule or wording.
- What is inside a hidden widget is never sent, and a request for it does nothing.
- Both sides number their messages, and a repeated request is ignored. A request names the last update that its page had
  drawn, so a click on a button that has changed since, or on a move of an earlier turn, is ignored too. An update names
  the last request that was handled, so it does not overwrite typing.
"""

from pathlib import Path

from .app_page import MAX_REQUEST_BYTES, AppPage
from .mirror import MalformedRequestError
from .page import Page
from .room_page import RoomPage

_STATIC = Path(__file__).parent / "static"
# What a page loads, by the names under which it asks for them from one folder.
PAGE_FILES = {path.name: path for path in (*_STATIC.iterdir(), _STATIC.parent.parent / "widgets/static/panel.js")}

__all__ = ["MAX_REQUEST_BYTES", "PAGE_FILES", "AppPage", "MalformedRequestError", "Page", "RoomPage"]
