"""The state of a dispute."""

from __future__ import annotations

from dataclasses import dataclass

from ....engine import PathLike
from ....engine.rules import SWITCHES


@dataclass
class DisputeModel:
    """The state of a `DisputePanel`. Without the `story`, no position is shown until the user asks to try moves."""

    switch: str
    agreement: PathLike | None = None
    story: bool = True
    own_moves: list[list[str]] | None = None  # those tried under each reading; None while the example is shown


@dataclass
class DisputeListModel:
    """The chosen switch, and the state of its dispute."""

    switch: str = next(iter(SWITCHES))
    dispute: DisputeModel | None = None
