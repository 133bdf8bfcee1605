"""The state of the app."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class AppModel:
    """The open `tab`, by name the model of each tab that has been opened, and the tab last used in each place."""

    tab: str = "home"
    tab_models: dict[str, object] = field(default_factory=dict)
    last_tabs: dict[str, str] = field(default_factory=dict)
