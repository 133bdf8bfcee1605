"""Finds each pupil's files in a folder, and reads their code without running it."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine import PathLike, error
from ...files.paths import as_path, exists, read_raw_bytes, translate_os_error
from ...files.reading import decode_text
from ...text import say

NOTEBOOK_SUFFIX = ".ipynb"
SCRIPT_SUFFIX = ".py"
MARKS_FILE_STEM = "marks"  # the name of the files that marking writes
_IGNORED_NAME = re.compile(
    rf"(?i)\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|{MARKS_FILE_STEM}\..*(csv|html)"
)
_SUSPICIOUS_NAME = re.compile(r"(?i)\(\d+\)$|\bcopy\d*\b|\bкопия\b|^untitled\d*$|^(09-dice|10-map|11-write)-[a-z-]+$")


class Submission(NamedTuple):
    """One pupil's `files`, and their `folder` if they handed in a whole one."""

    files: Sequence[Path]
    folder: Path | None = None


class SubmissionFolder(NamedTuple):
    """What a class has handed in: the work by pupil's name, and the names of the entries that were `skipped`."""

    submissions: dict[str, Submission]
    skipped: Sequence[str]  # what is neither a notebook nor a script

    def remarks(self) -> list[str]:
        suspicious = [name for name in self.submissions if _SUSPICIOUS_NAME.search(name)]
        listed = {"left_out": list(self.skipped), "odd_names": suspicious}
        return [say(f"exercise.{key}", names=names) for key, names in listed.items() if names]


def normalise_filename(name: str) -> str:
    """macOS stores «й» as two code points, and an unpacked archive may have names that are not valid Unicode."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _walk_files(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _IGNORED_NAME.fullmatch(name))
        yield from (Path(root, name) for name in sorted(files) if not _IGNORED_NAME.fullmatch(name))


def _find_submission(path: Path) -> Submission | None:
    """Notebooks are listed before scripts, which are probably modules that the notebooks import."""
    suffixes = (NOTEBOOK_SUFFIX, SCRIPT_SUFFIX)
    if not path.is_dir():
        return Submission([path]) if path.suffix.lower() in suffixes else None
    files = [file for suffix in suffixes for file in _walk_files(path) if file.suffix.lower() == suffix]
    return Submission(files, path) if files else None


def read_submissions(given: PathLike) -> SubmissionFolder:
    """Each notebook or script in the folder is one pupil's work, and so is each subfolder of them."""
    folder = as_path(given).absolute()
    try:
        paths = sorted(path for path in folder.iterdir() if not _IGNORED_NAME.fullmatch(path.name))
    except (FileNotFoundError, NotADirectoryError):
        raise error("folder_expected", path=normalise_filename(str(folder))) from None
    except OSError as failure:
        raise translate_os_error(failure, folder, "read") from None
    found = {path: pupil for path in paths if (pupil := _find_submission(path))}
    if not found:
        raise error("nothing_handed_in", path=normalise_filename(str(folder)))
    short = {path: normalise_filename(path.name if pupil.folder else path.stem) for path, pupil in found.items()}
    uses = Counter(short.values())
    pupils = dict[str, Submission]()
    for path, pupil in found.items():
        name = short[path] if uses[short[path]] == 1 else normalise_filename(path.name)
        pupils[f"{name} ({len(pupils) + 1})" if name in pupils else name] = pupil
    pupils = dict(sorted(pupils.items(), key=lambda entry: entry[0].casefold().replace("ё", "е")))
    return SubmissionFolder(pupils, [normalise_filename(path.name) for path in paths if path not in found])


def read_code_cells(file: Path) -> list[str]:
    """A script's text, or the source of each of a notebook's code cells."""
    if not exists(file) or not file.is_file():
        raise error("not_a_file", path=normalise_filename(file.name))
    content = decode_text(read_raw_bytes(file))
    if not content.strip():
        raise error("file_empty")
    if file.suffix.lower() == SCRIPT_SUFFIX:
        return [content]
    import nbformat  # only now, as it takes longer to import than all the rest of `from dynasty_nb import *`

    try:
        cells = nbformat.convert(nbformat.reader.reads(content), 4).cells  # type: ignore[no-untyped-call]
        return ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises whatever the damage leads to
        raise error("not_a_notebook") from None
