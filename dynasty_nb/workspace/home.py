"""The folder for Dynasty's own records, its lock, and the base class of the JSON records that are kept there."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

import platformdirs
from pydantic import BaseModel, ValidationError

from ..engine import PathLike, error
from ..files.paths import as_path, error_source, exists, file_stamp, real_path
from ..files.reading import check_format, read_json
from ..files.website import Website, current_website
from ..files.writing import check_writable, write_data

LOCK_TIMEOUT_SECONDS = 20
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Home:
    """One user's `folder` of records. `site` is set if the user's files are kept by a browser."""

    folder: Path
    site: Website | None = field(default=None, compare=False)

    @staticmethod
    def current() -> Home:
        """The home of whoever runs this process: the website's, DYNASTY_HOME, or one in the user's data folder."""
        if site := current_website():
            return Home(site.home, site)
        folder = os.environ.get("DYNASTY_HOME") or platformdirs.user_data_dir("dynasty-nb", appauthor=False)
        return Home(real_path(folder))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keeps other threads and processes out between reading a file and rewriting it. It may be nested.

        Panels take `file_watcher.lock` before this one, so do not call `notify_listeners` while holding it.
        """
        with ExitStack() as held:
            if not self.site:  # each browser tab has its own copy of the files, which `StorageSync` merges
                import filelock

                try:
                    lock = filelock.FileLock(self.folder / ".lock", timeout=LOCK_TIMEOUT_SECONDS, is_singleton=True)
                    held.enter_context(lock)
                except filelock.Timeout:
                    raise error("files_busy") from None
                except OSError:
                    pass  # an unusable home must not prevent saving elsewhere, and a write into it reports the cause
            yield

    def check_writable(self, path: PathLike) -> None:
        """Refuses a folder, a read-only file, and on a website any place that the browser would not keep."""
        if self.site and not (file := real_path(path)).is_relative_to(self.site.root):
            raise error("not_kept_by_browser", path=as_path(path), name=file.name)
        check_writable(path)


@dataclass(frozen=True)
class HomeRecord:
    """A small JSON file in a home folder, with a format number."""

    FORMAT: ClassVar[int] = 1
    path: Path
    site: Website | None = field(default=None, compare=False, kw_only=True)

    def stamp(self) -> object:
        """A value that changes whenever the file does."""
        return file_stamp(self.path)

    @property
    def _home(self) -> Home:
        return Home(self.path.parent, self.site)

    def _read(self, model: type[Model], error_id: str) -> Model | None:
        """The file's data, or None if there is no file. Raises the error `error_id` if the data is not a `model`."""
        if not exists(self.path):
            return None
        with error_source(self.path):
            check_format(data := read_json(self.path), self.FORMAT)
            data.pop("format", None)
            try:
                return model.model_validate(data)
            except ValidationError:
                raise error(error_id) from None

    def _write_private_data(self, data: Mapping[str, object]) -> None:
        """Makes the file's folder so that other users cannot read it, as it has secrets or names."""
        with suppress(OSError):  # the write reports it
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._write_data(data)

    def _write_data(self, data: Mapping[str, object]) -> None:
        write_data(self.path, json.dumps({"format": self.FORMAT, **data}, indent=1))
