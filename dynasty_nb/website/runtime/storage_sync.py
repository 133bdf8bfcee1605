"""Synchronises a tab's in-memory files with the browser's storage, which all tabs share."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from ...engine import DynastyError
from ...files.paths import file_stamp
from ...files.website import Website
from ...files.writing import write_atomically
from ...workspace import Workspace, file_watcher
from ...workspace.backups import WRITE_LOG_NAME, replace_with_backup

# `exchange` in store.js, with JSON both ways. It gives None when the browser cannot store.
Exchange = Callable[[str], Awaitable[str | None]]


class StoredFile(TypedDict):
    """A file in the browser's storage, keyed by its path from the root. This is a stored format: do not change it."""

    checksum: str
    modified: float
    content: str  # in base64


class StorageSync:
    """Synchronises one tab. A club's bundled file is stored only once the visitor changes it, so it gets updates."""

    def __init__(self, site: Website, exchange: Exchange) -> None:
        self._root = site.root
        self._exchange = exchange
        self._workspace = Workspace(site.folder, site.home, site)
        bundled = site.bundled_files.items()
        self._bundled_files = {self._relative_name(site.folder / name): content for name, content in bundled}
        self._checksums: dict[str, str] = {}  # of the stored files, at the last sync
        self._stamps: dict[str, object] = {}  # of the local files, when they last matched the stored ones
        site.folder.mkdir(parents=True, exist_ok=True)
        for name in self._bundled_files:
            self._write_local(name, None)

    def _relative_name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _local_changes(self) -> dict[str, object]:
        """The stamp of each file that has changed since the last sync. A deleted file's stamp is empty."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self._root) for name in names)
        now = dict.fromkeys(self._stamps, ()) | {self._relative_name(path): file_stamp(path) for path in paths}
        return {name: stamp for name, stamp in now.items() if stamp != self._stamps.get(name, ())}

    def _serialize(self, name: str) -> StoredFile | None:
        path = self._root / name
        if not path.is_file() or (content := path.read_bytes()) == self._bundled_files.get(name):
            return None
        checksum = hashlib.sha256(content).hexdigest()
        encoded = base64.b64encode(content).decode()
        return {"checksum": checksum, "modified": path.stat().st_mtime, "content": encoded}

    def _record_checksum(self, name: str, stored: StoredFile | None) -> None:
        self._checksums.pop(name, None)
        self._checksums |= {name: stored["checksum"]} if stored else {}

    def _write_local(self, name: str, theirs: StoredFile | None) -> None:
        path = self._root / name
        if theirs:
            write_atomically(path, base64.b64decode(theirs["content"]))
            os.utime(path, (theirs["modified"], theirs["modified"]))
        elif name in self._bundled_files:
            write_atomically(path, self._bundled_files[name])
        else:
            path.unlink(missing_ok=True)
        self._stamps[name] = file_stamp(path)

    def _resolve_conflict(self, path: Path, theirs: bytes) -> None:
        """Handles a file that two tabs changed at once. Progress, puzzles and quiz results merge; else ours wins."""
        ours = path.read_bytes()
        progress = self._workspace.progress
        if path == progress.path:
            with suppress(DynastyError):
                solved = progress.solved()
                write_atomically(path, theirs)
                progress.mark_solved(solved)
                return
        if path == (puzzles := self._workspace.puzzle_progress).path:
            with suppress(DynastyError):
                record = puzzles.read()
                write_atomically(path, theirs)
                puzzles.add(record)
                return
        if path == (quiz := self._workspace.quiz_results).path:
            with suppress(DynastyError):
                attempts = quiz.attempts()
                write_atomically(path, theirs)
                for attempt in attempts:
                    quiz.save(attempt)
                return
        workspace = self._workspace
        no_backup = (workspace.preferences.path, workspace.recent_editions.path, workspace.home / WRITE_LOG_NAME)
        if theirs != ours and path not in no_backup:
            replace_with_backup(path, theirs, ours, write_atomically)

    async def sync(self) -> bool:
        """Stores local changes, loads other tabs' changes and notifies the panels. False if the storage fails."""
        while True:
            stamps = self._local_changes()
            offered = {name: self._serialize(name) for name in stamps}
            answer = await self._exchange(json.dumps({"known": self._checksums, "changes": offered}))
            if not isinstance(answer, str):
                return False
            remote: dict[str, StoredFile | None] = json.loads(answer)
            for name in offered.keys() - remote.keys():
                self._stamps[name] = stamps[name]
                self._record_checksum(name, offered[name])
            if not remote:
                return True
            self._apply_remote_changes(remote)

    def _apply_remote_changes(self, remote: dict[str, StoredFile | None]) -> None:
        """Applies other tabs' changes. An edit wins over a deletion, whichever tab made it."""
        changed_here = self._local_changes()
        for name, theirs in remote.items():
            self._record_checksum(name, theirs)
            if not changed_here.get(name):
                self._write_local(name, theirs)
            elif theirs:
                self._resolve_conflict(self._root / name, base64.b64decode(theirs["content"]))
        file_watcher.notify_listeners()
