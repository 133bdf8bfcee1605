"""A user's copies of the notebooks, after an upgrade."""

import contextlib
import io
import json
from pathlib import Path

import nbformat
import pytest
from helpers import ROOT, SAMPLES
from nbformat.sign import NotebookNotary

from dynasty_nb.jupyter import launch, notebook_upgrade

NAME = Path("ru/00-start.ipynb")
TODAYS = (ROOT / "notebooks" / NAME).read_bytes()
RELEASED = (SAMPLES / "start-page-1.json").read_bytes()


def changed(content, change):
    change(notebook := json.loads(content))
    return json.dumps(notebook).encode()


def edited(content):
    return changed(content, lambda notebook: notebook["cells"][0]["source"].append("Мои заметки"))


def with_an_empty_cell(content):
    return changed(content, lambda notebook: notebook["cells"].append({"cell_type": "code", "source": []}))


def as_a_later_release(content):
    return changed(
        content,
        lambda notebook: notebook["metadata"].update(
            {notebook_upgrade.RELEASE_KEY: notebook_upgrade.source_fingerprint(notebook)}
        ),
    )


def printed():
    with contextlib.redirect_stdout(io.StringIO()) as output:
        launch.prepare_notebook_folder(Path("mine"))
    return output.getvalue()


def opened(content):
    """What the folder holds of that notebook once `dynasty` has started twice, and what it said the first time."""
    copy = Path("mine") / NAME
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(content)
    news = printed()
    assert printed() == ""
    return {path.name: path.read_bytes() for path in copy.parent.glob("00-start*")}, news


@pytest.mark.parametrize("content", [RELEASED, with_an_empty_cell(RELEASED), as_a_later_release(edited(TODAYS))])
def test_an_unedited_notebook_of_a_release_is_replaced_and_kept_as_a_backup(content):
    files, news = opened(content)
    assert files == {"00-start.ipynb": TODAYS, "00-start.backup-1.ipynb": content} and "backup-1" in news


@pytest.mark.parametrize("content", [edited(RELEASED), b"", b"[1]", b'{"cells": [7]}', b"\xff\xfe{"])
def test_any_other_gets_the_new_version_beside_it(content):
    files, news = opened(content)
    assert files == {"00-start.ipynb": content, "00-start.new.ipynb": TODAYS} and "00-start.new.ipynb" in news


@pytest.mark.parametrize("content", [with_an_empty_cell(TODAYS), edited(TODAYS)])
def test_a_copy_of_todays_notebook_is_left_alone_even_if_it_is_edited(content):
    assert opened(content) == ({"00-start.ipynb": content}, "")


def test_an_edited_new_version_is_not_overwritten_by_a_newer_one():
    beside = Path("mine/ru/00-start.new.ipynb")
    beside.parent.mkdir(parents=True)
    beside.write_bytes(mine := edited(edited(RELEASED)))
    files, _ = opened(edited(RELEASED))
    assert files["00-start.new.ipynb"] == mine and files["00-start.new-2.ipynb"] == TODAYS


def test_only_a_notebook_that_is_just_as_we_stored_it_is_signed(tmp_path, monkeypatch):
    (folder := tmp_path / "checkout/ru").mkdir(parents=True)
    for name, content in {"ours": TODAYS, "edited": edited(TODAYS), "damaged": b"[1]"}.items():
        (folder / f"{name}.ipynb").write_bytes(content)
    monkeypatch.setattr(launch, "bundled_notebooks_dir", lambda: folder.parent)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    launch.trust_bundled_notebooks()
    with NotebookNotary() as notary:
        signed = [notary.check_signature(nbformat.reads(content, 4)) for content in (TODAYS, edited(TODAYS))]
    assert signed == [True, False]


def test_the_new_tutorial_is_the_one_that_opens_and_the_file_browser_is_folded_each_time():
    Path("mine/en").mkdir(parents=True)
    Path("mine/en/01-tutorial.ipynb").write_bytes(edited(RELEASED))
    folder = launch.prepare_notebook_folder(Path("mine"))
    assert "--LabApp.default_url=/lab/tree/en/01-tutorial.new.ipynb" in launch.lab_command(folder, "en")
    (layout,) = Path("home/lab").iterdir()
    layout.write_text(json.dumps({"data": {"layout-restorer:data": {"main": "tabs", "left": {"collapsed": False}}}}))
    launch.lab_command(folder, "en")
    kept = json.loads(layout.read_text())["data"]["layout-restorer:data"]
    assert kept["main"] == "tabs" and kept["left"]["collapsed"]
