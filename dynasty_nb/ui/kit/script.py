"""The one script of a panel, for what widgets cannot do: see `panel.js`."""

from __future__ import annotations

from functools import cache
from importlib import metadata
from pathlib import Path

import ipywidgets as w


@cache
def _identity() -> dict[str, str]:
    major, minor, *_ = metadata.version("anywidget").split(".")
    identity = {
        "_esm": (Path(__file__).parent / "panel.js").read_text(encoding="utf-8"),
        "_anywidget_id": __name__,
    }
    for part in ("model", "view"):
        identity |= {f"_{part}_name": f"Any{part.title()}", f"_{part}_module": "anywidget"}
        identity[f"_{part}_module_version"] = f"~{major}.{minor}.*"
    return identity


class Script(w.DOMWidget):  # type: ignore[misc]
    """A widget for anywidget's part in the browser. Its Python part is not imported, as that loads compiled code."""

    def get_state(self, key: object = None, drop_defaults: bool = False) -> dict[str, object]:
        return dict(super().get_state(key, drop_defaults)) | (_identity() if key is None else {})
