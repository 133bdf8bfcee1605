"""Dynasty, the board game, for notebooks: play it, learn it, and change its rules."""

from __future__ import annotations

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from .engine import BANK, DynastyError, Edition, Game, IllegalMove, Position, Rules
from .engine.hooks import card, event, rule
from .text import use_language

if TYPE_CHECKING:
    from . import shelf
    from .lab.comparison import compare
    from .lab.diagnosis.report import diagnose
    from .lab.parameters.sweeps import sweep
    from .lab.parameters.tuning import tune
    from .lab.simulation import simulate
    from .lab.tournament import tournament
    from .playtesting.report import playtests
    from .server.rooms import host
    from .teach.rule_lookup import find_rule
    from .ui import play

__version__ = "0.2.0"

__all__ = [
    "BANK",
    "DynastyError",
    "Edition",
    "Game",
    "IllegalMove",
    "Position",
    "Rules",
    "card",
    "compare",
    "diagnose",
    "event",
    "find_rule",
    "host",
    "play",
    "playtests",
    "rule",
    "shelf",
    "simulate",
    "sweep",
    "tournament",
    "tune",
    "use_language",
]

# Most of these need pandas, matplotlib, ipywidgets or a stemmer, so they are imported on first use.
_LAZY = {
    "bots": "bots",
    "shelf": "shelf",
    "compare": "lab.comparison",
    "diagnose": "lab.diagnosis.report",
    "sweep": "lab.parameters.sweeps",
    "tune": "lab.parameters.tuning",
    "simulate": "lab.simulation",
    "tournament": "lab.tournament",
    "playtests": "playtesting.report",
    "find_rule": "teach.rule_lookup",
    "host": "server.rooms",
    "play": "ui",
    "ui": "ui",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _import_module(f"{__name__}.{_LAZY[name]}")
    return module if name == _LAZY[name] else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
