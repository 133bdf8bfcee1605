"""The state of the app."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class AppModel:
    """The open `tab`, and by name the model of each tab that has been opened."""

    tab: str = "home"
    tab_models: dict[str, object] = field(default_factory=dict)
