"""Keeps a copy of JupyterLite's files in a folder, from which the Files tab packs them and to which it adds."""

from __future__ import annotations

import base64
import json
import mimetypes
import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...files.paths import FileStamp, file_stamp
from .storage_sync import Exchange

Model = dict[str, Any]  # a file or a folder, as Jupyter's Contents API describes it


def _content_of(model: Model) -> bytes:
    content = model["content"]
    if not isinstance(content, str):
        return json.dumps(content, indent=1).encode()
    return base64.b64decode(content) if model["format"] == "base64" else content.encode(errors="replace")


def _describe_content(path: Path) -> Model:
    if path.is_dir():
        return {"type": "directory", "format": "json", "mimetype": "", "content": None, "size": 0}
    content = path.read_bytes()
    model = {"type": "file", "mimetype": mimetypes.guess_type(path)[0] or "text/plain", "size": len(content)}
    with suppress(ValueError):
        if path.suffix.lower() == ".ipynb":
            return model | {"type": "notebook", "format": "json", "content": json.loads(content)}
        return model | {"format": "text", "content": content.decode()}
    return model | {"format": "base64", "content": base64.b64encode(content).decode()}


class NotebookSync:
    """Synchronises the `folder`, in which files are only added or replaced. `exchange` is in notebook_store.js."""

    def __init__(self, folder: Path, exchange: Exchange) -> None:
        self._folder = folder
        self._exchange = exchange
        self._stamps: dict[Path, FileStamp] = {}  # of the files and folders, after the last sync
        self.is_working = True

    def _local_changes(self) -> list[Path]:
        return [path for path in self._folder.rglob("*") if file_stamp(path) != self._stamps.get(path)]

    def _to_model(self, path: Path) -> Model:
        modified = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="milliseconds")
        place = {"name": path.name, "path": path.relative_to(self._folder).as_posix()}
        return place | {"created": modified, "last_modified": modified, "writable": True} | _describe_content(path)

    def _write_local(self, model: Model) -> None:
        path = self._folder / model["path"].lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_content_of(model))
        modified = datetime.fromisoformat(model["last_modified"]).timestamp()
        os.utime(path, (modified, modified))

    async def sync(self, *, is_needed: bool) -> None:
        """Stores any local changes. It then loads the stored files, as it also does if the copy `is_needed`."""
        changes = self._local_changes()
        if not changes and not is_needed:
            return
        answer = await self._exchange(json.dumps([self._to_model(path) for path in changes]))
        self.is_working = isinstance(answer, str)
        if isinstance(answer, str):
            shutil.rmtree(self._folder, ignore_errors=True)
            for model in json.loads(answer):
                if model["type"] != "directory":
                    with suppress(ValueError):  # an upload to JupyterLite that is not finished
                        self._write_local(model)
            self._stamps = {path: file_stamp(path) for path in self._folder.rglob("*")}
