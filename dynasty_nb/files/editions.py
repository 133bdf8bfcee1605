"""Loads and saves editions, as TOML or as a workbook."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..engine import DynastyError, Edition, PathLike, error
from .edition_reader import EditionReader
from .paths import as_path, as_write_errors, error_source
from .reading import decode_text, parse_toml, read_bytes
from .vocabulary import DATA_DIR
from .writing import check_size, check_suffix

EDITION_SUFFIXES = (".toml", ".xlsx")
ZIP_SIGNATURE = b"PK"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(path: PathLike, content: bytes = b"") -> bool:
    """Whether a file is an Excel workbook, by its name or by its first bytes."""
    return as_path(path).suffix.lower() == ".xlsx" or content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE))


def edition_from_data(data: Mapping[str, object]) -> Edition:
    """The edition that plain data describes, as `Edition.to_data` gives it."""
    return EditionReader().read(data)


def _load_bundled(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA_DIR / name).read_text(encoding="utf-8"))


def default_edition() -> Edition:
    """Reads the bundled `edition.toml` anew. `Edition.default` caches the result."""
    return edition_from_data(_load_bundled("edition.toml"))


def long_edition() -> Edition:
    """The default edition with the steps of the bundled `long_game.toml` merged into its timeline by year."""
    data = Edition.default().to_data()
    more = _load_bundled("long_game.toml")
    return edition_from_data(data | {"timeline": sorted(data["timeline"] + more["timeline"], key=itemgetter("year"))})


def read_edition(path: Path, content: bytes | None = None) -> Edition:
    """The edition in a file, whose `content` may have been read already."""
    with error_source(path):
        content = read_bytes(path) if content is None else content
        return _parse_edition(content, is_workbook(path, content))


@lru_cache(maxsize=8)  # panels read their edition again for every click
def _parse_edition(content: bytes, workbook: bool) -> Edition:
    if content.startswith(OLD_EXCEL_SIGNATURE):
        raise error("old_excel")
    if workbook:
        from .workbook import read_workbook

        return read_workbook(content)
    return edition_from_data(parse_toml(decode_text(content)))


def _to_toml(edition: Edition) -> str:
    import tomlkit  # only now, as it is slow to import

    document = tomlkit.item(edition.to_data())
    for listed in (document["routes"], *document["deck"].values()):
        listed.multiline(True)
    return tomlkit.dumps(document)


@as_write_errors()
def serialize_edition(edition: Edition, path: Path) -> bytes:
    """The content to save an edition as, checked by reading it back. A workbook at `path` keeps its other sheets."""
    check_suffix(path, *EDITION_SUFFIXES)
    if is_workbook(path):
        from .workbook import write_workbook

        try:
            earlier = read_bytes(path)
        except DynastyError as failure:
            if failure.problems[0].id == "read_denied":
                raise  # it may hold sheets to keep
            earlier = None
        content = write_workbook(edition, earlier)
    else:
        content = _to_toml(edition).encode()
    check_size(path, content)
    read_edition(path, content)
    return content
