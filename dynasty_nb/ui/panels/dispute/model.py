"""The state of a dispute."""

from __future__ import annotations

from dataclasses import dataclass

from ....engine.rules import SWITCHES, PathLike


@dataclass
class DisputeModel:
    """The readings of one `switch`. Without its `story`, no position is shown until the user asks to try moves."""

    switch: str
    agreement: PathLike | None = None
    story: bool = True
    own_moves: list[list[str]] | None = None  # those tried under each reading; None while the example is shown


@dataclass
class DisputeListModel:
    switch: str = next(iter(SWITCHES))
    dispute: DisputeModel | None = None
