"""Copies of files that were replaced, kept beside them: my-box.backup-1.toml."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from pathlib import Path

from ...engine.errors import DynastyError
from ..paths import exists
from ..writing import write_data


def is_backup(path: Path) -> bool:
    return re.search(r"\.backup-\d+$", path.stem) is not None


def replace_keeping_a_copy(
    path: Path, earlier: bytes, content: bytes, write: Callable[[Path, bytes], None] = write_data
) -> Path:
    """Returns where the `earlier` content was put."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in itertools.count(1))
    write(backup := next(name for name in names if not exists(name)), earlier)
    try:
        write(path, content)
    except DynastyError:
        backup.unlink()
        raise
    return backup
