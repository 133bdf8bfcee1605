"""Moves a user's files between computers: lists those to download, and stores an uploaded one where it belongs."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ....editor.stored_drafts import Drafts, list_drafts, read_draft
from ....engine import DynastyError, Edition, error
from ....files.agreements import read_agreement
from ....files.editions import is_workbook, read_edition
from ....files.file_kinds import detect_file_kind
from ....files.paths import error_source, exists, file_stamp, list_files, read_raw_bytes, translate_os_error
from ....files.reading import decode_text, read_bytes, read_json, refuse_python_file
from ....files.saves import SaveData, continues, read_game, read_save
from ....files.writing import write_atomically, write_data
from ....referee.finished_games import ID_KEY, finished_game_path, read_finished_game
from ....referee.score_sheet import find_finished_games, read_score_sheet
from ....workspace import Workspace
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.autosaves import Autosaves
from ....workspace.backups import replace_with_backup
from ....workspace.edition_file import DEFAULT_EDITION_FILE
from ....workspace.progress import Progress
from ....workspace.puzzle_progress import PuzzleProgress

DRAFT_SUFFIX = ".draft.json"  # follows the edition's file name, which the draft itself does not record
_JSON_KINDS = {
    "solved": "progress",
    "solved_puzzles": "puzzles",
    "sheets": "draft",
    "entries": "score",
    ID_KEY: "refereed",
    "moves": "save",
    "checksum": "save",
    "archive": "archive",
}


class ExportFile(NamedTuple):
    """A user's file, and the `name` under which it is downloaded."""

    path: Path
    name: str


class ImportResult(NamedTuple):
    """An uploaded file's `kind`, which selects its message, its `name`, and the `backup` of a file that it replaced.

    A game or an agreement that needs rules written in a cell is of the kind "coded": only a notebook can open it.
    """

    kind: str
    name: str
    backup: Path | None = None


def exportable_drafts(workspace: Workspace) -> list[tuple[ExportFile, datetime]]:
    """The editor's drafts, each with the time of its last change, the newest first."""
    editions = [workspace.locate(DEFAULT_EDITION_FILE), *workspace.editions.by_label().values()]
    editions += filter(None, [workspace.recent_editions.latest()])
    return [
        (ExportFile(path, (edition.name if edition else DEFAULT_EDITION_FILE) + DRAFT_SUFFIX), written)
        for path, written, edition in list_drafts(workspace.home / "drafts", editions)
    ]


def exportable_files(folder: Path) -> Iterator[ExportFile]:
    """Every file under the folder that is not hidden."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in name.parts):
            yield ExportFile(path, name.as_posix())


@contextmanager
def as_temporary_file(name: str, content: bytes) -> Iterator[Path]:
    """An upload as a file. Errors name it without its temporary folder."""
    name = Path(name.replace("\\", "/")).name.lstrip(".~") or "file"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            (incoming := Path(scratch) / name).write_bytes(content)
            yield incoming
    except OSError as failure:
        raise translate_os_error(failure, Path(name), "write") from None
    except DynastyError as failure:
        if Path(failure.source).name == name:
            failure.source = name
        raise


def import_file(workspace: Workspace, name: str, content: bytes, score: Path) -> ImportResult:
    """Detects a file's kind from its content, checks it, and stores it where the panels look for it.

    `score` is the path of the referee's score. Progress is merged; any other file that is replaced gets a backup.
    """
    with as_temporary_file(name, content) as incoming:
        return _store_imported(workspace, incoming, score)


def find_replaced_edition(workspace: Workspace, name: str, content: bytes) -> tuple[Path, Edition] | None:
    """If importing this would write an edition file, that file and its new edition. `import_file` reports errors."""
    with suppress(DynastyError), as_temporary_file(name, content) as incoming:
        path = _edition_path(workspace, incoming, content)
        is_same = exists(path) and read_raw_bytes(path) == content
        if not is_same and _detect_import_kind(incoming) == "edition":
            return path, read_edition(incoming)
    return None


def check_is_edition(name: str, content: bytes) -> None:
    """Refuses an upload that is not meant as an edition. Its mistakes, if it is one, are left for reading it."""
    with as_temporary_file(name, content) as incoming, error_source(incoming):
        try:
            if _detect_import_kind(incoming) == "edition":
                return
        except DynastyError as failure:
            if failure.problems[0].id not in ("not_ours", "json_syntax", "python_not_run"):
                raise
        raise error("not_a_box")


def _edition_path(workspace: Workspace, incoming: Path, content: bytes) -> Path:
    return _import_path(workspace, incoming, ".xlsx" if is_workbook(incoming, content) else ".toml")


def _detect_import_kind(path: Path) -> str:
    with error_source(path):
        refuse_python_file(path)
        if path.suffix.lower() not in (".json", ".toml", ".xlsx", ".txt", ""):
            raise error("not_ours")
        try:
            kind = detect_file_kind(path)
        except DynastyError as failure:
            # Without a single setting, it is unrelated text and not our file with a typo.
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
    if kind == "puzzles":
        workspace.puzzle_progress.add(PuzzleProgress(incoming).read())
        return ImportResult(kind, incoming.name)
    if kind == "score":
        for game in find_finished_games(read_score_sheet(incoming)[0]):
            if not exists(path := finished_game_path(workspace, game.id)):
                write_data(path, game.to_bytes())
        return ImportResult(kind, incoming.name, write_with_backup(score, content))
    if kind == "refereed":
        game = read_finished_game(incoming)
        backup = write_with_backup(finished_game_path(workspace, game.id), game.to_bytes())
        return ImportResult(kind, incoming.name, backup)
    if kind == "draft":
        return ImportResult(kind, add_draft(workspace, incoming)[0].name)
    if kind == "archive":
        raise error("archive_unpacked")
    if kind == "edition":
        read_edition(incoming)
        path = _edition_path(workspace, incoming, content)
        return ImportResult(kind, path.name, write_with_backup(path, content))
    try:
        (read_game if kind == "save" else read_agreement)(incoming, workspace.extras)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        path = _import_path(workspace, incoming, ".json" if kind == "save" else ".toml")
        return ImportResult("coded", path.name, write_with_backup(path, content))
    if kind == "agreement":
        kind = "agreement_over_variant" if workspace.agreement().variant else kind
        return ImportResult(kind, incoming.name, _replace_agreement(workspace, content))
    if _is_played_further(workspace.autosaves, read_save(incoming)):
        return ImportResult("earlier_save", incoming.name)
    _add_game(workspace.autosaves, content)
    return ImportResult(kind, incoming.name)


def add_draft(workspace: Workspace, incoming: Path) -> tuple[Path, bool]:
    """Stores a draft for the edition in its name. Returns that edition's file, and whether the draft was new here."""
    name = incoming.name.removesuffix(DRAFT_SUFFIX)
    namesakes = (path for path in workspace.editions.by_label().values() if path.name == name)
    edition = next(namesakes, workspace.locate(DEFAULT_EDITION_FILE))
    drafts = Drafts(workspace, workspace.edition_file(edition))
    sheets = read_draft(incoming)
    if is_new := all(other.sheets != sheets for other in drafts.list_others()):
        drafts.save(sheets)
    return edition, is_new


def _import_path(workspace: Workspace, incoming: Path, ending: str) -> Path:
    """Where to store the file: under its own name with this ending, unless that is the agreement's name."""
    name = incoming.name if incoming.suffix.lower() == ending else incoming.stem.removesuffix(ending) + ending
    return workspace.locate(f"other-{name}" if name.lower() == AGREEMENT_NAME else name)


def _is_played_further(autosaves: Autosaves, save: SaveData) -> bool:
    own_saves = (own.save for own in autosaves.recent() if isinstance(own.save, SaveData))
    return any(continues(own, save) and len(own.moves) > len(save.moves) for own in own_saves)


def _add_game(autosaves: Autosaves, content: bytes) -> None:
    """Adds an autosave. If an identical one exists, it is rewritten, which makes it the latest."""
    paths = list_files(autosaves.folder, ".json")
    copies = (path for path in paths if file_stamp(path) and read_raw_bytes(path) == content)
    write_data(next(copies, autosaves.create().path), content)


def _replace_agreement(workspace: Workspace, content: bytes) -> Path | None:
    """Replaces the agreement in both languages' folders, and returns the path of the backup."""
    agreement = workspace.agreement()
    backups = [write_with_backup(path, content) for path in (agreement.path, *filter(exists, agreement.other_paths))]
    return next(filter(None, backups), None)


def write_with_backup(path: Path, content: bytes) -> Path | None:
    """Writes the file. If that replaces different content, it returns the path of the backup."""
    if exists(path) and (earlier := read_raw_bytes(path)) != content:
        return replace_with_backup(path, earlier, content, write_atomically)
    write_data(path, content)
    return None
