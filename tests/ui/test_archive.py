"""The archive of all a user's files: packing it, and merging it into a workspace."""

import base64
import io
import json
import os
import random
import re
import unicodedata
import zipfile
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, pick, words
from helpers import SAMPLES, play_randomly, played
from test_my_files import app_with_a_score_in_kiev, sample, upload

from dynasty_nb import Edition, Game, Position, Rules, ui
from dynasty_nb.editor.stored_drafts import Drafts, read_draft
from dynasty_nb.ui.panels.app.model import AppModel
from dynasty_nb.ui.panels.app.panel import AppPanel
from dynasty_nb.ui.panels.referee.app_score_sheet import app_score_sheet
from dynasty_nb.ui.widgets import Context
from dynasty_nb.workspace import Workspace, archive
from dynasty_nb.workspace.archive import MANIFEST_NAME, ArchivedFile, read_archive, write_archives
from dynasty_nb.workspace.progress import Progress
from dynasty_nb.workspace.quiz_results import QuizAttempt, QuizResults

SAMPLE = sample("archive-1.zip")
BOX = "Мой набор.toml"
MANIFEST = {MANIFEST_NAME: '{"format": 1, "archive": {}}'}


def open_files():
    return AppPanel(Context("en", Workspace.current(), in_notebook=False), AppModel(), "files")


def bring(content, app=None):
    return upload(app or open_files(), **{"all.zip": content})


def pack(app):
    click(app, "pack")
    return [base64.b64decode(each) for each in re.findall(r'base64,(.*?)"', find(app, "download-archive").value)]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return content.getvalue()


def archive_of(files, modified=1e9):
    return write_archives({name: ArchivedFile(content, modified) for name, content in files.items()})[0][0]


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def assert_has_the_sample():
    workspace = Workspace.current()
    assert Path(BOX).read_bytes() == sample("edition-1.toml")
    assert Path("agreement.toml").read_bytes() == sample("agreement-1.toml")
    (game,) = workspace.autosaves.recent()
    assert game.path.read_bytes() == sample("save-1.json") and game.modified.timestamp() == 1.7e9
    assert app_score_sheet(workspace).path.read_bytes() == sample("score-1.json")
    assert workspace.progress.solved() == Progress(SAMPLES / "progress-1.json").solved()
    assert workspace.quiz_results.attempts() == QuizResults(SAMPLES / "quiz-1.json").attempts()
    assert workspace.preferences.read().pace == json.loads(sample("preferences-1.json"))["pace"]
    (draft,) = Drafts(workspace, workspace.edition_file(BOX)).list_others()
    assert draft.sheets == read_draft(SAMPLES / "draft-1.json")
    notebook = json.loads(Path("website-notebooks/Мой блокнот.ipynb").read_bytes())
    assert notebook["cells"][0]["source"] == "print('Китеж')"


def test_a_releases_archive_opens_is_harmless_again_and_goes_on_to_another_computer(tmp_path, monkeypatch):
    assert "1 game, the agreement" in bring(SAMPLE)
    assert_has_the_sample()
    Path("diary.txt").write_text("not Dynasty's")
    before = on_disk(tmp_path)
    (packed,) = pack(app := open_files())
    for content in (SAMPLE, packed):
        assert bring(content, app) == "All that is in all.zip is here already." and on_disk(tmp_path) == before
    assert not find_all(app, "download-archive") or not find(app, "download-archive").value
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("DYNASTY_HOME", str(elsewhere / "home"))
    bring(packed)
    assert_has_the_sample()
    assert not Path("diary.txt").exists()


@pytest.mark.parametrize("system", ["Finder", "Explorer"])
def test_an_archive_that_was_unpacked_and_zipped_again_opens(system):
    with zipfile.ZipFile(io.BytesIO(SAMPLE)) as source:
        members = {f"Архив 2/{name}": source.read(name) for name in source.namelist()}
    if system == "Finder":
        members |= {f"__MACOSX/{name}": b"\0\5" for name in members} | {"Архив 2/": b"", "Архив 2/.DS_Store": b"\0"}
        raw = [unicodedata.normalize("NFD", name).encode() for name in members]
    else:
        members["Архив 2/files/desktop.ini"] = b"[.ShellClassInfo]"
        raw = [name.replace("/", "\\").encode("cp866") for name in members]
    # Neither sets the flag for UTF-8, as zipfile would for any name that is not ASCII.
    stand_ins = [f"{number:02}".ljust(len(name), "#") for number, name in enumerate(raw)]
    content = zipped(dict(zip(stand_ins, members.values(), strict=True)))
    for stand_in, name in zip(stand_ins, raw, strict=True):
        content = content.replace(stand_in.encode(), name)
    assert bring(content).endswith("in the folder website-notebooks.")
    assert_has_the_sample()


@pytest.mark.parametrize(("own_time", "winner"), [(1.6e9, "archive"), (1.75e9, "own")])
def test_work_on_both_sides_is_kept_and_the_newer_version_is_used(own_time, winner, tmp_path):
    workspace = Workspace.current()
    workspace.progress.mark_solved(["here"])
    workspace.quiz_results.save(attempt := QuizAttempt.new(None).with_marks({"tax": True}))
    workspace.preferences.update(pace=7.5)
    Game().save(workspace.autosaves.create().path)
    score = app_score_sheet(workspace).path
    score.parent.mkdir()
    versions = {
        Path("agreement.toml"): (b"gift = 5", "agreement-1.toml"),
        score: (sample("score-2.json"), "score-1.json"),
    }
    for path, (own, _) in versions.items():
        path.write_bytes(own)
        os.utime(path, (own_time, own_time))
    assert "agreement.backup-1.toml" in bring(SAMPLE)
    for path, (own, name) in versions.items():
        used, kept = (own, sample(name)) if winner == "own" else (sample(name), own)
        assert (path.read_bytes(), path.with_stem(f"{path.stem}.backup-1").read_bytes()) == (used, kept)
    assert workspace.progress.solved() == {"here", *Progress(SAMPLES / "progress-1.json").solved()}
    assert workspace.quiz_results.attempts() == [*QuizResults(SAMPLES / "quiz-1.json").attempts(), attempt]
    assert workspace.preferences.read().pace == 7.5 and len(workspace.autosaves.recent()) == 2
    before = on_disk(tmp_path)
    assert "here already" in bring(SAMPLE) and on_disk(tmp_path) == before


def test_a_game_that_has_been_played_further_here_is_not_added_again_but_another_line_of_it_is():
    autosaves = Workspace.current().autosaves
    for name, moves, seed in (("early", 0, 0), ("other", 12, 1), ("here", 12, 2)):
        play_randomly(game := Game(seed=1), moves, seed)
        game.save(autosaves.create().path if name == "here" else f"{name}.json")
    bring(archive_of({f"games/{name}": Path(name).read_bytes() for name in ("early.json", "other.json")}))
    assert [saved.move_count for saved in autosaves.recent()] == [12, 12]


def test_a_game_with_the_same_moves_and_other_dice_is_another_game():
    position = Position(owners={"tver": 0, "pskov": 1, "novgorod": 1}, hands=[["blue 6 city"], ["blue 2 time"]])
    autosaves = Workspace.current().autosaves
    for path, dice in ((autosaves.create().path, [6, 3]), ("lost.json", [3, 6])):
        played(Game(2, seed=1, setup=position, dice=dice), "blue 6 city", "blue 2 time", "novgorod").save(path)
    bring(archive_of({"games/lost.json": Path("lost.json").read_bytes()}))
    assert sorted(Game.load(saved.path).owners["novgorod"] for saved in autosaves.recent()) == [0, 1]


def test_a_score_whose_box_is_outside_the_folder_goes_on_at_another_computer(tmp_path, monkeypatch):
    for name in ("here", "there", "Downloads"):
        (tmp_path / name).mkdir()
    box = tmp_path / "Downloads/club.toml"
    Edition.short().with_city("kiev", en="Kiev", good="honey", routes=["chernigov"]).save(box)
    monkeypatch.chdir("here")
    Workspace.current().recent_editions.add(box, is_last=False)
    click(app := ui.app(), "tab-referee")
    pick(app, "box", "club.toml")
    for city in ("Kiev", "Tver", "Pskov"):
        click(app, "city", city)
    (packed,) = pack(open_files())
    app.close()
    box.unlink()
    monkeypatch.chdir(tmp_path / "there")
    monkeypatch.setenv("DYNASTY_HOME", str(tmp_path / "there/home"))
    bring(packed)
    click(app := ui.app(), "tab-referee")
    assert not words(app, "alert") and "Kiev: Player 1" in markup(app)


def test_a_damaged_file_replaces_no_good_one_and_holds_up_no_other():
    Rules(gift=5).save("agreement.toml")
    os.utime("agreement.toml", (1, 1))
    files = {"files/agreement.toml": b"gift = [", "progress.json": b"{}", "photo.png": b"1", "games/a.json": b"{"}
    note = bring(archive_of(files | {"notebooks/a.ipynb": b"[]", "files/box.toml": sample("edition-1.toml")}))
    for told in ("progress.json: ", "photo.png: This file was left out", "a.ipynb: This notebook is damaged"):
        assert told in note
    assert Rules.load("agreement.toml").gift == 5 and Path("agreement.backup-1.toml").read_bytes() == b"gift = ["
    assert Path("box.toml").exists() and Workspace.current().autosaves.recent()[0].is_damaged


def test_no_upload_names_the_endings_that_it_accepts_as_ios_would_grey_out_toml():
    click(editor := ui.editor(), "open")
    assert [find(panel, "upload").accept for panel in (open_files(), editor)] == ["", ""]


def test_a_file_that_was_taken_out_of_the_folder_is_named():
    assert "such as games/a.json" in bring(zipped({MANIFEST_NAME: '{"archive": {"games/a.json": 1}}'}))


def test_a_box_that_the_referee_uses_is_replaced_only_after_a_yes():
    app = app_with_a_score_in_kiev()
    (box,) = Workspace.current().editions.by_label().values()
    os.utime(box, (1, 1))
    bring(archive_of({f"files/{box.name}": sample("edition-1.toml")}), app)
    assert "kiev" in Edition.load(box).cities
    click(app, "replace-yes")
    assert box.read_bytes() == sample("edition-1.toml")


def test_nothing_in_an_archive_can_run_or_leave_the_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HOME", str(outside := tmp_path_factory.mktemp("outside")))
    Path("link").symlink_to(outside)
    notebook = {"metadata": {"widgets": {"a": 1}}, "cells": [{"metadata": {"trusted": True, "tags": ["mine"]}}]}
    files = dict.fromkeys(["files/networkx.py", "files/a.py.", "files/link/a.toml", "files/~/a.toml"], b"1")
    note = bring(archive_of(files | {"notebooks/a.ipynb": json.dumps(notebook).encode()}))
    assert "kept as networkx.py.txt" in note and "link/a.toml: This file was left out" in note
    assert {path.relative_to(tmp_path).as_posix() for path in on_disk(tmp_path)} == {
        *("networkx.py.txt", "a.py..txt", "~/a.toml", "website-notebooks/a.ipynb")
    }
    assert not on_disk(outside)
    stored = json.loads(Path("website-notebooks/a.ipynb").read_bytes())
    assert stored == {"metadata": {}, "cells": [{"metadata": {"tags": ["mine"]}}]}


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "is damaged"),
        (SAMPLE[:-200], "is damaged"),
        (SAMPLE[:900] + b"x" * 9 + SAMPLE[909:], "is damaged"),
        (zipped(MANIFEST, zipfile.ZIP_BZIP2), "not an ordinary"),
        (zipped({MANIFEST_NAME: '{"archive": {"a": 1e99}}'}), "dynasty-archive.json, is damaged"),
        (zipped({MANIFEST_NAME: '{"format": 2}'}), "newer release"),
        (zipped({"photo.png": "1"}), "not a Dynasty archive"),
        (zipped({f"{folder}/{MANIFEST_NAME}": "{}" for folder in "ab"}), "several"),
        *(
            (zipped(MANIFEST | {"files/a.toml": "1", name: "1"}), "outside")
            for name in ("files/../../a.toml", "/a.toml", "C:/a.toml", "files\\..\\..\\a.toml")
        ),
        (zipped(MANIFEST | {"files/a.txt": b" " * 100_001}), "unpacks to more than"),
        (SAMPLE + b" " * 5_000_000, "over the limit of 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_whole(content, told, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100_000)
    note = bring(content)
    assert note.startswith("all.zip: ") and told in note and not on_disk(tmp_path)


def test_the_manifest_by_itself_says_to_compress_the_folder_and_a_renamed_archive_opens():
    assert "Compress its whole folder" in upload(app := open_files(), **MANIFEST | {MANIFEST_NAME: b'{"archive": {}}'})
    assert "1 game" in upload(app, **{"Unknown": SAMPLE})


def test_what_is_too_much_for_one_upload_is_packed_in_parts_that_each_open(monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 3000)
    sizes = {"a": 1500, "b": 1500, "huge": 4000, "c": 10}
    files = {f"files/{name}.txt": ArchivedFile(random.randbytes(size), 1) for name, size in sizes.items()}
    parts, too_big = write_archives(files)
    assert too_big == ["files/huge.txt"] and len(parts) == 2
    del files["files/huge.txt"]
    assert read_archive(parts[0]).files | read_archive(parts[1]).files == files


def test_on_a_site_a_clubs_files_are_not_the_visitors_work(on_a_site):
    click(app := open_files(), "pack")
    assert "nothing to pack" in words(app, "archive-remark") and "seven days" in words(app, "may-be-erased")
    assert "backup" not in bring(SAMPLE, app)
    assert Path("agreement.toml").read_bytes() == sample("agreement-1.toml")
    Path("results.csv").write_text("1")
    names = read_archive(pack(app)[0]).files.keys()
    assert {
        "files/results.csv",
        "notebooks/Мой блокнот.ipynb",
        "score.json",
    } <= names and "files/club.toml" not in names
    assert "cannot be added from within a notebook" in bring(SAMPLE, ui.app(lang="en"))
