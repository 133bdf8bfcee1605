"""Whose work is in a folder, and the code in each file. Nothing here runs any of it."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import nbformat

from ...engine.errors import error
from ...engine.rules import PathLike
from ...files.paths import as_path, content_of, os_error
from ...files.reading import decode
from ...text import say

NOTEBOOK, SCRIPT = ".ipynb", ".py"
MARKS = "marks"  # the name of the files that marking writes
_NOBODYS_WORK = re.compile(rf"(?i)\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|{MARKS}\..*(csv|html)")
_ODD_NAME = re.compile(r"(?i)\(\d+\)$|\bcopy\d*\b|\bкопия\b|^untitled\d*$|^(09-dice|10-map|11-write)-[a-z-]+$")


class Pupil(NamedTuple):
    """Their `files`. If they have a folder of their own, that is their `home`."""

    files: Sequence[Path]
    home: Path | None = None


class Folder(NamedTuple):
    pupils: dict[str, Pupil]
    left_out: Sequence[str]  # what is neither a notebook nor a script

    def remarks(self) -> list[str]:
        odd = [name for name in self.pupils if _ODD_NAME.search(name)]
        listed = {"left_out": list(self.left_out), "odd_names": odd}
        return [say(f"exercise.{key}", names=names) for key, names in listed.items() if names]


def readable_name(name: str) -> str:
    """macOS hands over «й» in two parts, and an archive may leave bytes that are no letters at all."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _within(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _NOBODYS_WORK.fullmatch(name))
        yield from (Path(root, name) for name in sorted(files) if not _NOBODYS_WORK.fullmatch(name))


def _pupil_at(path: Path) -> Pupil | None:
    """Beside notebooks, scripts are taken for modules of theirs, and come last."""
    if not path.is_dir():
        return Pupil([path]) if path.suffix.lower() in (NOTEBOOK, SCRIPT) else None
    files = [file for ending in (NOTEBOOK, SCRIPT) for file in _within(path) if file.suffix.lower() == ending]
    return Pupil(files, path) if files else None


def read_folder(given: PathLike) -> Folder:
    """Each notebook or script in it is a pupil, and so is each folder of them."""
    folder = as_path(given).absolute()
    try:
        paths = sorted(path for path in folder.iterdir() if not _NOBODYS_WORK.fullmatch(path.name))
    except (FileNotFoundError, NotADirectoryError):
        raise error("folder_expected", path=readable_name(str(folder))) from None
    except OSError as failure:
        raise os_error(failure, folder, "read") from None
    found = {path: pupil for path in paths if (pupil := _pupil_at(path))}
    if not found:
        raise error("nothing_handed_in", path=readable_name(str(folder)))
    short = {path: readable_name(path.name if pupil.home else path.stem) for path, pupil in found.items()}
    uses, pupils = Counter(short.values()), dict[str, Pupil]()
    for path, pupil in found.items():
        name = short[path] if uses[short[path]] == 1 else readable_name(path.name)
        pupils[f"{name} ({len(pupils) + 1})" if name in pupils else name] = pupil
    pupils = dict(sorted(pupils.items(), key=lambda entry: entry[0].casefold().replace("ё", "е")))
    return Folder(pupils, [readable_name(path.name) for path in paths if path not in found])


def code_in(file: Path) -> list[str]:
    """A script's text, or that of each of a notebook's code cells. Outputs and metadata are not so much as read."""
    if not file.is_file():
        raise error("not_a_file", path=readable_name(file.name))
    content = decode(content_of(file))
    if not content.strip():
        raise error("file_empty")
    if file.suffix.lower() == SCRIPT:
        return [content]
    try:
        cells = nbformat.convert(nbformat.reader.reads(content), 4).cells  # type: ignore[no-untyped-call]
        return ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises whatever the damage leads to
        raise error("not_a_notebook") from None
