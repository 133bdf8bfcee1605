"""Keeps a tab's files, which lie in its memory, in step with the browser's storage, which all tabs share."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from ...engine.errors import DynastyError
from ...files.paths import stamp_of
from ...files.website import Website
from ...files.writing import write_atomically
from ...workspace import Workspace, file_watcher
from ...workspace.backups import WRITTEN, replace_keeping_a_copy

# `exchange` in store.js, with JSON both ways. It gives None when the browser cannot store.
Exchange = Callable[[str], Awaitable[str | None]]


class Stored(TypedDict):
    """A file as the browser keeps it, under its path from the root. Visitors hold these, so this is a format."""

    checksum: str
    modified: float
    content: str  # in base64


class Mirror:
    """A club's file is not stored until the visitor changes it, so that until then it follows the club's."""

    def __init__(self, site: Website, exchange: Exchange) -> None:
        self._root, self._exchange, self._workspace = site.root, exchange, Workspace(site.folder, site.home)
        self._built_in = {self._name(site.folder / name): content for name, content in site.built_in.items()}
        self._checksums: dict[str, str] = {}  # of what the storage held when it was last seen
        self._stamps: dict[str, object] = {}  # of the files here, when they were the same as that
        site.folder.mkdir(parents=True, exist_ok=True)
        for name in self._built_in:
            self._take(name, None)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _changed_here(self) -> dict[str, object]:
        """Their stamps. That of a file that is gone is empty."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self._root) for name in names)
        now = dict.fromkeys(self._stamps, ()) | {self._name(path): stamp_of(path) for path in paths}
        return {name: stamp for name, stamp in now.items() if stamp != self._stamps.get(name, ())}

    def _stored(self, name: str) -> Stored | None:
        path = self._root / name
        if not path.is_file() or (content := path.read_bytes()) == self._built_in.get(name):
            return None
        checksum, encoded = hashlib.sha256(content).hexdigest(), base64.b64encode(content).decode()
        return {"checksum": checksum, "modified": path.stat().st_mtime, "content": encoded}

    def _note(self, name: str, stored: Stored | None) -> None:
        self._checksums.pop(name, None)
        self._checksums |= {name: stored["checksum"]} if stored else {}

    def _take(self, name: str, theirs: Stored | None) -> None:
        path = self._root / name
        if theirs:
            write_atomically(path, base64.b64decode(theirs["content"]))
            os.utime(path, (theirs["modified"], theirs["modified"]))
        elif name in self._built_in:
            write_atomically(path, self._built_in[name])
        else:
            path.unlink(missing_ok=True)
        self._stamps[name] = stamp_of(path)

    def _keep_both(self, path: Path, theirs: bytes) -> None:
        """For a file that this tab and another have changed at once. Lessons and answers add up; else ours stays."""
        ours, progress = path.read_bytes(), self._workspace.progress
        if path == progress.path:
            with suppress(DynastyError):
                solved = progress.solved()
                write_atomically(path, theirs)
                progress.mark_solved(solved)
                return
        if path == (quiz := self._workspace.quiz_marks).path:
            with suppress(DynastyError):
                attempts = quiz.attempts()
                write_atomically(path, theirs)
                for attempt in attempts:
                    quiz.keep(attempt)
                return
        dispensable = (self._workspace.preferences.path, self._workspace.last_box.path, self._workspace.home / WRITTEN)
        if theirs != ours and path not in dispensable:
            replace_keeping_a_copy(path, theirs, ours, write_atomically)

    async def sync(self) -> bool:
        """Stores what has changed here, takes what other tabs have stored, and tells the panels. False if it cannot."""
        while True:
            stamps = self._changed_here()
            offered = {name: self._stored(name) for name in stamps}
            answer = await self._exchange(json.dumps({"known": self._checksums, "changes": offered}))
            if not isinstance(answer, str):
                return False
            news: dict[str, Stored | None] = json.loads(answer)
            for name in offered.keys() - news.keys():
                self._stamps[name] = stamps[name]
                self._note(name, offered[name])
            if not news:
                return True
            self._hear(news)

    def _hear(self, news: dict[str, Stored | None]) -> None:
        """A change outweighs a deletion, whichever tab made it."""
        changed_here = self._changed_here()
        for name, theirs in news.items():
            self._note(name, theirs)
            if not changed_here.get(name):
                self._take(name, theirs)
            elif theirs:
                self._keep_both(self._root / name, base64.b64decode(theirs["content"]))
        file_watcher.announce()
