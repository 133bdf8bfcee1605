"""Lists what a class has handed in, as a tree in which a zip file is a folder, and reads code without running it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...engine import DynastyError, error
from ...files.paths import exists, read_raw_bytes, translate_os_error
from ...files.reading import decode_text
from .archives import Unpacker

MARKS_FILE_STEM = "marks"  # the name of the files that marking writes
MAX_CODE_BYTES = 100_000_000  # a notebook has its pictures in it
# Mail, browsers and Notepad add an ending, and perhaps a number before it.
_CODE_NAME = re.compile(r"(?is)(?P<stem>.*)\.(?P<kind>ipynb|py)(?: ?\(\d+\))?(?:\.txt|\.json)*")
_LITTER = re.compile(
    rf"(?is)\.[_~].*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|(.*\.)?{MARKS_FILE_STEM}\.(.*\.)?(csv|html)"
)
_ENVIRONMENT_NAMES = {"venv", "site-packages", "node_modules"}
_ENVIRONMENT_FILES = {"pyvenv.cfg", "conda-meta"}


def normalise_filename(name: str) -> str:
    """macOS stores «й» as two code points, and an unpacked archive may have names that are not valid Unicode."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def is_script(file: Path) -> bool:
    """Whether a file of code is a `.py` file, and not a notebook."""
    found = _CODE_NAME.fullmatch(file.name)
    return found is not None and found["kind"].lower() == "py"


def _is_litter(name: str) -> bool:
    """What a system or an editor has added. A notebook may be called just ".ipynb"."""
    return bool(_LITTER.fullmatch(name)) or (name.startswith(".") and not _CODE_NAME.fullmatch(name))


def _is_excluded(name: str, contents: Collection[str]) -> bool:
    """Whether a folder is litter, or holds installed packages."""
    return _is_litter(name) or name.lower() in _ENVIRONMENT_NAMES or not _ENVIRONMENT_FILES.isdisjoint(contents)


def walk_own_files(folder: Path) -> Iterator[Path]:
    """The files in a pupil's folder, in order, without litter and installed packages."""
    for path in sorted(folder.iterdir()):
        if path.is_file() and not _is_litter(path.name):
            yield path
        elif path.is_dir() and not path.is_symlink() and not _is_excluded(path.name, [p.name for p in path.iterdir()]):
            yield from walk_own_files(path)


@dataclass
class Entry:
    """A file, or with `children` a folder or an archive. `problems` say what could not be listed or unpacked."""

    name: str
    path: Path
    children: list[Entry] | None = None
    problems: list[str] = field(default_factory=list)
    is_archive: bool = False

    @property
    def is_code(self) -> bool:
        """Whether it is a notebook or a script."""
        return self.children is None and _CODE_NAME.fullmatch(self.name) is not None

    @property
    def stem(self) -> str:
        """The name without its endings."""
        if self.children is None and (found := _CODE_NAME.fullmatch(self.name)):
            return found["stem"] or self.name
        return Path(self.name).stem if self.is_archive else self.name

    @property
    def has_work(self) -> bool:
        """Whether it is or holds code, or anything unreadable, which may be code."""
        return any(entry.is_code or entry.problems for _, entry in self.walk())

    def walk(self, path: str = "") -> Iterator[tuple[str, Entry]]:
        """Itself and all that it holds, each with its path below it."""
        yield path, self
        for child in self.children or ():
            yield from child.walk(f"{path}/{child.name}" if path else child.name)


def _natural_order(path: Path) -> list[str]:
    """So that "v10" comes after "v9", and "bot v2" after "bot"."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), part) for part in (path.stem.casefold(), path.name)]


class _Lister:
    def __init__(self, scratch: Path) -> None:
        self._unpacker = Unpacker(scratch, _is_excluded)

    def list_contents(self, path: Path, nesting: int, parents: frozenset[Path] = frozenset()) -> Entry:
        """Raises an error if this folder or archive cannot be read at all."""
        entry = Entry(normalise_filename(path.name), path, [], is_archive=not path.is_dir())
        if entry.is_archive:
            entry.path, entry.problems = self._unpacker.unpack(path, nesting)
            nesting += 1
        try:
            paths = sorted((each for each in entry.path.iterdir() if not _is_litter(each.name)), key=_natural_order)
        except OSError as failure:
            raise translate_os_error(failure, path, "read") from None
        is_loop = path.resolve() in parents
        if not (parents and (is_loop or path in self._unpacker.excluded or _is_excluded(path.name, _names(paths)))):
            entry.children = [self._make_entry(each, nesting, parents | {path.resolve()}) for each in paths]
        return entry

    def _make_entry(self, path: Path, nesting: int, parents: frozenset[Path]) -> Entry:
        name = normalise_filename(path.name)
        is_archive = path.suffix.lower() == ".zip"
        try:
            if path.is_dir() or (is_archive and path.is_file()):
                return self.list_contents(path, nesting, parents)
        except OSError as failure:
            return Entry(name, path, [], [str(translate_os_error(failure, path, "read"))])
        except DynastyError as failure:
            return Entry(name, path, [], [str(failure)], is_archive)
        return Entry(name, path)


def _names(paths: Collection[Path]) -> list[str]:
    return [path.name for path in paths]


def list_handed_in(path: Path, scratch: Path) -> Entry:
    """The tree of a folder or a zip file. Archives are unpacked into `scratch`. Litter is left out."""
    if not exists(path) or not (path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())):
        raise error("folder_expected", path=normalise_filename(str(path)))
    return _Lister(scratch).list_contents(path, 0)


def read_code_cells(file: Path) -> list[str]:
    """A script's text, or the source of each of a notebook's code cells."""
    if not exists(file) or not file.is_file():
        raise error("not_a_file", path=normalise_filename(file.name))
    if file.stat().st_size > MAX_CODE_BYTES:
        raise error("file_too_big", limit=MAX_CODE_BYTES // 1_000_000)
    content = decode_text(read_raw_bytes(file))
    if not content.strip():
        raise error("file_empty")
    if is_script(file):
        return [content]
    import nbformat  # only now, as it takes longer to import than all the rest of `from dynasty_nb import *`

    try:
        cells = nbformat.convert(nbformat.reader.reads(content), 4).cells  # type: ignore[no-untyped-call]
        return ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises whatever the damage leads to
        raise error("not_a_notebook") from None
