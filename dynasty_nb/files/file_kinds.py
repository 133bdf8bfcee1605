"""Tells editions, agreements and saves apart by what they hold."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..engine.errors import DynastyError
from .editions import is_workbook
from .paths import naming
from .reading import decode, parse_toml, read_bytes
from .vocabulary import known

_EDITION_KEYS = {"capital", "routes", "goods", "cities", "deck", "timeline", "battles"}
MOST_FILES_LOOKED_AT = 50


def kind_of(path: Path) -> str:
    """One of "edition", "save" and "agreement"."""
    with naming(path):
        content = read_bytes(path)
        if is_workbook(path, content):
            return "edition"
        text = decode(content)
        if text.lstrip().startswith("{") or path.suffix.lower() == ".json":
            return "save"
        return "edition" if _EDITION_KEYS & {known("key").find(key) for key in parse_toml(text)} else "agreement"


def of_kind(paths: Sequence[Path], kind: str) -> list[Path]:
    """Those of one kind, for a list to pick from."""
    found = []
    for path in paths[:MOST_FILES_LOOKED_AT]:
        with suppress(DynastyError):
            found += [path] if kind_of(path) == kind else []
    return found
