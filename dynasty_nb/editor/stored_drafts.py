"""The editor's unsaved changes. Each editor writes a file of its own, so that none destroys another's."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..engine.errors import DynastyError, error
from ..files.paths import error_source, file_stamp, list_files, other_language_folders, translate_os_error
from ..files.reading import check_format, read_json
from ..files.sheets import COLUMNS, Sheets
from ..files.writing import write_data
from ..workspace import Workspace
from ..workspace.edition_file import EditionFile

FORMAT = 1


class StoredDraft(NamedTuple):
    path: Path
    modified: datetime
    sheets: Sheets | DynastyError


def read_draft(path: Path) -> Sheets:
    with error_source(path):
        data = read_json(path)
        check_format(data, FORMAT)
        try:
            found = TypeAdapter(dict[str, list[dict[str, str | bool | int | float]]]).validate_python(
                data.get("sheets")
            )
        except ValidationError:
            found = {}
        if found.keys() != COLUMNS.keys() or len(found["about"]) != 1:
            raise error("draft_damaged")
    return dict(found)


def _path_key(box: Path) -> str:
    return hashlib.sha256(str(box).encode(errors="surrogateescape")).hexdigest()[:16]


def _list_by_date(folder: Path) -> list[tuple[Path, datetime]]:
    """The drafts of all boxes, the newest first."""
    found = []
    for path in list_files(folder, ".json"):
        with suppress(OSError):  # its own editor has just saved the box
            found.append((path, datetime.fromtimestamp(path.stat().st_mtime)))
    return sorted(found, key=itemgetter(1), reverse=True)


def list_drafts(folder: Path, boxes: Iterable[Path]) -> list[tuple[Path, datetime, Path | None]]:
    """The newest first, each with its time, and with its box if that is among `boxes`."""
    by_key = {_path_key(box): box for box in boxes}
    return [(path, written, by_key.get(path.name.partition("-")[0])) for path, written in _list_by_date(folder)]


class Drafts:
    """The drafts of one box: this editor's own, and those that others have left."""

    def __init__(self, workspace: Workspace, file: EditionFile) -> None:
        box = file.path
        self._keys = tuple(_path_key(each / box.name) for each in (box.parent, *other_language_folders(box.parent)))
        self._own_path = workspace.home / "drafts" / f"{self._keys[0]}-{secrets.token_hex(4)}.json"

    def save(self, sheets: Sheets) -> None:
        write_data(self._own_path, json.dumps({"format": FORMAT, "sheets": sheets}, ensure_ascii=False))

    def list_others(self) -> list[StoredDraft]:
        """The newest first."""
        found = []
        for path, written in _list_by_date(self._own_path.parent):
            if path.name.startswith(self._keys) and path != self._own_path:
                try:
                    sheets: Sheets | DynastyError = read_draft(path)
                except DynastyError as failure:
                    sheets = failure
                if file_stamp(path):  # or it has gone while it was being read
                    found.append(StoredDraft(path, written, sheets))
        return found

    def discard(self, draft: StoredDraft) -> None:
        try:
            draft.path.unlink(missing_ok=True)
        except OSError as failure:
            raise translate_os_error(failure, draft.path, "write") from None

    def discard_own(self) -> None:
        """For when the box itself holds all that the draft did."""
        with suppress(OSError):
            self._own_path.unlink()
