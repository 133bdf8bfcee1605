"""Loads and saves editions, as TOML or as a workbook."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import tomli_w

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..engine.rules import PathLike
from .edition_reader import EditionReader
from .paths import as_path, naming
from .reading import decode, parse_toml, read_bytes
from .vocabulary import DATA
from .writing import check_ending, check_size, write_data

ENDINGS = (".toml", ".xlsx")
ZIP_SIGNATURE = b"PK"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def _names_a_workbook(path: PathLike) -> bool:
    return as_path(path).suffix.lower() == ".xlsx"


def is_workbook(path: PathLike, content: bytes) -> bool:
    return _names_a_workbook(path) or content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE))


def read_data(data: Mapping[str, Any]) -> Edition:
    return EditionReader().read(data)


def default_edition() -> Edition:
    return read_edition(DATA / "edition.toml")


def long_edition() -> Edition:
    data, more = Edition.default().to_data(), parse_toml(decode(read_bytes(DATA / "long_game.toml")))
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
        content = tomli_w.dumps(edition.to_data()).encode()
    check_size(path, content)
    read_edition(path, content)
    return content


def write_edition(edition: Edition, path: Path) -> None:
    write_data(path, content_for(edition, path))


def has_additions(path: Path, content: bytes) -> bool:
    """Whether a file holds anything that we would not write for its edition: comments, notes, titles, other sheets."""
    edition = read_edition(path, content)
    if is_workbook(path, content):
        from .cells import cells_of
        from .workbook import write_workbook

        return cells_of(content) != cells_of(write_workbook(edition))
    return decode(content) != tomli_w.dumps(edition.to_data())
