"""The parts that panels are built from: the base class, buttons, forms and the game board.

- These parts and the players' panels import no compiled code but pydantic's core, and need no thread or process,
  because they also run in a browser under Pyodide. A test checks this.
- All controls are ipywidgets. Cards and cities are pictures with transparent buttons over them.
- `PanelTools` runs every callback, so errors, locking and double clicks are handled in one place.
"""

from .buttons import ButtonGroup, ButtonSpec
from .context import Context
from .panel import Panel, PanelSlot, SubpageSlot
from .rules_source import RulesSource
from .tools import ASSET, HIDDEN, PanelTools, is_hidden, request_focus, set_visible

__all__ = [
    "ASSET",
    "HIDDEN",
    "ButtonGroup",
    "ButtonSpec",
    "Context",
    "Panel",
    "PanelSlot",
    "PanelTools",
    "RulesSource",
    "SubpageSlot",
    "is_hidden",
    "request_focus",
    "set_visible",
]
