"""Files carried between computers: which there are to take along, and where one that is brought belongs."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ....editor.stored_drafts import Drafts, list_drafts, read_draft
from ....engine.errors import DynastyError, error
from ....files.agreements import read_agreement
from ....files.editions import is_workbook, read_edition
from ....files.file_kinds import detect_file_kind
from ....files.paths import error_source, exists, file_stamp, list_files, translate_os_error
from ....files.reading import decode_text, read_bytes, read_json
from ....files.saves import read_game
from ....files.writing import write_atomically, write_data
from ....referee.score_sheet import read_score_sheet
from ....workspace import Workspace
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.autosaves import Autosaves
from ....workspace.backups import replace_with_backup
from ....workspace.edition_file import DEFAULT_EDITION_FILE
from ....workspace.progress import Progress

DRAFT_SUFFIX = ".draft.json"  # after the name of its box, which a draft does not hold
_JSON_KINDS = {"solved": "progress", "sheets": "draft", "entries": "score", "moves": "save", "checksum": "save"}


class ExportFile(NamedTuple):
    """A file of ours, and the `name` under which it travels."""

    path: Path
    name: str


class ImportResult(NamedTuple):
    """The `kind` of a file that was brought, the `name` that it goes by here, and the `backup` of one it replaced.

    A game or an agreement that needs rules written in a cell is of the kind "coded": only a notebook can open it.
    """

    kind: str
    name: str
    backup: Path | None = None


def exportable_drafts(workspace: Workspace) -> list[tuple[ExportFile, datetime]]:
    """Each with the time of its last change, the newest first."""
    boxes = [workspace.locate(DEFAULT_EDITION_FILE), *workspace.editions.by_label().values()]
    boxes += filter(None, [workspace.recent_editions.latest()])
    return [
        (ExportFile(path, (box.name if box else DEFAULT_EDITION_FILE) + DRAFT_SUFFIX), written)
        for path, written, box in list_drafts(workspace.home / "drafts", boxes)
    ]


def exportable_files(folder: Path) -> Iterator[ExportFile]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith("."):
            yield ExportFile(path, path.relative_to(folder).as_posix())


def import_file(workspace: Workspace, name: str, content: bytes, score: Path) -> ImportResult:
    """Tells the file's kind by what it holds, checks it, and puts it where the panels look. `score` is the referee's.

    Progress is added to what is here. Any other file that is in the way is kept as a backup.
    """
    name = Path(name.replace("\\", "/")).name.lstrip(".~") or "file"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            (incoming := Path(scratch) / name).write_bytes(content)
            return _store_imported(workspace, incoming, score)
    except OSError as failure:
        raise translate_os_error(failure, Path(name), "write") from None
    except DynastyError as failure:
        if Path(failure.source).name == name:
            failure.source = name
        raise


def _detect_import_kind(path: Path) -> str:
    with error_source(path):
        if path.suffix.lower() not in (".json", ".toml", ".xlsx", ".txt", ""):
            raise error("not_ours")
        try:
            kind = detect_file_kind(path)
        except DynastyError as failure:
            # Without a single setting, it is some other text rather than our file with a slip in it.
            if failure.problems[0].id == "toml_syntax" and "=" not in decode_text(read_bytes(path)):
                raise error("not_ours") from None
            raise
        if kind != "save":
            return kind
        data = read_json(path)
        if found := next((kind for key, kind in _JSON_KINDS.items() if key in data), None):
            return found
        raise error("not_ours")


def _store_imported(workspace: Workspace, incoming: Path, score: Path) -> ImportResult:
    kind = _detect_import_kind(incoming)
    content = read_bytes(incoming)
    if kind == "progress":
        workspace.progress.mark_solved(Progress(incoming).solved())
        return ImportResult(kind, incoming.name)
    if kind == "score":
        read_score_sheet(incoming)
        return ImportResult(kind, incoming.name, write_with_backup(score, content))
    if kind == "draft":
        box = workspace.locate(incoming.name.removesuffix(DRAFT_SUFFIX))
        box = box if box in workspace.editions.by_label().values() else workspace.locate(DEFAULT_EDITION_FILE)
        Drafts(workspace, workspace.edition_file(box)).save(read_draft(incoming))
        return ImportResult(kind, box.name)
    if kind == "edition":
        read_edition(incoming)
        path = _import_path(workspace, incoming, ".xlsx" if is_workbook(incoming, content) else ".toml")
        return ImportResult(kind, path.name, write_with_backup(path, content))
    try:
        (read_game if kind == "save" else read_agreement)(incoming)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        path = _import_path(workspace, incoming, ".json" if kind == "save" else ".toml")
        return ImportResult("coded", path.name, write_with_backup(path, content))
    if kind == "save":
        _add_game(workspace.autosaves, content)
        return ImportResult(kind, incoming.name)
    return ImportResult(kind, AGREEMENT_NAME, _replace_agreement(workspace, content))


def _import_path(workspace: Workspace, incoming: Path, ending: str) -> Path:
    """Under its own name if it can be, and never in the agreement's place."""
    name = incoming.name if incoming.suffix.lower() == ending else incoming.stem.removesuffix(ending) + ending
    return workspace.locate(f"other-{name}" if name.lower() == AGREEMENT_NAME else name)


def _add_game(autosaves: Autosaves, content: bytes) -> None:
    """A game that is here already only becomes the latest."""
    twins = (
        path for path in list_files(autosaves.folder, ".json") if file_stamp(path) and path.read_bytes() == content
    )
    write_data(next(twins, autosaves.create().path), content)


def _replace_agreement(workspace: Workspace, content: bytes) -> Path | None:
    """In both languages' folders. Returns where the earlier one was kept."""
    agreement = workspace.agreement()
    backups = [write_with_backup(path, content) for path in (agreement.path, *filter(exists, agreement.other_paths))]
    return next(filter(None, backups), None)


def write_with_backup(path: Path, content: bytes) -> Path | None:
    """Returns where another file of that name was kept, if there was one."""
    if exists(path) and (earlier := path.read_bytes()) != content:
        return replace_with_backup(path, earlier, content, write_atomically)
    write_data(path, content)
    return None
