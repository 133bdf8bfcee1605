"""Stores the editor's unsaved changes. Each open editor writes its own file, so none overwrites another's."""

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

from ..engine import DynastyError, error
from ..files.paths import error_source, file_stamp, list_files, other_language_folders
from ..files.reading import check_format, read_json
from ..files.sheets import COLUMNS, Sheets
from ..files.writing import delete_file, write_data
from ..workspace import Workspace
from ..workspace.edition_file import EditionFile

FORMAT = 1
_StoredSheets = dict[str, list[dict[str, str | bool | int | float]]]


class StoredDraft(NamedTuple):
    """A draft's file. `sheets` has the edition's rows by list, or the error if the file cannot be read."""

    path: Path
    modified: datetime
    sheets: Sheets | DynastyError


def read_draft(path: Path) -> Sheets:
    """The sheets in a draft's file."""
    with error_source(path):
        data = read_json(path)
        check_format(data, FORMAT)
        with suppress(ValidationError):
            sheets = TypeAdapter(_StoredSheets).validate_python(data.get("sheets"))
            if sheets.keys() == COLUMNS.keys() and len(sheets["about"]) == 1:
                return sheets
        raise error("draft_damaged")


def _path_key(edition_path: Path) -> str:
    return hashlib.sha256(str(edition_path).encode(errors="surrogateescape")).hexdigest()[:16]


def list_drafts(folder: Path, editions: Iterable[Path]) -> list[tuple[Path, datetime, Path | None]]:
    """Each draft's path and time, and its edition's file if that is among `editions`. The newest comes first."""
    by_key = {_path_key(edition): edition for edition in editions}
    found = []
    for path in list_files(folder, ".json"):
        with suppress(OSError):  # its editor has just deleted it, on saving the edition
            found.append((path, datetime.fromtimestamp(path.stat().st_mtime), by_key.get(path.stem.partition("-")[0])))
    return sorted(found, key=itemgetter(1), reverse=True)


class Drafts:
    """The drafts of one edition file: this editor's own, and those that other editors have left."""

    def __init__(self, workspace: Workspace, file: EditionFile) -> None:
        self._editions = [file.path, *(each / file.path.name for each in other_language_folders(file.path.parent))]
        self._own_path = workspace.home / "drafts" / f"{_path_key(file.path)}-{secrets.token_hex(4)}.json"

    def save(self, sheets: Sheets) -> None:
        """Writes this editor's draft."""
        write_data(self._own_path, json.dumps({"format": FORMAT, "sheets": sheets}, ensure_ascii=False))

    def list_others(self) -> list[StoredDraft]:
        """The drafts that other editors have left, the newest first."""
        found = []
        for path, written, edition in list_drafts(self._own_path.parent, self._editions):
            if edition and path != self._own_path:
                try:
                    sheets: Sheets | DynastyError = read_draft(path)
                except DynastyError as failure:
                    sheets = failure
                if file_stamp(path):  # it may have been deleted while it was being read
                    found.append(StoredDraft(path, written, sheets))
        return found

    def discard(self, draft: StoredDraft) -> None:
        """Deletes another editor's draft."""
        delete_file(draft.path)

    def discard_own(self) -> None:
        """Deletes this editor's draft. Call it once the edition's file has all the changes."""
        with suppress(DynastyError):
            delete_file(self._own_path)
