"""Loads and saves editions, as TOML or as a workbook."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..engine.rules import PathLike
from .edition_reader import EditionReader
from .paths import as_path, naming
from .reading import decode, parse_toml, read_bytes
from .vocabulary import DATA
from .writing import check_ending, check_size

ENDINGS = (".toml", ".xlsx")
ZIP_SIGNATURE = b"PK"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def _names_a_workbook(path: PathLike) -> bool:
    return as_path(path).suffix.lower() == ".xlsx"


def is_workbook(path: PathLike, content: bytes) -> bool:
    return _names_a_workbook(path) or content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE))


def read_data(data: Mapping[str, Any]) -> Edition:
    return EditionReader().read(data)


def _shipped(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


def default_edition() -> Edition:
    return read_data(_shipped("edition.toml"))


def long_edition() -> Edition:
    data, more = Edition.default().to_data(), _shipped("long_game.toml")
    return read_data(data | {"timeline": sorted(data["timeline"] + more["timeline"], key=itemgetter("year"))})


def read_edition(path: Path, content: bytes | None = None) -> Edition:
    """The edition in a file, whose `content` may have been read already."""
    with naming(path):
        content = read_bytes(path) if content is None else content
        return _parsed(content, is_workbook(path, content))


@lru_cache(maxsize=8)  # panels read their box afresh for every click
def _parsed(content: bytes, workbook: bool) -> Edition:
    if content.startswith(OLD_EXCEL_SIGNATURE):
        raise error("old_excel")
    if workbook:
        from .workbook import read_workbook

        return read_workbook(content)
    return read_data(parse_toml(decode(content)))


def _as_toml(edition: Edition) -> str:
    import tomlkit  # only now, as it is slow to import

    document = tomlkit.item(edition.to_data())
    for listed in (document["routes"], *document["deck"].values()):
        listed.multiline(True)
    return tomlkit.dumps(document)


def content_for(edition: Edition, path: Path) -> bytes:
    """What to write for an edition, checked to open again. A workbook at `path` keeps its owner's sheets."""
    check_ending(path, *ENDINGS)
    if _names_a_workbook(path):
        from .workbook import write_workbook

        try:
            earlier = read_bytes(path)
        except DynastyError as failure:
            if failure.problems[0].id == "read_denied":
                raise  # it may hold sheets to keep
            earlier = None
        content = write_workbook(edition, earlier)
    else:
        content = _as_toml(edition).encode()
    check_size(path, content)
    read_edition(path, content)
    return content
