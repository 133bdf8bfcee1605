"""The folder for Dynasty's own records, and the lock with which processes take turns to change a file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import platformdirs

from ..engine.errors import error
from ..files.paths import real_path
from ..files.website import current_website

LOCK_TIMEOUT_SECONDS = 20


def home_folder() -> Path:
    """DYNASTY_HOME, or else one in the user's data folder."""
    if site := current_website():
        return site.home
    return real_path(os.environ.get("DYNASTY_HOME") or platformdirs.user_data_dir("dynasty-nb", appauthor=False))


@contextmanager
def lock_home(home: Path) -> Iterator[None]:
    """Hold it from reading a file until its new content is written. It may be nested.

    Panels take `changes.lock` before this one, so `changes.announce` inside it could deadlock.
    """
    with ExitStack() as held:
        if not current_website():  # a tab has its own copy of the files, which `Mirror` merges
            import filelock

            try:
                held.enter_context(filelock.FileLock(home / ".lock", timeout=LOCK_TIMEOUT_SECONDS, is_singleton=True))
            except filelock.Timeout:
                raise error("files_busy") from None
            except OSError:
                pass  # an unusable home must not prevent saving elsewhere, and a write into it reports the cause
        yield
