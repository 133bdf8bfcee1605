"""Upgrades a user's copies of the bundled notebooks, without losing the user's edits."""

from __future__ import annotations

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..files.paths import as_write_errors, exists, read_raw_bytes
from ..files.writing import write_atomically
from ..workspace.backups import replace_with_backup

PACKAGE_DIR = Path(__file__).parent.parent
RELEASE_KEY = "dynasty_release"  # in a notebook's metadata: its fingerprint as it was released
# "earlier" has the fingerprints of releases that kept none in their metadata; "stored" has today's digests.
HASHES_PATH = Path(__file__).parent / "data" / "notebooks.json"
Notebook = Mapping[str, Any]


class UpgradeResult(NamedTuple):
    """The path of the `current` version, the `action` taken, and the path of the user's `previous` file, if any."""

    current: Path
    action: Literal["", "replaced", "put_beside"] = ""
    previous: Path | None = None


def bundled_notebooks_dir() -> Path:
    """Inside the package when it is installed from a wheel; beside it in a checkout."""
    return PACKAGE_DIR / "notebooks" if (PACKAGE_DIR / "notebooks").is_dir() else PACKAGE_DIR.parent / "notebooks"


@cache
def known_hashes() -> dict[str, list[str]]:
    """The hashes of bundled notebooks: fingerprints of "earlier" releases, and digests of those "stored" today."""
    return dict(json.loads(HASHES_PATH.read_text(encoding="utf-8")))


def _hash_json(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def source_fingerprint(notebook: Notebook) -> str:
    """A hash of the cells' sources. Empty cells are ignored, as Shift+Enter adds one at the end."""
    sources = ((cell["cell_type"], "".join(cell["source"]).strip()) for cell in notebook["cells"])
    return _hash_json([(kind, source) for kind, source in sources if source])


def content_digest(notebook: Notebook) -> str:
    """A hash of the sources and outputs of a notebook that nbformat has read."""
    return _hash_json([(cell["source"], cell.get("outputs")) for cell in notebook["cells"]])


def _fingerprints(content: bytes) -> tuple[str, str]:
    """A notebook's present fingerprint, and the one it was released with. Both are empty if it is not a notebook."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        notebook = json.loads(content)
        return source_fingerprint(notebook), str(notebook.get("metadata", {}).get(RELEASE_KEY, ""))
    return "", ""


def _candidate_paths(copy: Path) -> Iterator[Path]:
    yield copy
    yield copy.with_stem(f"{copy.stem}.new")
    yield from (copy.with_stem(f"{copy.stem}.new-{number}") for number in itertools.count(2))


@as_write_errors()
def upgrade_notebook(copy: Path, content: bytes) -> UpgradeResult:
    """An earlier release is replaced, with a backup. If the user has edited it, the new one is put beside it."""
    wanted, _ = _fingerprints(content)
    for path in _candidate_paths(copy):
        if not exists(path):
            write_atomically(path, content)
            return UpgradeResult(path) if path == copy else UpgradeResult(path, "put_beside", copy)
        existing = read_raw_bytes(path)
        now, released = _fingerprints(existing)
        if existing == content or (wanted and wanted in (now, released)):
            return UpgradeResult(path)
        if now and (now == released or now in known_hashes()["earlier"]):
            return UpgradeResult(path, "replaced", replace_with_backup(path, existing, content, write_atomically))
    raise AssertionError("the names never run out")
