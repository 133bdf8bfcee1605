"""Which scores use an edition file, and the copy with which they go on once that file has been deleted."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..engine import DynastyError
from ..files.editions import EDITION_SUFFIXES
from ..files.paths import exists, list_files, read_raw_bytes, real_path
from ..files.writing import write_data
from ..workspace import Workspace
from ..workspace.backups import is_backup
from .board import BoardState
from .score_sheet import ScoreEntry, read_score_sheet, scores_folder


def _read_sheets(workspace: Workspace) -> Iterator[tuple[list[ScoreEntry], list[ScoreEntry]]]:
    for path in list_files(scores_folder(workspace), ".json"):
        with suppress(DynastyError):  # the referee reports a damaged score
            if not is_backup(path):
                yield read_score_sheet(path)


def _all_entries(workspace: Workspace) -> list[ScoreEntry]:
    return [entry for done, undone in _read_sheets(workspace) for entry in (*done, *undone)]


def _keys_of_file(workspace: Workspace, path: Path, entries: list[ScoreEntry]) -> set[str]:
    listed = workspace.editions.by_label()
    keys = {entry.edition_key for entry in entries if not entry.edition_key.startswith("<")}  # such as "<full>"
    return {key for key in keys if real_path(listed.get(key) or workspace.locate(key)) == real_path(path)}


def copies_folder(workspace: Workspace) -> Path:
    """Where the copies of deleted editions are."""
    return workspace.home / "score-boxes"


def _copy_path(workspace: Workspace, key: str) -> Path:
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
    return copies_folder(workspace) / f"{digest}{Path(key).suffix}"


def scores_using(workspace: Workspace, path: Path) -> list[ScoreEntry]:
    """The latest entry of each score that has been begun with the edition in this file."""
    begun = [entries[-1] for entries, _ in _read_sheets(workspace) if entries[-1].score != BoardState()]
    keys = _keys_of_file(workspace, path, begun)
    return [entry for entry in begun if entry.edition_key in keys]


def keep_copy_for_scores(workspace: Workspace, path: Path) -> None:
    """Call it before deleting an edition file. It is copied if any score uses it, or would after Undo or Redo."""
    for key in _keys_of_file(workspace, path, _all_entries(workspace)):
        write_data(_copy_path(workspace, key), read_raw_bytes(path))


def copies_to_carry(workspace: Workspace) -> dict[str, Path]:
    """What the scores would need in `copies_folder` on another computer, by its name there.

    That is the copies kept here, and the listed editions that a score knows by a full path.
    """
    keys = {entry.edition_key for entry in _all_entries(workspace)}
    outside = (key for key in workspace.editions.by_label() if key in keys and Path(key).is_absolute())
    kept = {path.name: path for path in list_files(copies_folder(workspace), *EDITION_SUFFIXES)}
    return kept | {_copy_path(workspace, key).name: Path(key) for key in outside}


def copy_of_deleted(workspace: Workspace, key: str) -> Path | None:
    """The copy that was kept of the edition with this key, unless its own file is there again."""
    copy = _copy_path(workspace, key)
    is_needed = exists(copy) and key not in workspace.editions.by_label() and not exists(workspace.locate(key))
    return copy if is_needed else None
