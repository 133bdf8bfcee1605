"""Listing saves reads each file once, however many there are."""

import json
import shutil
import time
from unittest.mock import Mock

import pytest
from helpers import backdate

from dynasty_nb import Game, Rules
from dynasty_nb.engine.errors import error
from dynasty_nb.files.saves import SaveMetadata, checksum
from dynasty_nb.workspace import Workspace, autosaves


@pytest.fixture
def saves():
    saves = Workspace.current().autosaves
    saves.create().write(Game(seed=1), SaveMetadata())
    return saves


def spy(monkeypatch, name):
    monkeypatch.setattr(autosaves, name, counted := Mock(wraps=getattr(autosaves, name)))
    return counted


def test_thousands_of_saves_are_read_once_even_if_damaged(saves, monkeypatch):
    (first,) = saves.folder.iterdir()
    for number in range(2100):
        (saves.folder / f"{number}.json").touch()
    shutil.copy(first, saves.folder / "copy.json")
    reads = spy(monkeypatch, "read_save")
    editions = spy(monkeypatch, "edition_from_save")
    assert sum(saved.is_damaged for saved in saves.recent()) == 2100
    assert (reads.call_count, editions.call_count) == (2102, 1)
    Game(seed=2).save(first)
    (saves.folder / "copy.json").unlink()
    listed = Workspace.current().autosaves.recent()
    assert (reads.call_count, len(listed)) == (2103, 2101)
    assert [saved.save.seed for saved in listed if not saved.is_damaged] == [2]


def test_what_was_read_outlives_the_workspace_object(monkeypatch):
    Workspace.current().autosaves.create().write(Game(), SaveMetadata())
    reads = spy(monkeypatch, "read_save")
    assert Workspace.current().autosaves.recent() == Workspace.current().autosaves.recent()
    assert reads.call_count == 1


def test_a_save_is_described_once_in_each_language(saves, monkeypatch):
    described = spy(monkeypatch, "describe_rules_spec")
    assert len({saves.recent()[0].describe(lang) for lang in ("en", "ru", "en", "ru")}) == described.call_count == 2


def test_a_save_that_another_program_held_is_tried_again(saves, monkeypatch):
    with monkeypatch.context() as held:
        held.setattr(autosaves, "read_save", Mock(side_effect=error("read_denied", path="x")))
        assert saves.recent()[0].is_damaged
    assert not saves.recent()[0].is_damaged


def test_a_quiet_folder_is_not_scanned_and_changes_are_still_noticed(saves, monkeypatch):
    (path,) = saves.folder.iterdir()
    backdate([saves.folder])
    scans = spy(monkeypatch, "stamp_files")
    before = saves.stamp()
    assert saves.stamp() == before and scans.call_count == 1
    path.write_text("edited in place")
    monkeypatch.setattr(autosaves, "time", Mock(time=lambda: time.time() + autosaves.RESCAN_SECONDS))
    assert (edited := saves.stamp()) != before
    saves.create().write(Game(), SaveMetadata())
    assert saves.stamp() != edited


def test_a_save_from_before_a_switch_was_added_has_its_default(saves):
    (path,) = saves.folder.iterdir()
    data = json.loads(path.read_text(encoding="utf-8"))
    del data["checksum"], data["rules"]["clash_tie"]
    path.write_text(json.dumps(data | {"checksum": checksum(data)}))
    (saved,) = saves.recent()
    assert Game.load(path).rules == Rules() and saved.is_continuation_of(Game(seed=1))
    assert not saved.has_same_config(Game(rules=Rules(clash_tie="defender")))
