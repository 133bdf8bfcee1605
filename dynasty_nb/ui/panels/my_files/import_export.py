"""Files carried between computers: which there are to take along, and where one that is brought belongs."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ....editor.stored_drafts import Drafts, all_drafts, read_draft
from ....engine.errors import DynastyError, error
from ....files.agreements import read_agreement
from ....files.editions import is_workbook, read_edition
from ....files.file_kinds import kind_of
from ....files.paths import exists, files_in, naming, os_error, stamp_of
from ....files.reading import decode, read_bytes, read_json
from ....files.saves import read_game
from ....files.writing import write_atomically, write_data
from ....referee.score_sheet import read_sheet
from ....workspace import Workspace
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.autosaves import Autosaves
from ....workspace.backups import replace_keeping_a_copy
from ....workspace.edition_file import DEFAULT_BOX
from ....workspace.progress import Progress

DRAFT_ENDING = ".draft.json"  # after the name of its box, which a draft does not hold
_JSON_KINDS = {"solved": "progress", "sheets": "draft", "entries": "score", "moves": "save", "checksum": "save"}


class Carried(NamedTuple):
    """A file of ours, and the `name` under which it travels."""

    path: Path
    name: str


class Received(NamedTuple):
    """The `kind` of a file that was brought, the `name` that it goes by here, and the `backup` of one it replaced.

    A game or an agreement that needs rules written in a cell is of the kind "coded": only a notebook can open it.
    """

    kind: str
    name: str
    backup: Path | None = None


def drafts_to_carry(workspace: Workspace) -> list[tuple[Carried, datetime]]:
    """Each with the time of its last change, the newest first."""
    boxes = [workspace.locate(DEFAULT_BOX), *workspace.boxes.by_label().values()]
    boxes += filter(None, [workspace.last_box.read()])
    return [
        (Carried(path, (box.name if box else DEFAULT_BOX) + DRAFT_ENDING), written)
        for path, written, box in all_drafts(workspace.home / "drafts", boxes)
    ]


def everything_in(folder: Path) -> Iterator[Carried]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith("."):
            yield Carried(path, path.relative_to(folder).as_posix())


def receive(workspace: Workspace, name: str, content: bytes, score: Path) -> Received:
    """Tells the file's kind by what it holds, checks it, and puts it where the panels look. `score` is the referee's.

    Progress is added to what is here. Any other file that is in the way is kept as a backup.
    """
    name = Path(name.replace("\\", "/")).name.lstrip(".~") or "file"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            (brought := Path(scratch) / name).write_bytes(content)
            return _file_away(workspace, brought, score)
    except OSError as failure:
        raise os_error(failure, Path(name), "write") from None
    except DynastyError as failure:
        if Path(failure.source).name == name:
            failure.source = name
        raise


def _kind_brought(path: Path) -> str:
    with naming(path):
        if path.suffix.lower() not in (".json", ".toml", ".xlsx", ".txt", ""):
            raise error("not_ours")
        try:
            kind = kind_of(path)
        except DynastyError as failure:
            # Without a single setting, it is some other text rather than our file with a slip in it.
            if failure.problems[0].id == "toml_syntax" and "=" not in decode(read_bytes(path)):
                raise error("not_ours") from None
            raise
        if kind != "save":
            return kind
        data = read_json(path)
        if found := next((kind for key, kind in _JSON_KINDS.items() if key in data), None):
            return found
        raise error("not_ours")


def _file_away(workspace: Workspace, brought: Path, score: Path) -> Received:
    kind, content = _kind_brought(brought), read_bytes(brought)
    if kind == "progress":
        workspace.progress.mark_solved(Progress(brought).solved())
        return Received(kind, brought.name)
    if kind == "score":
        read_sheet(brought)
        return Received(kind, brought.name, put(score, content))
    if kind == "draft":
        box = workspace.locate(brought.name.removesuffix(DRAFT_ENDING))
        box = box if box in workspace.boxes.by_label().values() else workspace.locate(DEFAULT_BOX)
        Drafts(workspace, workspace.box_file(box)).keep(read_draft(brought))
        return Received(kind, box.name)
    if kind == "edition":
        read_edition(brought)
        path = _place_for(workspace, brought, ".xlsx" if is_workbook(brought, content) else ".toml")
        return Received(kind, path.name, put(path, content))
    try:
        (read_game if kind == "save" else read_agreement)(brought)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        path = _place_for(workspace, brought, ".json" if kind == "save" else ".toml")
        return Received("coded", path.name, put(path, content))
    if kind == "save":
        _add_game(workspace.autosaves, content)
        return Received(kind, brought.name)
    return Received(kind, AGREEMENT_NAME, _replace_agreement(workspace, content))


def _place_for(workspace: Workspace, brought: Path, ending: str) -> Path:
    """Under its own name if it can be, and never in the agreement's place."""
    name = brought.name if brought.suffix.lower() == ending else brought.stem.removesuffix(ending) + ending
    return workspace.locate(f"other-{name}" if name.lower() == AGREEMENT_NAME else name)


def _add_game(autosaves: Autosaves, content: bytes) -> None:
    """A game that is here already only becomes the latest."""
    twins = (path for path in files_in(autosaves.folder, ".json") if stamp_of(path) and path.read_bytes() == content)
    write_data(next(twins, autosaves.new().path), content)


def _replace_agreement(workspace: Workspace, content: bytes) -> Path | None:
    """In both languages' folders. Returns where the earlier one was kept."""
    agreement = workspace.agreement()
    backups = [put(path, content) for path in (agreement.path, *filter(exists, agreement.twins))]
    return next(filter(None, backups), None)


def put(path: Path, content: bytes) -> Path | None:
    """Returns where another file of that name was kept, if there was one."""
    if exists(path) and (earlier := path.read_bytes()) != content:
        return replace_keeping_a_copy(path, earlier, content, write_atomically)
    write_data(path, content)
    return None
