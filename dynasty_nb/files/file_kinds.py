"""Tells editions, agreements and saves apart by what they hold."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..engine import DynastyError
from .editions import is_workbook
from .paths import error_source
from .reading import decode_text, parse_toml, read_bytes, refuse_python_file
from .vocabulary import keyword_lookup

_EDITION_KEYS = {"capital", "routes", "goods", "cities", "deck", "timeline", "battles"}
MAX_FILES_SCANNED = 50


def detect_file_kind(path: Path) -> str:
    """One of "edition", "save" and "agreement"."""
    with error_source(path):
        refuse_python_file(path)
        content = read_bytes(path)
        if is_workbook(path, content):
            return "edition"
        text = decode_text(content)
        if text.lstrip().startswith("{") or path.suffix.lower() == ".json":
            return "save"
        is_edition = any(keyword_lookup("key").find(key) in _EDITION_KEYS for key in parse_toml(text))
        return "edition" if is_edition else "agreement"


def filter_by_kind(paths: Sequence[Path], kind: str) -> list[Path]:
    """The readable files among these that are of one kind: "edition", "save" or "agreement"."""
    found = []
    for path in paths[:MAX_FILES_SCANNED]:
        with suppress(DynastyError):
            if detect_file_kind(path) == kind:
                found.append(path)
    return found
