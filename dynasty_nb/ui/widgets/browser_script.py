"""Loads `static/panel.js`, the only script that panels use.

The script keeps keys and focus in the panel, scrolls responses into view, and detects a long press and a lost kernel.
It also reports clicks and drags on the editor's map.
"""

from __future__ import annotations

from importlib import metadata
from pathlib import Path

import ipywidgets as w
from traitlets import Unicode

_ANYWIDGET_VERSION = "~{}.{}.*".format(*metadata.version("anywidget").split("."))


class BrowserScript(w.DOMWidget):  # type: ignore[misc]
    """Runs the script through anywidget's front end. Its Python package is not imported, as it loads compiled code."""

    job = Unicode("panel").tag(sync=True)  # or "pointer", to report clicks and drags on the editor's map
    _model_name = Unicode("AnyModel").tag(sync=True)
    _model_module = Unicode("anywidget").tag(sync=True)
    _model_module_version = Unicode(_ANYWIDGET_VERSION).tag(sync=True)
    _view_name = Unicode("AnyView").tag(sync=True)
    _view_module = Unicode("anywidget").tag(sync=True)
    _view_module_version = Unicode(_ANYWIDGET_VERSION).tag(sync=True)
    _anywidget_id = Unicode(__name__).tag(sync=True)
    _esm = Unicode((Path(__file__).parent / "static" / "panel.js").read_text(encoding="utf-8")).tag(sync=True)
