"""Keeps each file's result in the home folder, so that marking can go on after it was stopped, or with late work."""

from __future__ import annotations

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ...engine import DynastyError
from ...files.paths import list_files, read_raw_bytes
from ...files.writing import to_bytes, write_data
from ...workspace.home import Home
from .results import FileResult

KEPT_SECONDS = 30 * 24 * 3600


class StoredResults:
    """A cache: whatever cannot be read or written is run again. A result is reused only under the same `version`."""

    def __init__(self, version: str) -> None:
        self._folder = Home.current().folder / "marking"
        self._version = version
        for path in list_files(self._folder, ".json"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink()

    def _path(self, fingerprint: str) -> Path:
        return self._folder / f"{hashlib.sha256(to_bytes(self._version + fingerprint)).hexdigest()}.json"

    def read(self, fingerprint: str) -> FileResult | None:
        """The last result of the file with this fingerprint, if there is one."""
        with suppress(DynastyError, ValidationError):
            return FileResult.model_validate_json(read_raw_bytes(self._path(fingerprint)))
        return None

    def write(self, fingerprint: str, result: FileResult) -> None:
        """Replaces it."""
        with suppress(DynastyError, ValueError):
            write_data(self._path(fingerprint), result.model_dump_json())
