"""Adds an archive's files to a workspace. Nothing is lost on either side, and doing it again changes nothing."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....engine import DynastyError, error
from ....files.agreements import read_rules_spec
from ....files.editions import EDITION_SUFFIXES, read_edition
from ....files.paths import error_source, exists, read_raw_bytes, real_path
from ....files.saves import SaveData, continues, read_save
from ....files.writing import write_atomically
from ....referee.finished_games import finished_games_folder, read_finished_game
from ....referee.score_editions import copies_folder, scores_using
from ....referee.score_sheet import read_score_sheet, scores_folder
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.archive import Archive, ArchivedFile
from ....workspace.backups import find_backup, keep_backup, replace_with_backup
from ....workspace.preferences import Preferences
from ....workspace.progress import Progress
from ....workspace.puzzle_progress import PuzzleProgress
from ....workspace.quiz_results import QuizResults
from ...widgets import Context
from ..referee.app_score_sheet import app_score_sheet
from .import_export import add_draft, as_temporary_file
from .packing import is_clubs_own, notebooks_folder, paths_by_name

# Any other file gets the ending ".txt", as Python would import a .py file that lay beside a notebook.
_DATA_SUFFIXES = {".toml", ".json", ".xlsx", ".csv", ".tsv", ".txt", ".md", ".png", ".jpg", ".jpeg", ".pdf"}
Reader = Callable[[Path], object]


@dataclass
class MergeReport:
    """What a merge did. `added` counts files by kind, and `notes` are messages of files.toml with their values.

    `boxes_in_use` are newer versions of boxes with which the referee keeps a score. They have not been written.
    """

    added: Counter[str] = field(default_factory=Counter)
    notes: list[tuple[str, dict[str, object]]] = field(default_factory=list)
    errors: list[DynastyError] = field(default_factory=list)
    boxes_in_use: dict[str, bytes] = field(default_factory=dict)


def _without_trust(content: bytes) -> bytes:
    """A notebook without what would run as it opens: outputs that are marked as trusted, and saved widgets."""
    try:
        notebook = json.loads(content)
        notebook["metadata"].pop("widgets", None)
        for cell in notebook["cells"]:
            cell.get("metadata", {}).pop("trusted", None)
        return json.dumps(notebook, indent=1, allow_nan=False).encode()
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise error("notebook_damaged") from None


def _has_content(path: Path, content: bytes) -> bool:
    if not exists(path):
        return False
    if path.suffix.lower() == ".ipynb":
        with suppress(DynastyError):
            return _without_trust(read_raw_bytes(path)) == _without_trust(content)
    return read_raw_bytes(path) == content


def _is_readable(name: str, content: bytes, read: Reader | None) -> bool:
    try:
        if read:
            with as_temporary_file(name, content) as incoming:
                read(incoming)
    except DynastyError:
        return False
    return True


def _set_time(path: Path, modified: float) -> None:
    with suppress(OSError):  # the time only orders the lists
        os.utime(path, (modified, modified))


class _Merge:
    def __init__(self, context: Context) -> None:
        self._workspace = workspace = context.workspace
        self._notebooks = notebooks_folder(context)
        self._own_paths = dict(paths_by_name(context))
        self._own_games = workspace.autosaves.recent()
        self._own_boxes = set(workspace.editions.by_label().values())
        self.report = MergeReport()

    def add(self, name: str, file: ArchivedFile) -> None:
        workspace = self._workspace
        if name in self._own_paths and _has_content(self._own_paths[name], file.content):
            return
        match name.split("/"):
            case ["progress.json" | "puzzles.json" | "quiz.json" | "preferences.json"]:
                self._merge_record(name, file.content)
            case ["score.json"]:
                self._place("score", app_score_sheet(workspace).path, file, read_score_sheet)
            case ["scores", file_name] if file_name.endswith(".json"):
                self._place("score", scores_folder(workspace) / file_name, file, read_score_sheet)
            case ["score-boxes", file_name] if file_name.lower().endswith(EDITION_SUFFIXES):
                self._place("score", copies_folder(workspace) / file_name, file, read_edition)
            case ["refereed", file_name] if file_name.endswith(".json"):
                self._place("refereed", finished_games_folder(workspace) / file_name, file, read_finished_game)
            case ["games", file_name] if file_name.endswith(".json"):
                self._add_game(file_name, file)
            case ["drafts", _, file_name]:
                with as_temporary_file(file_name, file.content) as incoming:
                    self.report.added["drafts"] += add_draft(workspace, incoming)[1]
            case ["files", file_name] if file_name.lower() == AGREEMENT_NAME:
                self._add_agreement(file)
            case ["files", *parts] if parts:
                self._add_named_file(Path(*parts), file)
            case ["notebooks", *parts] if parts:
                self._add_notebook(Path(*parts), file)
            case _:
                raise error("not_ours_in_archive")

    def _merge_record(self, name: str, content: bytes) -> None:
        """Solved steps, puzzles and quiz answers add up. A preference is taken only if none has been chosen here."""
        workspace = self._workspace
        with as_temporary_file(name, content) as incoming:
            if name == "progress.json":
                if steps := Progress(incoming).solved() - workspace.progress.solved():
                    workspace.progress.mark_solved(steps)
                    self.report.added["progress"] += 1
            elif name == "puzzles.json":
                self.report.added["puzzles"] += workspace.puzzle_progress.add(PuzzleProgress(incoming).read())
            elif name == "quiz.json":
                self.report.added["quiz"] += workspace.quiz_results.add_earlier(QuizResults(incoming).attempts())
            else:
                own = workspace.preferences.read()._asdict()
                theirs = Preferences(incoming).read()._asdict()
                if choices := {key: value for key, value in theirs.items() if value is not None and own[key] is None}:
                    workspace.preferences.update(**choices)
                    self.report.added["preferences"] += 1

    def _add_game(self, name: str, file: ArchivedFile) -> None:
        """Adds the game beside those that are here, unless it is one of them, perhaps played further."""
        autosaves = self._workspace.autosaves
        with suppress(DynastyError), as_temporary_file(name, file.content) as incoming:  # a damaged one is kept too
            save = read_save(incoming)
            if any(isinstance(own.save, SaveData) and continues(own.save, save) for own in self._own_games):
                return
        if any(own.is_damaged and _has_content(own.path, file.content) for own in self._own_games):
            return
        self._place("games", autosaves.create().path, file)

    def _add_agreement(self, file: ArchivedFile) -> None:
        agreement = self._workspace.agreement(AGREEMENT_NAME)
        for path in agreement.existing_paths() or [agreement.path]:
            self._place("agreement", path, file, read_rules_spec)

    def _safe_path(self, folder: Path, path: Path, content: bytes, suffixes: set[str]) -> Path:
        if not real_path((folder / path).parent).is_relative_to(real_path(folder)):
            raise error("archive_link")
        if path.suffix.lower() in suffixes or _has_content(folder / path, content):
            return path
        self.report.notes.append(("renamed", {"file": path.name}))
        return path.with_name(f"{path.name}.txt")

    def _add_named_file(self, name: Path, file: ArchivedFile) -> None:
        workspace = self._workspace
        name = self._safe_path(workspace.folder, name, file.content, _DATA_SUFFIXES)
        path = workspace.locate(f"./{name}")  # so that a "~" is not taken for the home folder
        is_box = path in self._own_boxes
        is_in_use = is_box and len(name.parts) == 1 and scores_using(workspace, path)
        if is_in_use and not _has_content(path, file.content) and self._replaces(path, file, read_edition):
            self.report.boxes_in_use[path.name] = file.content
            return
        self._place("files", path, file, read_edition if is_box else None)
        is_unlisted = len(name.parts) > 1 and not is_box and path.suffix.lower() in EDITION_SUFFIXES
        if is_unlisted and _is_readable(path.name, file.content, read_edition):
            workspace.recent_editions.add(path, is_last=False)

    def _add_notebook(self, name: Path, file: ArchivedFile) -> None:
        if self._notebooks is None:
            raise error("notebooks_out_of_reach")
        name = self._safe_path(self._notebooks, name, file.content, _DATA_SUFFIXES | {".ipynb"})
        if name.suffix.lower() == ".ipynb":
            file = file._replace(content=_without_trust(file.content))
        self._place("notebooks", self._notebooks / name, file)

    def _replaces(self, path: Path, file: ArchivedFile, read: Reader | None) -> bool:
        """Whether the archive's version is to be used and not the one here: it is newer, and can be read."""
        is_newer = is_clubs_own(self._workspace, path) or file.modified > path.stat().st_mtime
        return is_newer and _is_readable(path.name, file.content, read)

    def _place(self, kind: str, path: Path, file: ArchivedFile, read: Reader | None = None) -> None:
        """Writes a file. If there is another version of it here, the older of the two becomes a backup."""
        if _has_content(path, file.content):
            return
        if exists(path) and not self._replaces(path, file, read):
            if not exists(find_backup(path, file.content)):
                with keep_backup(path, file.content) as backup:
                    self._note_versions("kept_own", kind, path, backup)
            return
        if exists(path) and not is_clubs_own(self._workspace, path):
            backup = replace_with_backup(path, read_raw_bytes(path), file.content, write_atomically)
            self._note_versions("replaced_own", kind, path, backup)
        else:
            write_atomically(path, file.content)
        _set_time(path, file.modified)
        self.report.added[kind] += 1

    def _note_versions(self, outcome: str, kind: str, path: Path, backup: Path) -> None:
        if kind in ("score", "refereed"):  # their folders are not ones that the user knows
            self.report.notes.append((f"{outcome}_{kind}", {"backup": backup.name if self._workspace.site else backup}))
        else:
            self.report.notes.append((outcome, {"file": path.name, "backup": backup.name}))


def merge_archive(context: Context, archive: Archive) -> MergeReport:
    """Adds every file that it can. One that fails is reported, and holds up no other."""
    merge = _Merge(context)
    # A box comes before the drafts that look for it, and before the scores that would make it count as in use.
    # Otherwise the oldest comes first, so that the newest draft is still the newest.
    order = sorted(archive.files.items(), key=lambda item: (not item[0].startswith("files/"), item[1].modified))
    with context.workspace.lock():
        for name, file in order:
            try:
                with error_source(name):
                    merge.add(name, file)
            except DynastyError as failure:
                merge.report.errors.append(failure)
    if archive.missing:
        merge.report.notes.append(("missing", {"count": len(archive.missing), "file": archive.missing[0]}))
    return merge.report
