"""The website's runtime. The browser's storage is a stand-in here; the browser tests use the real one."""

import asyncio
import base64
import json
import os

import pytest

import dynasty_nb
from dynasty_nb.files.website import Website
from dynasty_nb.match.jobs import jobs_paused
from dynasty_nb.website.build.club import _DESKTOP_PACKAGES
from dynasty_nb.website.runtime.app import PageLink
from dynasty_nb.website.runtime.kernel import LAB_FUNCTIONS, stub_desktop_functions
from dynasty_nb.website.runtime.notebook_sync import NotebookSync
from dynasty_nb.website.runtime.storage_sync import StorageSync
from dynasty_nb.workspace.progress import Progress
from dynasty_nb.workspace.puzzle_progress import PuzzleProgress, PuzzleRecord
from dynasty_nb.workspace.quiz_results import QuizAttempt, QuizResults


class Storage:
    def __init__(self):
        self.files, self.works, self.meanwhile = {}, True, bool

    async def exchange(self, request):
        known, changes = json.loads(request).values()
        self.meanwhile()
        self.meanwhile = bool
        if not self.works:
            return None
        stale = [path for path in self.files | known if self.files.get(path, {}).get("checksum") != known.get(path)]
        self.files |= {path: file for path, file in changes.items() if path not in stale}
        self.files = {path: file for path, file in self.files.items() if file}
        return json.dumps({path: self.files.get(path) for path in stale})


class Tab:
    def __init__(self, root, storage, built_in):
        self.site = Website("/", root, built_in, None, "")
        self._storage_sync, self.progress = (
            StorageSync(self.site, storage.exchange),
            Progress(self.site.home / "progress.json", site=self.site),
        )
        self.quiz = QuizResults(self.site.home / "quiz.json", site=self.site)
        self.puzzles = PuzzleProgress(self.site.home / "puzzles.json", site=self.site)
        self.sync()

    def sync(self):
        return asyncio.run(self._storage_sync.sync())

    def write(self, name, words):
        (self.site.folder / name).write_text(words, encoding="utf-8")

    @property
    def files(self):
        return {path.name: path.read_text(encoding="utf-8") for path in self.site.folder.iterdir()}


@pytest.fixture
def storage():
    return Storage()


@pytest.fixture
def tab(tmp_path_factory, storage):
    return lambda **built_in: Tab(tmp_path_factory.mktemp("tab"), storage, built_in)


def test_files_their_times_and_their_deletion_reach_other_tabs(tab):
    first = tab()
    first.write("набор.toml", "один")
    os.utime(first.site.folder / "набор.toml", (1e9, 1e9))
    first.sync()
    second = tab()
    assert second.files == {"набор.toml": "один"} and (second.site.folder / "набор.toml").stat().st_mtime == 1e9
    (second.site.folder / "набор.toml").unlink()
    assert second.sync() and first.sync() and first.files == tab().files == {}


def test_changes_made_at_once_are_both_kept_and_lessons_add_up(tab):
    tabs = [tab(), tab()]
    for each, words in zip(tabs, ("first", "second"), strict=True):
        each.write("box.toml", words)
        each.progress.mark_solved([words])
        each.puzzles.add(PuzzleRecord(solved_puzzles={words}))
        each.quiz.save(QuizAttempt.new(1).with_marks({words: True}))
    for each in (*tabs, tabs[0]):
        each.sync()
    for each in (*tabs, tab()):
        assert each.files == {"box.toml": "second", "box.backup-1.toml": "first"}
        assert each.progress.solved() == set(each.quiz.attempts()[0].marks) == {"first", "second"}
        assert each.puzzles.read().solved_puzzles == {"first", "second"}


@pytest.mark.parametrize("deleter", [0, 1])
def test_a_change_outweighs_a_deletion(tab, deleter):
    (first := tab()).write("game.json", "old")
    first.sync()
    tabs = [first, tab()]
    (tabs[deleter].site.folder / "game.json").unlink()
    tabs[1 - deleter].write("game.json", "played on")
    assert all(each.sync() for each in tabs) and tab().files == {"game.json": "played on"}


def test_a_write_while_the_storage_is_being_asked_is_not_lost(tab, storage):
    first, second = tab(), tab()
    second.write("game.json", "theirs")
    second.sync()
    storage.meanwhile = lambda: first.write("game.json", "a bot's move")
    first.sync()
    assert tab().files == {"game.json": "a bot's move", "game.backup-1.json": "theirs"}


def test_what_could_not_be_stored_is_stored_once_it_can(tab, storage):
    first, storage.works = tab(), False
    first.write("box.toml", "mine")
    assert not first.sync() and first.files == {"box.toml": "mine"}
    storage.works = True
    assert first.sync() and tab().files == {"box.toml": "mine"}


def test_a_clubs_file_follows_the_club_unless_the_visitor_has_changed_it(tab):
    assert tab(rules=b"spring").files == {"rules": "spring"}
    visitor = tab(rules=b"summer")
    assert visitor.files == {"rules": "summer"}
    visitor.write("rules", "my own")
    visitor.sync()
    visitor = tab(rules=b"autumn")
    assert visitor.files == {"rules": "my own"}
    visitor.write("rules", "autumn")
    visitor.sync()
    assert tab(rules=b"winter").files == {"rules": "winter"}


def test_jupyterlites_files_are_copied_when_needed_and_new_ones_are_stored_once_they_can_be(tmp_path):
    when = "2020-01-02T03:04:05.000Z"
    stored = {
        path: {"path": path, "type": "file", "format": format, "content": content, "last_modified": when}
        for path, format, content in [
            ("a.ipynb", "json", {"cells": []}),
            ("б/в.txt", "text", "г"),
            ("d", "base64", "/w=="),
        ]
    }
    works = [True, False, True]

    async def exchange(request):
        if works.pop(0):
            stored.update({model["path"]: model for model in json.loads(request)})
            return json.dumps([*stored.values()])
        return None

    notebooks = NotebookSync(folder := tmp_path / "notebooks", exchange)
    asyncio.run(notebooks.sync(is_needed=False))
    assert not folder.exists()
    asyncio.run(notebooks.sync(is_needed=True))
    assert json.loads((folder / "a.ipynb").read_bytes()) == {"cells": []} and (folder / "d").read_bytes() == b"\xff"
    assert (folder / "б/в.txt").read_bytes() == "г".encode() and (folder / "d").stat().st_mtime == 1577934245
    (folder / "new").mkdir()
    (folder / "new/b.ipynb").write_text('{"cells": [1]}')
    for is_working in (False, True, True):
        asyncio.run(notebooks.sync(is_needed=False))
        assert notebooks.is_working == is_working
    assert (stored["new"]["type"], stored["new/b.ipynb"]["type"]) == ("directory", "notebook")
    assert stored["new/b.ipynb"]["content"] == {"cells": [1]} and stored["d"]["last_modified"] == when


def test_the_kernel_stubs_every_function_that_needs_a_computer(monkeypatch):
    on_desktop = {name for name, module in dynasty_nb._LAZY.items() if module.partition(".")[0] in _DESKTOP_PACKAGES}
    for name in on_desktop:
        monkeypatch.setattr(dynasty_nb, name, None)
    stub_desktop_functions()
    assert {*LAB_FUNCTIONS, "host"} == on_desktop and all(getattr(dynasty_nb, name) for name in on_desktop)
    with pytest.raises(dynasty_nb.DynastyError, match="cannot host a room"):
        dynasty_nb.host(3)


def test_a_click_waits_for_other_tabs_changes_and_its_effect_is_shown_only_once_it_is_stored(tab, storage):
    ours, theirs = tab(), tab()
    shown = []

    class Page:
        def receive(self, request):
            assert jobs_paused.is_set()
            ours.write("game.json", f"{ours.files['game.json']}, {request}")

        def update(self):
            return ours.files["game.json"]

    link = PageLink(lambda update: shown.append((update, storage.files["files/game.json"]["content"])), bool)
    theirs.write("game.json", "their move")
    theirs.sync()
    link.receive("our move")
    try:
        for _ in range(3):
            asyncio.run(link._exchange_messages(Page(), ours._storage_sync))
    finally:
        jobs_paused.clear()
    assert shown == [("their move, our move", base64.b64encode(b"their move, our move").decode())]
