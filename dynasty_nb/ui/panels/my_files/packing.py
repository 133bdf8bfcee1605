"""Gathers all of a user's files under the names that they have in an archive. These names are a stored format.

progress.json, puzzles.json                   the progress in the lessons and in the puzzles
quiz.json, preferences.json                   the records of those names
score.json, scores/NAME, score-boxes/NAME     the app's score, the others, and copies of the boxes that they use
refereed/NAME                                 the games that the referee has scored to their end
games/NAME                                    the autosaves
drafts/NUMBER/BOX.draft.json                  the editor's unsaved changes
files/PATH                                    the agreement, boxes and named saves; on a website, every other file too
notebooks/PATH                                the files of a website's JupyterLite
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ....files.paths import exists, file_stamp, list_files, read_raw_bytes
from ....referee.finished_games import finished_games_folder
from ....referee.score_editions import copies_to_carry
from ....referee.score_sheet import scores_folder
from ....workspace import Workspace
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.archive import ArchivedFile
from ...widgets import Context
from ..referee.app_score_sheet import app_score_sheet
from .import_export import exportable_drafts, exportable_files

NOTEBOOKS_FOLDER = "website-notebooks"  # on a computer; a subfolder, so that none replaces one of our own notebooks


def notebooks_folder(context: Context) -> Path | None:
    """Where a website's notebooks are. None in such a notebook itself, whose kernel has no copy of them."""
    if site := context.workspace.site:
        return None if context.in_notebook else site.notebooks
    return context.workspace.folder / NOTEBOOKS_FOLDER


def is_clubs_own(workspace: Workspace, path: Path) -> bool:
    """Whether the file is as a club has built it into its website, and so is not the visitor's work."""
    bundled = workspace.site.bundled_files if workspace.site and path.parent == workspace.folder else {}
    return path.name in bundled and exists(path) and read_raw_bytes(path) == bundled[path.name]


def _named_files(workspace: Workspace) -> Iterator[tuple[str, Path]]:
    """On a computer the folder may hold anything, so only the files that the panels list are taken."""
    if workspace.site:
        yield from ((file.name, file.path) for file in exportable_files(workspace.folder))
        return
    agreement = workspace.agreement(AGREEMENT_NAME)
    copies = agreement.existing_paths()
    for path in copies:
        if path == copies[0]:
            yield AGREEMENT_NAME, path
        elif read_raw_bytes(path) != read_raw_bytes(copies[0]):
            yield f"{path.parent.name}-{AGREEMENT_NAME}", path
    for files in (workspace.editions, workspace.other_agreements, workspace.saves):
        for label, path in files.by_label().items():
            yield f"{path.parent.name}/{path.name}".lstrip("./") if Path(label).is_absolute() else label, path


def paths_by_name(context: Context) -> Iterator[tuple[str, Path]]:
    """Each name in an archive, and its file here. A record's file may not exist."""
    workspace = context.workspace
    for record in (workspace.progress, workspace.puzzle_progress, workspace.quiz_results, workspace.preferences):
        yield record.path.name, record.path
    own_score = app_score_sheet(workspace).path
    for path in list_files(scores_folder(workspace), ".json"):
        yield "score.json" if path == own_score else f"scores/{path.name}", path
    yield from ((f"score-boxes/{name}", path) for name, path in copies_to_carry(workspace).items())
    yield from ((f"refereed/{path.name}", path) for path in list_files(finished_games_folder(workspace), ".json"))
    yield from ((f"games/{path.name}", path) for path in list_files(workspace.autosaves.folder, ".json"))
    yield from ((f"files/{name}", path) for name, path in _named_files(workspace) if not is_clubs_own(workspace, path))
    for number, (draft, _) in enumerate(exportable_drafts(workspace), 1):
        yield f"drafts/{number}/{draft.name}", draft.path
    if folder := notebooks_folder(context):
        yield from ((f"notebooks/{file.name}", file.path) for file in exportable_files(folder))


def gather_files(context: Context) -> dict[str, ArchivedFile]:
    """Every file of this user's, by its name in an archive."""
    files: dict[str, ArchivedFile] = {}
    for name, path in paths_by_name(context):
        while name in files:  # two boxes from outside the folder
            name = f"files/other/{name.removeprefix('files/')}"
        if stamp := file_stamp(path):
            files[name] = ArchivedFile(read_raw_bytes(path), stamp[0] / 1e9)
    return files
