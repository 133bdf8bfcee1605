"""Loads and saves editions, as TOML or as a workbook."""

from __future__ import annotations

import tomli_w

from .edition import Edition
from .errors import error
from .files import PathLike, as_path, decode, naming, parse_toml, read_bytes, write_atomically

ZIP_SIGNATURE = b"PK"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(path: PathLike) -> bool:
    return as_path(path).suffix.lower() == ".xlsx"


def load_edition(path: PathLike) -> Edition:
    with naming(path):
        content = read_bytes(path)
        if content.startswith(OLD_EXCEL_SIGNATURE):
            raise error("old_excel")
        if is_workbook(path) or content.startswith(ZIP_SIGNATURE):
            from .workbook import read_workbook

            return read_workbook(content)
        return Edition.from_data(parse_toml(decode(content)))


def save_edition(edition: Edition, path: PathLike) -> None:
    if is_workbook(path):
        from .workbook import write_workbook

        write_atomically(path, write_workbook(edition))
    else:
        write_atomically(path, tomli_w.dumps(edition.to_data()))
