"""Tells editions, agreements and saves apart by what they hold."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from .edition_files import OLD_EXCEL_SIGNATURE, ZIP_SIGNATURE, is_workbook
from .errors import DynastyError
from .files import PathLike, decode, naming, parse_toml, read_bytes
from .words import known

_EDITION_KEYS = {"capital", "routes", "goods", "cities", "deck", "timeline", "battles"}
_SUFFIXES = {"edition": (".toml", ".xlsx"), "save": (".json",)}
MOST_FILES_LOOKED_AT = 50


def kind_of(path: PathLike) -> str:
    """One of "edition", "save" and "agreement"."""
    with naming(path):
        content = read_bytes(path)
        if is_workbook(path) or content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE)):
            return "edition"
        text = decode(content)
        if text.lstrip().startswith("{") or Path(path).suffix.lower() == ".json":
            return "save"
        return "edition" if _EDITION_KEYS & {known("key").find(key) for key in parse_toml(text)} else "agreement"


def files_of_kind(folder: Path, kind: str) -> list[Path]:
    """The folder's editions or saves, for a list to pick from. Excel's lock files start with a tilde."""
    found = []
    named = (path for path in sorted(folder.glob("[!~.]*")) if path.suffix.lower() in _SUFFIXES[kind])
    for path in list(named)[:MOST_FILES_LOOKED_AT]:
        with suppress(DynastyError):
            found += [path] if kind_of(path) == kind else []
    return found
