"""Loads `static/panel.js`, the only script that panels use.

The script keeps keys and focus in the panel, scrolls responses into view, and detects a long press and a lost kernel.
It also fits a table to the window, serves screen readers, signals a player's turn, reports the pointer on a graph or
the editor's map, and shows HTML that a notebook must not store.
"""

from __future__ import annotations

from importlib import metadata
from pathlib import Path

import ipywidgets as w
from traitlets import Unicode

_ANYWIDGET_VERSION = "~{}.{}.*".format(*metadata.version("anywidget").split("."))
_MAX_FRACTION = 1000  # of the map's size; a drag may end far outside it


def _is_point(point: object) -> bool:
    match point:
        case [int() | float() as x, int() | float() as y]:
            return max(abs(x), abs(y)) < _MAX_FRACTION
    return False


class BrowserScript(w.DOMWidget):  # type: ignore[misc]
    """Runs the script through anywidget's front end. Its Python package is not imported, as it loads compiled code."""

    job = Unicode("panel").tag(sync=True)  # or "pointer", for a graph or the editor's map, or "unsaved_html"
    _model_name = Unicode("AnyModel").tag(sync=True)
    _model_module = Unicode("anywidget").tag(sync=True)
    _model_module_version = Unicode(_ANYWIDGET_VERSION).tag(sync=True)
    _view_name = Unicode("AnyView").tag(sync=True)
    _view_module = Unicode("anywidget").tag(sync=True)
    _view_module_version = Unicode(_ANYWIDGET_VERSION).tag(sync=True)
    _anywidget_id = Unicode(__name__).tag(sync=True)
    _esm = Unicode((Path(__file__).parent / "static" / "panel.js").read_text(encoding="utf-8")).tag(sync=True)

    @staticmethod
    def check_message(content: object) -> object:
        """Returns a report of the pointer, the script's only message. Raises `ValueError` for anything else."""
        match content:
            case {"path": [_] | [_, _] as path, "is_on_city": bool()} if all(map(_is_point, path)):
                return content
        raise ValueError("not a report of the pointer")

    def receive(self, content: object) -> None:
        """Calls the `on_msg` callbacks with a message that did not come through a kernel."""
        self._handle_custom_msg(content, [])
