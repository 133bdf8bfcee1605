"""Exercises for a class: `check` marks an answer or a bot, `grade` marks a folder, and the rest draws the lessons."""

from __future__ import annotations

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from .checking import check
from .labels import word

if TYPE_CHECKING:
    from .gradebook import grade
    from .plots import plot_clash, plot_moscow_tree, plot_share, plot_shares

__all__ = ["check", "grade", "plot_clash", "plot_moscow_tree", "plot_share", "plot_shares", "word"]


def __getattr__(name: str) -> Any:
    # Each check of a pupil's code starts a process that imports this package, and these names take seconds to import.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(".gradebook" if name == "grade" else ".plots", __name__), name)


def __dir__() -> list[str]:
    return __all__
