"""The notebooks that come with the package, and a user's copies of them, which an upgrade must keep up to date."""

from __future__ import annotations

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..files.paths import content_of, exists
from ..files.writing import write_atomically
from ..workspace.backups import replace_keeping_a_copy

PACKAGE = Path(__file__).parent.parent
RELEASE = "dynasty_release"  # in a notebook's metadata: its fingerprint as it was released
# "earlier" has the fingerprints of releases that kept none in their metadata; "stored" has today's digests.
RECORD = Path(__file__).parent / "data" / "notebooks.json"
Notebook = Mapping[str, Any]


class Update(NamedTuple):
    """Where the `current` version of a notebook is. If anything is worth telling, `kept` is the user's earlier file."""

    current: Path
    done: Literal["", "replaced", "put_beside"] = ""
    kept: Path | None = None


def shipped_notebooks() -> Path:
    """Inside the package when it is installed from a wheel; beside it in a checkout."""
    return PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


@cache
def record() -> dict[str, list[str]]:
    return dict(json.loads(RECORD.read_text(encoding="utf-8")))


def _hashed(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def fingerprint(notebook: Notebook) -> str:
    """Of the cells' sources alone. An empty cell, which Shift+Enter leaves at the end, is no edit."""
    sources = ((cell["cell_type"], "".join(cell["source"]).strip()) for cell in notebook["cells"])
    return _hashed([(kind, source) for kind, source in sources if source])


def digest(notebook: Notebook) -> str:
    """Of the sources and the outputs, in a notebook as nbformat reads it."""
    return _hashed([(cell["source"], cell.get("outputs")) for cell in notebook["cells"]])


def _fingerprints(content: bytes) -> tuple[str, str]:
    """A notebook's as it is, and as it was released. Both are empty for a file that is no notebook."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        notebook = json.loads(content)
        return fingerprint(notebook), str(notebook.get("metadata", {}).get(RELEASE, ""))
    return "", ""


def _names_for(copy: Path) -> Iterator[Path]:
    yield copy
    yield copy.with_stem(f"{copy.stem}.new")
    yield from (copy.with_stem(f"{copy.stem}.new-{number}") for number in itertools.count(2))


def update(copy: Path, content: bytes) -> Update:
    """An earlier release is replaced, with a backup. If the user has edited it, the new one is put beside it."""
    wanted, _ = _fingerprints(content)
    for path in _names_for(copy):
        if not exists(path):
            write_atomically(path, content)
            return Update(path) if path == copy else Update(path, "put_beside", copy)
        held = content_of(path)
        now, released = _fingerprints(held)
        if held == content or (wanted and wanted in (now, released)):
            return Update(path)
        if now and (now == released or now in record()["earlier"]):
            return Update(path, "replaced", replace_keeping_a_copy(path, held, content, write_atomically))
    raise AssertionError("the names never run out")
