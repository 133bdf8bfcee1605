"""The state of the viewer for saved games."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ....engine import Extra, PathLike
from ..table.model import ViewerModel


@dataclass
class ReplayModel:
    """Shows the `viewer` given, or else the save in `path`, or else offers the autosaves."""

    viewer: ViewerModel | None = None
    path: PathLike | None = None
    extras: Sequence[Extra] = ()
    caption: str = ""  # above a viewer that was given
    typed_path: str = ""
    selected_path: Path | None = None  # by the user; if None, the latest game that is not a practice copy is shown
    shown_file: tuple[Path | None, object] = (None, None)  # the file in the viewer, and its stamp at that time
